//! Links, wildcards and odd names: each file is found once, or is named.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::symlink;

use crate::common::Scratch;
use crate::stored::stored_files;

fn with_castles(names: &[&str]) -> Scratch {
    let scratch = stored_files();
    names.iter().for_each(|name| scratch.write(name, scratch.read("stored.aiv")));
    scratch
}

#[test]
fn a_linked_folder_is_searched_and_a_dangling_link_is_named() {
    let scratch = with_castles(&["mod/a.aiv", "real/b.aiv"]);
    symlink("../real", scratch.path("mod/linked")).unwrap();
    symlink("gone.aiv", scratch.path("mod/dangling.aiv")).unwrap();
    let ran = scratch.expect_line(0, "check mod");
    assert!(ran.stderr.contains("checked 2 files") && ran.stderr.contains("dangling.aiv"), "{ran:?}");
}

#[test]
fn links_in_a_circle_give_each_file_once() {
    let scratch = with_castles(&["loop/a.aiv"]);
    ["loop/x", "loop/y"].iter().for_each(|link| symlink(".", scratch.path(link)).unwrap());
    for path in ["loop", "loop/**/*.aiv"] {
        assert_eq!(scratch.expect(0, &["check", path, "--json"]).json().len(), 1, "{path}");
    }
    assert!(scratch.expect_line(1, "check loop/**.aiv").stderr.contains("this is no pattern"));
}

#[test]
fn the_output_folder_is_named_when_it_is_passed_over() {
    let ran =
        with_castles(&["nest/a.aiv", "nest/sub/b.aiv"]).expect_line(0, "convert nest --to aivjson --out-dir nest/sub");
    assert!(ran.stderr.contains("passed over nest/sub: the folder that is written to"), "{ran:?}");
}

#[test]
fn the_notes_of_macos_are_passed_over() {
    let scratch = with_castles(&["mac/a.aiv"]);
    scratch.write("mac/._a.aiv", [&b"\0\x05\x16\x07\0\x02\0\0Mac OS X        "[..], &[0; 60]].concat());
    for path in ["mac", "mac/*.aiv"] {
        scratch.expect(0, &["convert", path, "--to", "aivjson", "--out-dir", "out", "--force"]);
    }
    assert!(scratch.expect_line(1, "info mac/._a.aiv").stderr.contains("AppleDouble"));
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_unicode_keep_their_bytes() {
    use std::os::unix::ffi::OsStrExt;
    let scratch = with_castles(&["latin/plain.aiv"]);
    let stems = [&b"b\xE4r"[..], b"b\xF6r"].map(OsStr::from_bytes);
    for stem in stems {
        fs::write(scratch.path("latin").join(stem).with_extension("aiv"), scratch.read("stored.aiv")).unwrap();
    }
    assert!(scratch.expect_line(0, "check latin/*.aiv").stderr.contains("checked 3 files"));
    scratch.expect_line(0, "convert latin --to aivjson --out-dir out");
    assert!(stems.iter().all(|stem| scratch.path("out").join(stem).with_extension("aivjson").exists()));
}

#[test]
fn one_file_is_not_two_outputs_however_it_is_reached() {
    let scratch = Scratch::new();
    scratch.expect_line(0, "demo .");
    scratch.write("x.stbsp", "old");
    symlink("x.stbsp", scratch.path("link")).unwrap();
    for probes in ["./x.stbsp", "castle/../X.STBSP", "link"] {
        scratch.expect(2, &["stbsp", "bake", "stbsp/mp_outpost.bsp", "x.stbsp", "--save-probes", probes, "--force"]);
        assert_eq!(scratch.read("x.stbsp"), b"old");
    }
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let scratch = stored_files();
    // Opening the pipe returns once the program has opened it too, and so has set up its signals.
    let script = "trap '' HUP; mkfifo in; \"$0\" convert in out.aivjson & exec 3> in; kill -HUP $!; \
                  cat stored.aiv >&3; exec 3>&-; wait $!";
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_worldkiln")]).current_dir(scratch.path("")).output();
    assert!(output.unwrap().status.success());
    assert_eq!(scratch.read("out.aivjson"), scratch.read("stored.aivjson"));
}
