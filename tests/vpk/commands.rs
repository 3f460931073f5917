//! `vpk list`, `vpk extract` and `vpk verify`.

use crate::common::Scratch;
use crate::raw::{RawFile, stored, write_archive};

/// The files under a folder, sorted.
fn files_in(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(scratch.path(folder)).into_iter().flatten().map(Result::unwrap);
    let mut files: Vec<String> = entries
        .flat_map(|entry| {
            let path = format!("{folder}/{}", entry.file_name().to_str().unwrap());
            if entry.path().is_dir() { files_in(scratch, &path) } else { vec![path] }
        })
        .collect();
    files.sort();
    files
}

fn with_archive(files: &[RawFile]) -> (Scratch, String) {
    let scratch = Scratch::new();
    let archive = write_archive(&scratch, "vpk", "mp_a", files);
    (scratch, archive)
}

#[test]
fn every_kind_of_entry_comes_out() {
    let large: Vec<u8> = (0..18_u32 << 20).map(|index| (index >> 19) as u8).collect();
    let inside = RawFile { data_file: 0x7FFF, ..stored("a/in.the.directory", "inside") };
    let (scratch, archive) =
        with_archive(&[stored("a/large.bin", &large), stored("empty.txt", ""), stored("bare", "=1"), inside]);
    let listed = scratch.expect(0, &["vpk", "list", &archive, "--json"]).json();
    assert_eq!(
        listed[0]["files"][1],
        serde_json::json!({
            "path": "a/large.bin", "size": 18 << 20, "crc32": format!("{:08x}", crc32fast::hash(&large)), "chunks": 18, "packed": 18 << 20
        })
    );
    let report = &scratch.expect(0, &["vpk", "extract", &archive, "--out-dir", "out", "--json"]).json();
    assert_eq!(report.len(), 4);
    assert!(scratch.read("out/a/large.bin") == large);
    assert_eq!(
        ["out/empty.txt", "out/bare", "out/a/in.the.directory"].map(|name| scratch.read(name)),
        [&b""[..], b"=1", b"inside"]
    );
}

#[test]
fn a_pattern_is_a_path_a_folder_or_has_wildcards() {
    let paths = ["a/b/[c].vmt", "a/b/c.vmt", "a/bb/d.vtf", "c.vmt"];
    let (scratch, archive) = with_archive(&paths.map(|path| stored(path, path)));
    for (pattern, wanted) in [
        ("A\\B\\C.VMT", &[1][..]),
        ("c.vmt", &[3]),
        ("a/b/[c].vmt", &[0]),
        ("a/b", &[0, 1]),
        ("./a/b/", &[0, 1]),
        ("*.vmt", &[0, 1, 3]),
        ("a/**/?.vt[fx]", &[2]),
        ("a/**.vtf", &[2]),
    ] {
        let listed = scratch.expect(0, &["vpk", "list", &archive, pattern, "--csv"]).stdout;
        let listed: Vec<&str> = listed.lines().skip(1).map(|line| line.split(',').next().unwrap()).collect();
        assert_eq!(listed, wanted.iter().map(|&index| paths[index]).collect::<Vec<_>>(), "{pattern}");
    }
    let said = scratch.expect(1, &["vpk", "extract", &archive, "*.mdl", "c.vmt", "--out-dir", "out"]).stderr;
    assert!(said.contains("*.mdl"), "{said}");
    assert_eq!(files_in(&scratch, "out"), ["out/c.vmt"]);
}

#[test]
fn a_faulty_entry_fails_alone_and_leaves_no_file() {
    let (scratch, archive) = with_archive(&[
        RawFile { data_file: 1, ..stored("lost/a.txt", "a") },
        RawFile { data_file: 1, ..stored("lost/b.txt", "b") },
        RawFile { crc32: 7, ..stored("changed.txt", "c") },
        stored("sound.txt", "d"),
    ]);
    std::fs::remove_file(scratch.path("vpk/client_mp_a.bsp.pak000_001.vpk")).unwrap();
    for arguments in [&["vpk", "extract", &archive, "--out-dir", "out"][..], &["vpk", "verify", &archive]] {
        let said = scratch.expect(1, arguments).stderr;
        for words in
            ["client_mp_a.bsp.pak000_001.vpk is missing", "lost/a.txt", "lost/b.txt", "changed.txt", "lists 00000007"]
        {
            assert!(said.contains(words), "{said}");
        }
    }
    assert_eq!(files_in(&scratch, "out"), ["out/sound.txt"]);
    scratch.expect(0, &["vpk", "verify", &archive, "sound.txt"]);
}

#[test]
fn nothing_is_written_outside_the_folder_or_twice() {
    let paths = [
        "../up.txt",
        "a/../../up.txt",
        "..\\up.txt",
        "C:/up.txt",
        "/tmp/up.txt",
        "b\\c.txt",
        "B/c.txt",
        "d",
        "d/e.txt",
    ];
    let (scratch, archive) = with_archive(&paths.map(|path| stored(path, path)));
    for jobs in ["1", "2"] {
        let said =
            scratch.expect(1, &["vpk", "extract", &archive, "--out-dir", "deep/out", "--force", "--jobs", jobs]).stderr;
        assert!(said.contains("2 files") && said.contains("7 failed"), "{said}");
        assert_eq!(files_in(&scratch, "deep"), ["deep/out/b/c.txt", "deep/out/d"]);
        assert_eq!(scratch.read("deep/out/b/c.txt"), b"b\\c.txt");
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_the_folder_does_not_lead_out_of_it() {
    let (scratch, archive) = with_archive(&[stored("linked/a.txt", "new"), stored("b.txt", "new")]);
    scratch.write("elsewhere/b.txt", "old");
    std::fs::create_dir(scratch.path("out")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", scratch.path("out/linked")).unwrap();
    std::os::unix::fs::symlink("../elsewhere/b.txt", scratch.path("out/b.txt")).unwrap();
    scratch.expect(1, &["vpk", "extract", &archive, "--out-dir", "out", "--force"]);
    assert_eq!((files_in(&scratch, "elsewhere").len(), scratch.read("elsewhere/b.txt")), (1, b"old".to_vec()));
}

#[test]
fn a_file_is_replaced_only_when_asked_and_the_archive_never() {
    let data_file = "client_mp_a.bsp.pak000_000.vpk";
    let (scratch, archive) = with_archive(&[stored("a.txt", "new"), stored(data_file, "other")]);
    scratch.write("vpk/a.txt", "old");
    let said = scratch.expect(1, &["vpk", "extract", &archive, "a.txt", "--out-dir", "vpk"]).stderr;
    assert!(said.contains("--force") && scratch.read("vpk/a.txt") == b"old", "{said}");
    scratch.expect(1, &["vpk", "extract", &archive, "--out-dir", "vpk", "--force"]);
    assert_eq!([scratch.read("vpk/a.txt"), scratch.read(&format!("vpk/{data_file}"))], [&b"new"[..], b"newother"]);
}

#[test]
fn a_data_file_may_keep_the_language_and_is_no_archive_itself() {
    let (scratch, archive) = with_archive(&[stored("a.txt", "a")]);
    let data_file = "vpk/EnglishClient_mp_a.bsp.pak000_000.vpk";
    std::fs::rename(scratch.path("vpk/client_mp_a.bsp.pak000_000.vpk"), scratch.path(data_file)).unwrap();
    scratch.expect(0, &["vpk", "verify", &archive]);
    assert!(scratch.expect(1, &["vpk", "list", data_file]).stderr.contains("_dir.vpk"));
}
