//! Finding lords, in files as people keep them.

use serde_json::json;
use worldkiln::stronghold::lord::{Layout, Part};

use crate::support::*;

const AIC: &str = "resources/aic/Mine.json";

fn castles(files: &Files) -> Vec<(String, Vec<u8>)> {
    files.pack().lords()[0].castles().iter().map(|castle| (castle.path.clone(), castle.slots.clone())).collect()
}

#[test]
fn all_three_layouts_are_found_at_any_depth() {
    let mut all = Files::default();
    for (folder, files) in [("a/b", Files::ucp3()), ("c", Files::ucp2(&[("Wolf", "")])), ("d", Files::ucp3().ported())]
    {
        all.0.extend(files.0.into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes)));
    }
    let pack = all.with("other/meta.json", "{}").with("a/b/Potter/._meta.json", "junk").pack();
    let found: Vec<_> = pack
        .lords()
        .iter()
        .map(|lord| (lord.name(), lord.layout(), lord.has_personality(), lord.castles().len()))
        .collect();
    assert_eq!(
        found,
        [("Potter", Layout::Ucp3, true, 1), ("Wolf", Layout::Ucp2, true, 1), ("Potter", Layout::Definitive, true, 1)]
    );
    assert_eq!(pack.findings(), []);
}

#[test]
fn a_mapping_is_read_in_any_case_and_stays_in_its_folder() {
    let mapping = json!({ "CASTLE_5": "POTTER1.AIV", "castle_2": "..\\aiv\\potter1.aiv", "castle_3": "", "castle_9": "potter1.aiv",
        "castle_4": "gone.aiv", "castle_6": "../../Potter/aiv/potter1.aiv", "castle_7": "C:\\potter1.aiv" });
    let files = Files::ucp3().with("Potter/aiv/mapping.json", mapping);
    assert_eq!(castles(&files), [("Potter/aiv/potter1.aiv".to_owned(), vec![2, 5])]);
    assert_eq!(codes(&files.check()), ["missing-castle"; 4]);
}

#[test]
fn a_part_that_is_not_switched_on_is_not_loaded() {
    let without = |part: &str| Files::ucp3().edited("Potter/meta.json", |meta| meta["switched"][part] = false.into());
    assert!(castles(&without("aiv")).is_empty() && !without("aic").pack().lords()[0].has_personality());
    assert_eq!(codes(&without("aic").check()), ["incomplete-lord"]);
    let ported = without("lord").port();
    assert_eq!((&lordjson(&ported)["lord_hps_percent"], ported.findings[0].code), (&json!(100), "default-value"));
    assert_eq!(without("portrait").port().files.len(), 2);
}

#[test]
fn raw_line_breaks_and_a_byte_order_mark_are_read_and_lines_keep_their_numbers() {
    let clean = Files::ucp2(&[("Rat", "")]);
    let text = String::from_utf8(clean.0[AIC].clone()).unwrap();
    let text = text.replacen('{', "\u{FEFF}{\"AICShortDescription\": {\"English\": \"one \\\" \r\n\ttwo\\\\\"},", 1);
    assert_eq!(clean.clone().with(AIC, &text).port(), clean.port());
    let wrong = text.replace("\"Closest\"", "\"Closet\"");
    let line = wrong.lines().position(|line| line.contains("Closet")).unwrap() + 1;
    let finding = &clean.with(AIC, wrong).check()[0];
    assert_eq!((finding.code, finding.detail("line")), ("bad-value", Some(&line.into())));
    assert_eq!(finding.fix.as_deref(), Some("did you mean Closest?"));
}

#[test]
fn a_byte_of_another_encoding_does_harm_only_in_a_name() {
    let with_byte = |name: &str, remark: &str| {
        let mut files = Files::ucp2(&[("Rat", name)]).edited(AIC, |file| file["AICLongDescription"] = remark.into());
        files.0.get_mut(AIC).unwrap().iter_mut().filter(|byte| **byte == b'@').for_each(|byte| *byte = 0xE4);
        files.check()
    };
    assert_eq!(with_byte("Bär", "B@r"), []);
    assert!(with_byte("B@r", "Bär")[0].fix.as_ref().unwrap().contains("UTF-8"));
}

#[test]
fn several_of_a_kind_need_a_choice() {
    let mut files = Files::ucp2(&[("Rat", "")]);
    files.0.insert("resources/aiv/Other/RAT3.AIV".to_owned(), Vec::new());
    let open = files.pack().alternatives().to_vec();
    assert_eq!(
        (open.len(), open[0].part, &open[0].names),
        (1, Part::Castles, &vec!["Mine".to_owned(), "Other".to_owned()])
    );
    let chosen = files.pack_with(json!({ "aiv": "other", "aic": "aic/mine.json" })).unwrap();
    assert_eq!((chosen.alternatives(), &chosen.lords()[0].castles()[0].slots), (&[][..], &vec![3]));
    assert_eq!(files.pack_with(json!({ "aiv": "Third" })).unwrap_err().details(), ["it has Mine and Other"]);
}

#[test]
fn files_that_cannot_be_read_are_named() {
    let pack =
        Files::ucp2(&[("Rat", "")]).with(AIC, "{\n\"AICharacters\": [,").with("resources/aic/old.aic", "").pack();
    assert_eq!((pack.lords().len(), codes(pack.findings())), (0, vec!["old-personality-format", "malformed"]));
    let troops = Files::ucp2(&[("Rat", "")]).with("resources/troops/Mine.json", "{");
    assert!(troops.port().has_failed(), "a lord must not get default troops in place of its own");
}
