//! Finding installs, in mock folders.

use serde_json::json;

use crate::common::{Ran, Scratch};

const LORDS: &str = "AppData/LocalLow/Firefly Studios/Stronghold Crusader Definitive Edition/CustomLords";

fn run(scratch: &Scratch, line: &str) -> Ran {
    let mut command = scratch.command(&line.split(' ').collect::<Vec<_>>());
    let homes = [("HOME", "home"), ("USERPROFILE", "user"), ("ProgramFiles", "programs"), ("SystemDrive", "")];
    let output = command.env_clear().envs(homes.map(|(name, folder)| (name, scratch.path(folder)))).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

#[test]
fn each_shop_is_searched_and_only_our_games_are_listed() {
    let scratch = Scratch::new();
    let none = run(&scratch, "games --json");
    assert_eq!((none.code, &*none.stdout), (0, ""));
    assert!(none.stderr.contains("no game was found"));

    let library = |folder| format!("{{\r\n\"path\" {}\r\n}}", json!(scratch.path(folder)));
    let libraries = ["home/.local/share/Steam", "unplugged", "other disk"].map(library);
    let listing =
        format!("\"libraryfolders\"\r\n{{\"0\" {} \"1\" {} \"2\" {} }}", libraries[0], libraries[1], libraries[2]);
    scratch.write("home/.local/share/Steam/steamapps/libraryfolders.vdf", listing);
    let expected = [
        ("crusader", "GOG", "GOG Games/Stronghold Crusader Extreme HD".to_owned()),
        ("crusader-definitive", "Steam", "other disk/steamapps/common/Stronghold Crusader Definitive Edition".into()),
        ("custom-lords", "user", format!("user/{LORDS}")),
        ("firefall", "Steam", "home/.local/share/Steam/steamapps/common/Firefall".into()),
        ("titanfall2", "EA", "programs/EA Games/Titanfall2".into()),
        ("apex", "Steam", "other disk/steamapps/common/Apex Legends".into()),
    ];
    expected.iter().for_each(|(.., folder)| scratch.write(&format!("{folder}/data"), ""));
    scratch.write("other disk/steamapps/common/Stronghold Crusader 2/data", "");
    std::fs::create_dir_all(scratch.path("other disk/steamapps/common/Titanfall2")).unwrap();

    let found = run(&scratch, "games --json").json();
    let found: Vec<_> = found.iter().map(|it| json!([it["game"], it["source"], it["path"]])).collect();
    assert_eq!(found, expected.map(|(game, source, folder)| json!([game, source, scratch.path(&folder)])));
}

#[test]
fn a_bake_that_lacks_models_suggests_the_game() {
    let scratch = Scratch::new();
    let archives = worldkiln::Document::sample_part(9).unwrap().unwrap();
    archives.iter().for_each(|(name, bytes)| scratch.write(&format!("programs/EA Games/Titanfall2/{name}"), bytes));
    let game = scratch.path("programs/EA Games/Titanfall2");
    let archive = game.join(&archives[0].0);
    scratch.expect(0, &["vpk", "extract", archive.to_str().unwrap(), "*.bsp", "--out-dir", "."]);
    let baked = run(&scratch, "stbsp bake maps/mp_depot.bsp out.stbsp --quality draft --bounds 0,0,1,1");
    assert!(baked.stderr.contains(&format!("--game \"{}\"", game.display())), "{}", baked.stderr);
}
