//! What commands print, and how they exit. After a deliberate change, run with `INSTA_UPDATE=always` and read the diff:
//! words may change and JSON keys may be added, but none may go.

use std::fmt::Write;

use crate::common::Scratch;
use crate::stored::stored_files;

const MOST_LINES: usize = 24;

/// Cuts each list to its first two entries, and blanks the keys whose values vary.
fn shorten(value: &mut serde_json::Value, varying: &[&str]) {
    match value {
        serde_json::Value::Array(list) => {
            list.truncate(2);
            list.iter_mut().for_each(|value| shorten(value, varying));
        }
        serde_json::Value::Object(map) => {
            for (key, value) in map {
                if varying.contains(&key.as_str()) { *value = "...".into() } else { shorten(value, varying) }
            }
        }
        _ => {}
    }
}

fn transcript(scratch: &Scratch, commands: &str, varying: &[&str]) -> String {
    let mut text = String::new();
    for command in commands.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let ran = scratch.run(&command.split(' ').collect::<Vec<_>>());
        writeln!(text, "$ worldkiln {command}").unwrap();
        for line in ran.stdout.lines().take(MOST_LINES) {
            let json = serde_json::from_str(line).map(|mut value| {
                shorten(&mut value, varying);
                value.to_string()
            });
            writeln!(text, "{}", json.as_deref().unwrap_or(line)).unwrap();
        }
        ran.stderr.lines().for_each(|line| writeln!(text, "! {line}").unwrap());
        writeln!(text, "exit {}\n", ran.code).unwrap();
    }
    // Windows parts paths with a backslash, which JSON doubles.
    text.replace("\\\\", "/").replace('\\', "/")
}

#[test]
fn castles() {
    let commands = "
        info stored.aiv
        info stored.aivjson --json
        inspect stored.aiv
        inspect stored.aiv --json
        convert stored.aiv new.aivjson
        convert stored.aiv new.aivjson
        convert stored.aiv new.aivjson --force --json
        convert stored.aiv stored.aivjson --to aivjson --out-dir out
        diff stored.aiv new.aivjson
        render stored.aiv castle.png --bare --json
        castle transform stored.aiv mirrored.aiv --mirror x --json
        castle transform stored.aiv off.aiv --shift 0,14
        check mirrored.aiv
        check mirrored.aiv --strict --json
        check mirrored.aiv --strict --allow yard-blocked
        diff stored.aiv mirrored.aiv --json
        castle repair stored.aiv --dry-run --json
        castle stats stored.aiv --csv
        castle stats stored.aiv --json
        castle costs --json";
    insta::assert_snapshot!(transcript(&stored_files(), commands, &[]));
}

#[test]
fn firefall() {
    let commands = "
        info stored.vtex_idx --json
        check stored.vtex_idx
        vtex hash 113473
        vtex unhash 4264839707 --json
        vtex images stored.vtex_idx --csv
        vtex images stored.vtex_idx --json
        vtex export stored.vtex_idx --asset 113473 --out-dir textures
        info stored.worldDir
        info stored.worldDir stored.worldMap --json
        check stored.worldDir --json
        minimap tiles stored.worldDir
        minimap tiles stored.worldDir --json
        minimap extract stored.worldDir --out-dir tiles --json
        minimap build tiles --output loose/1.worldDir --json
        diff stored.worldDir loose/1.worldDir --json
        render stored.worldDir zone.png --bare --json";
    insta::assert_snapshot!(transcript(&stored_files(), commands, &[]));
}

#[test]
fn titanfall() {
    let commands = "
        info stored.stbsp
        info stored.stbsp --json
        check stored.stbsp --json
        stbsp query stored.stbsp --at -600,500
        stbsp query stored.stbsp --at -600,500 --json
        stbsp materials stored.stbsp
        stbsp materials stored.stbsp --json
        convert stored.stbsp - --to csv
        convert stored.stbsp model.obj --json
        stbsp bake stored.stbsp baked.stbsp
        stbsp merge stored.stbsp --output merged.stbsp
        survey stored.stbsp --json";
    insta::assert_snapshot!(transcript(&stored_files(), commands, &[]));
}

#[test]
fn baking_and_packing() {
    let scratch = Scratch::new();
    scratch.expect(0, &["demo", "."]);
    let commands = "
        stbsp bake stbsp/mp_outpost.bsp 1.stbsp --bounds 0,0,900,100 --shard 1/2 --json
        stbsp bake stbsp/mp_outpost.bsp 2.stbsp --bounds 0,0,900,100 --shard 2/2 --json
        stbsp merge 1.stbsp --output whole.stbsp
        stbsp merge 1.stbsp 2.stbsp --output whole.stbsp --json
        vtex pack vtex/source/manifest.json --out-dir vt --json
        vtex export vt --asset 113473 --out-dir textures --json
        vtex tile vt --level 0 --x 1 --y 0 --output tile.dds --json
        vtex replace vt --asset 113473 vtex/source/rock-colour.png --json";
    insta::assert_snapshot!(transcript(&scratch, commands, &["seconds", "size", "tiles"]));
}

#[test]
fn failures() {
    let scratch = stored_files();
    scratch.write("cut.aiv", &scratch.read("stored.aiv")[..53_000]);
    scratch.write("empty.aiv", "");
    let commands = "
        info cut.aiv
        info absent.aiv empty.aiv --json
        check cut.aiv --json
        convert stored.aiv stored.png
        convert stored.aiv wrong.stbsp
        diff stored.aiv stored.stbsp";
    insta::assert_snapshot!(transcript(&scratch, commands, &[]));
}
