//! The docs' tables of findings, against the codes as they are declared.

use std::fs;

use worldkiln::Code;

#[test]
fn the_tables_of_findings_are_the_declared_codes() {
    let pages = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/formats")).unwrap();
    let text: String = pages.map(|page| fs::read_to_string(page.unwrap().path()).unwrap()).collect();
    let has_severity =
        |line: &&str| ["` | error | ", "` | warning | ", "` | note | "].iter().any(|it| line.contains(it));
    let written: Vec<&str> = text.lines().filter(has_severity).collect();
    let declared: Vec<String> =
        Code::all().map(|code| format!("| `{}` | {} | {} |", code.name, code.severity, code.meaning)).collect();
    let missing: Vec<&str> =
        declared.iter().map(String::as_str).filter(|row| !written.iter().any(|it| it.starts_with(row))).collect();
    let stale: Vec<&str> =
        written.iter().copied().filter(|row| !declared.iter().any(|it| row.starts_with(it))).collect();
    assert!(missing.is_empty() && stale.is_empty(), "add:\n{}\nremove:\n{}", missing.join("\n"), stale.join("\n"));
}
