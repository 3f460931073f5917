//! Files that belong together are wholly old or wholly new, whichever step of replacing them fails or is the last.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Output};

use crate::common::Scratch;

const PACK: &str = "vtex pack new.json --out-dir vt --force";

fn set_in(scratch: &Scratch, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap().map(Result::unwrap);
    let files = entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()));
    // A kill can leave a temporary file, which is no part of the set.
    files.filter(|(name, _)| !name.ends_with(".tmp")).collect()
}

fn with_fault(scratch: &Scratch, fault: &str, command: &str) -> Output {
    let mut strace = Command::new("strace");
    strace.args(["-f", "-o", "/dev/null", "-e", &format!("inject={fault}"), env!("CARGO_BIN_EXE_worldkiln")]);
    strace.args(command.split(' ')).current_dir(scratch.path("")).output().unwrap()
}

#[test]
#[ignore = "needs strace"]
fn a_texture_set_survives_a_fault_at_every_step() {
    let scratch = Scratch::new();
    for (name, shade) in [("old", 40), ("new", 200)] {
        let picture = worldkiln::picture::Image::from_rgba(120, 120, vec![shade; 120 * 120 * 4]).unwrap();
        scratch.write(&format!("{name}.png"), picture.to_png().unwrap());
        let manifest = format!(r#"{{"images": [{{"layers": [{{"asset": {shade}, "file": "{name}.png"}}]}}]}}"#);
        scratch.write(&format!("{name}.json"), manifest);
        scratch.expect_line(0, &format!("vtex pack {name}.json --out-dir {name}"));
    }
    let (old, new) = (set_in(&scratch, "old"), set_in(&scratch, "new"));
    for (calls, what, onward) in [
        ("rename,renameat,renameat2", "error=EACCES", ""),
        ("rename,renameat,renameat2", "error=EACCES", "+"),
        ("rename,renameat,renameat2", "signal=KILL", ""),
        ("rename,renameat,renameat2", "signal=TERM", ""),
        ("unlink,unlinkat", "signal=KILL", ""),
        ("fdatasync,fsync", "error=ENOSPC", ""),
    ] {
        let mut faults = 0;
        for step in 1..=18 {
            let _ = fs::remove_dir_all(scratch.path("vt"));
            old.iter().for_each(|(name, bytes)| scratch.write(&format!("vt/{name}"), bytes));
            let fault = format!("{calls}:{what}:when={step}{onward}");
            let succeeded = with_fault(&scratch, &fault, PACK).status.success();
            faults += usize::from(!succeeded);
            scratch.expect_line(0, "check vt --quick");
            let left = set_in(&scratch, "vt");
            assert!(left == new || (left == old && !succeeded), "{fault}: {:?}", left.keys());
        }
        // A signal that is caught lets the set be finished, and the program may end before the handler does.
        assert!(faults > 0 || what == "signal=TERM", "{calls}:{what} never struck");
    }
}
