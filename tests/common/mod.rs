//! What the integration tests share: the corpus, and a scratch folder to run the program in.
#![allow(dead_code, reason = "each test program uses a part of this")]

use std::fs;
use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};

/// A path in the corpus of real files. Tests that call this are `#[ignore]`d, and run with `--include-ignored`.
pub fn corpus(relative: &str) -> PathBuf {
    let root = std::env::var_os("WORLDKILN_CORPUS").expect("WORLDKILN_CORPUS names the corpus folder");
    std::path::absolute(Path::new(&root).join(relative)).unwrap()
}

/// The files with this extension under a folder of the corpus, sorted.
pub fn corpus_files(relative: &str, extension: &str) -> Vec<PathBuf> {
    let (mut folders, mut files) = (vec![corpus(relative)], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|found| found == extension) {
                files.push(path);
            }
        }
    }
    assert!(!files.is_empty(), "no .{extension} in {relative}");
    files.sort();
    files
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// An empty folder, which is the working directory of the commands run in it.
pub struct Scratch(tempfile::TempDir);

/// What a command did.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// The lines of stdout, parsed.
    pub fn json(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[cfg(feature = "cli")]
    pub fn command(&self, arguments: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_worldkiln"));
        command.args(arguments).current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    #[cfg(feature = "cli")]
    pub fn run(&self, arguments: &[&str]) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { code: output.status.code().unwrap(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// As [`Scratch::expect`], for arguments without spaces.
    #[cfg(feature = "cli")]
    #[track_caller]
    pub fn expect_line(&self, code: i32, line: &str) -> Ran {
        self.expect(code, &line.split(' ').collect::<Vec<_>>())
    }

    /// Runs a command that must exit with `code`.
    #[cfg(feature = "cli")]
    #[track_caller]
    pub fn expect(&self, code: i32, arguments: &[&str]) -> Ran {
        let ran = self.run(arguments);
        assert_eq!(ran.code, code, "worldkiln {arguments:?}\n{}{}", ran.stdout, ran.stderr);
        ran
    }
}
