//! Long work. The browser's tests hold its files against the command line's.

use serde_json::{Value, json};
use worldkiln::Context;
use worldkiln::stronghold::Edition;
use worldkiln::workbench::{JobChoice, Reply, Request};

use crate::support::{Desk, bare_keep};

fn names_in(archive: &[u8]) -> Vec<String> {
    let archive = rawzip::ZipArchive::from_slice(archive).unwrap();
    archive.entries().map(|entry| String::from_utf8(entry.unwrap().file_path().as_ref().to_vec()).unwrap()).collect()
}

#[test]
fn a_conversion_accounts_for_every_file() {
    let [classic, definitive] = [Edition::Classic, Edition::Definitive].map(bare_keep);
    let desk = Desk::new([
        ("mod/a.aiv", classic.clone()),
        ("mod/a.aivjson", definitive.clone()),
        ("mod/cut.aiv", classic[..100].to_vec()),
        ("mod/sub/b.aiv.json", definitive.clone()),
        ("mod/sub/b.aivjson", definitive),
        ("mod/level.stbsp", Vec::new()),
        ("other/c.aiv", classic),
    ]);
    let job = json!({ "job": { "job": "convert", "folder": "mod/", "format": "aivjson" } });
    let report = desk.ask(job.clone());
    let summary = "converted 2 files to aivjson, 2 failed; passed over 1 file already in that format beside a source; \
                   passed over 1 file that cannot become that format";
    assert_eq!([&report["summary"], &report["name"]], [summary, "mod-aivjson.zip"]);
    assert_eq!(names_in(&desk.download(job)), ["a.aivjson", "sub/b.aivjson", "worldkiln-findings.csv"]);
}

#[test]
fn a_job_with_no_result_has_no_download() {
    let report = Desk::with_keeps().ask(json!({ "job": { "job": "convert", "format": "glb" } }));
    assert_eq!(report["name"], Value::Null);
}

#[test]
fn a_job_can_be_cancelled() {
    let context = Context::default().with_cancel(&|| true);
    let reply = Desk::with_keeps().workbench.call_in(Request::Job(JobChoice::default()), &context);
    assert!(matches!(reply, Reply::Refused(refusal) if refusal.code() == "cancelled"));
}

#[test]
fn a_damaged_document_is_checked_and_another_programs_json_is_not() {
    let desk = Desk::new([
        ("ours.json", br#"{"format": "aiv", "version": 1, oops}"#.to_vec()),
        ("theirs.json", br#"{"name": "mod"}"#.to_vec()),
    ]);
    assert_eq!(desk.ask(json!({ "job": {} }))["summary"], "checked 1 file: 1 error, 0 warnings, 0 notes");
}
