//! What all commands have in common.

use std::io::Write;
use std::process::Stdio;

use crate::common::Scratch;
use crate::stored::stored_files;

fn subcommands(help: &str) -> Vec<String> {
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect()
}

#[test]
fn every_command_has_an_example_and_is_completed() {
    let scratch = Scratch::new();
    let completions =
        ["bash", "zsh", "fish", "powershell"].map(|shell| scratch.expect(0, &["completions", shell]).stdout);
    let (mut pending, mut seen) = (vec![String::new()], 0);
    while let Some(command) = pending.pop() {
        let help = scratch.expect(0, &command.split_whitespace().chain(["--help"]).collect::<Vec<_>>()).stdout;
        let examples = help.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("worldkiln{command}")), "{help}");
        for name in subcommands(&help) {
            assert!(completions.iter().all(|script| script.contains(&name)), "{name}");
            pending.push(format!("{command} {name}"));
            seen += 1;
        }
    }
    assert!(seen > 30, "only {seen} commands");
}

#[test]
fn the_demo_is_sound() {
    let scratch = Scratch::new();
    scratch.expect(0, &["demo", "my sämples"]);
    assert!(scratch.expect(0, &["check", "--strict", "my sämples"]).stderr.contains("0 errors, 0 warnings"));
    assert!(scratch.read("my sämples/castle/kilnhold.png").starts_with(b"\x89PNG"));
}

#[test]
fn a_batch_keeps_subfolders_and_goes_on_after_a_bad_file() {
    let scratch = stored_files();
    scratch.write("my pack/żółw/Rat 1.AIV", scratch.read("stored.aiv"));
    scratch.write("my pack/b.aiv.json", scratch.read("stored.aivjson"));
    scratch.write("my pack/a.aiv", "");
    scratch.write("my pack/settings.json", r#"{"volume": 3}"#);
    let [one, many] = ["1", "4"].map(|jobs| {
        scratch.expect(1, &["convert", "my pack", "--to", "aiv", "--out-dir", "out", "--force", "--jobs", jobs])
    });
    assert_eq!((&one.stdout, &one.stderr), (&many.stdout, &many.stderr));
    assert!(one.stderr.contains("converted 2 files") && one.stderr.contains("1 failed"), "{one:?}");
    assert!(["out/żółw/Rat 1.aiv", "out/b.aiv"].iter().all(|name| scratch.read(name) == scratch.read("stored.aiv")));
}

#[test]
fn wildcards_work_without_a_shell_and_content_counts_over_names() {
    let scratch = stored_files();
    scratch.write("STORED.txt", scratch.read("stored.stbsp"));
    let found = scratch.expect(0, &["info", "stored.aiv*", "*.txt", "--json"]).json();
    assert_eq!(found.iter().map(|file| &file["format"]).collect::<Vec<_>>(), ["aiv", "aivjson", "stbsp"]);
}

#[test]
fn a_dash_is_stdin_and_stdout() {
    let scratch = stored_files();
    let mut command = scratch.command(&["convert", "-", "-", "--to", "aivjson"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&scratch.read("stored.aiv")).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, scratch.read("stored.aivjson"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scratch = stored_files();
    for arguments in [&["inspect", "stored.aiv"][..], &["convert", "stored.aiv", "-", "--to", "json"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = scratch.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}

#[test]
fn a_survey_holds_no_names() {
    let scratch = stored_files();
    let report = scratch.expect(0, &["survey", "stored.stbsp", "stored.worldDir", "stored.vtex_idx"]).stdout;
    assert!(report.contains("cell_order") && report.contains("textures") && report.contains("border"), "{report}");
    assert!(
        ["stored", "outpost", "113473", "4264839707", "_opt"].iter().all(|name| !report.contains(name)),
        "{report}"
    );
}

#[test]
fn a_chart_on_stdout_has_it_to_itself() {
    let scratch = stored_files();
    scratch.expect(0, &["castle", "stats", "stored.aiv", "--chart", "costs.png"]);
    let piped = scratch.command(&["castle", "stats", "stored.aiv", "--chart", "-"]).output().unwrap();
    assert!(piped.stdout == scratch.read("costs.png"));
}
