//! A write that fails or is killed half way loses nothing that existed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use crate::common::Scratch;

/// Every command that writes. Each replaces files of the demo.
const WRITERS: [&str; 15] = [
    "demo .",
    "convert castle/kilnhold.aivjson castle/kilnhold.aiv",
    "convert castle/kilnhold.aiv --to aivjson --out-dir castle",
    "render castle/kilnhold.aiv castle/kilnhold.png --step 9",
    "diff castle/kilnhold.aiv castle/kilnhold.aivjson --picture castle/kilnhold.png",
    "castle stats castle/kilnhold.aiv --chart castle/kilnhold.png",
    "castle repair castle/kilnhold.aiv castle/kilnhold.aiv",
    "castle transform castle/kilnhold.aiv castle/kilnhold.aiv --rotate 90",
    "vtex tile vtex --level 0 --row 0 --output vtex/static.png",
    "vtex export vtex --asset 113473 --out-dir vtex",
    "vtex pack vtex/source/manifest.json --out-dir vtex",
    "vtex replace vtex --asset 113473 vtex/source/rock-colour.png",
    "minimap extract minimap/100.worldDir --out-dir minimap/worldmapchunks",
    "minimap build minimap/worldmapchunks --embedded --output minimap/100.worldDir",
    "stbsp bake stbsp/mp_outpost.bsp stbsp/mp_outpost.stbsp --quality draft",
];

fn contents(scratch: &Scratch) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(scratch.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    entries.filter(|path| path.is_file()).map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

/// Runs each writer so that no file can grow past a kilobyte. The system then kills it, or with `trap` fails the write.
fn cut_short(trap: &str, verify: impl Fn(&str, std::process::Output, Vec<&PathBuf>)) {
    let scratch = Scratch::new();
    scratch.expect(0, &["demo", "."]);
    let before = contents(&scratch);
    for writer in WRITERS {
        let script = format!("{trap} ulimit -c 0; ulimit -f 2; exec \"$0\" {writer} --force");
        let mut shell = Command::new("sh");
        let output =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_worldkiln")]).current_dir(scratch.path("")).output();
        let after = contents(&scratch);
        assert!(before.iter().all(|(path, bytes)| after.get(path) == Some(bytes)), "{writer} changed a file");
        verify(writer, output.unwrap(), after.keys().filter(|path| !before.contains_key(*path)).collect());
    }
}

fn is_temporary(path: &&PathBuf) -> bool {
    path.extension().is_some_and(|extension| extension == "tmp")
}

#[test]
fn a_failed_write_is_an_error_and_leaves_no_trace() {
    cut_short("trap '' XFSZ;", |writer, output, new| {
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains("cannot write"), "{writer}: {message}");
        assert!(!new.iter().any(is_temporary), "{writer} left {new:?}");
    });
}

#[test]
fn a_kill_in_the_middle_of_a_write_leaves_the_old_files() {
    cut_short("", |writer, output, _| assert_eq!(output.status.code(), None, "{writer} was not killed"));
}
