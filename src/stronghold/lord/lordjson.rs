//! The Definitive Edition's `.lordjson`: 117 keys, each a number or a list of fixed length.

use std::collections::BTreeMap;
use std::ops::Range;

use super::fields::FIELDS;
use super::figure::WholeFigure;
use super::kinds::Kind;
use super::personality::{Personality, missing_fields};
use super::source::{JsonFile, Node};
use crate::Finding;

const ANY: Kind = Kind::Number(i32::MIN, i32::MAX);
const MAIN_ATTACKERS: &str = "siege_wall_troops";
/// The classic `MaxResourceOther` fills this key and two more.
const OTHER_GOODS: [&str; 3] = ["trade_resources_at", "trade_flour_at", "trade_pitch_at"];
/// In the order of the classic tables: the editions give the second and the third each other's name.
const TROOPS: [&str; 3] = ["starting_troops_normal", "starting_troops_deathmatch", "starting_troops_crusader"];
const FIGURE: [&str; 4] = ["opponent_type", "lord_gfx_type", "lord_power_display_level", "lord_hps_percent"];
/// What the classic game has no field for, with the values of all 16 of the game's own lords.
pub(super) const NEW_KEYS: [(&str, i32); 4] = [
    ("use_improved_sieging", 0),
    ("siege_max_troops", 200),
    ("siege_normal_wave_multiplier", 5),
    ("siege_high_gold_wave_multiplier", 7),
];
/// It is reported to be read, but no file has it.
const OPTIONAL_KEY: &str = "opponent_type_for_speech";

/// Each key that holds fields, with their indexes and the length of its list.
fn field_keys() -> impl Iterator<Item = (&'static str, Range<usize>, usize)> {
    let mut end = 0;
    let runs = FIELDS.chunk_by(|a, b| a.key == b.key).map(move |run| {
        end += run.len();
        (run[0].key, end - run.len()..end, if run[0].key == MAIN_ATTACKERS { 24 } else { run.len() })
    });
    runs.filter(|(key, ..)| !key.is_empty())
}

/// The file for a sound personality, with one key a line.
pub(super) fn write(personality: &Personality, figure: &WholeFigure, slot: Option<usize>) -> Vec<u8> {
    let own = [slot.map_or(1, |slot| slot as i32 + 1), figure.look, figure.level, figure.health];
    let single = |(key, value): (&'static str, i32)| (key, vec![value]);
    let mut entries: Vec<(&str, Vec<i32>)> = FIGURE.into_iter().zip(own).take(2).map(single).collect();
    for (key, fields, length) in field_keys() {
        let mut values: Vec<i32> = personality.values[fields].iter().map(|value| value.unwrap_or(0)).collect();
        values.resize(length, 0);
        let keys = if key == OTHER_GOODS[0] { &OTHER_GOODS[..] } else { &[key] };
        entries.extend(keys.iter().map(|&key| (key, values.clone())));
    }
    entries.extend(TROOPS.into_iter().zip(figure.troops.map(Vec::from)));
    entries.extend(FIGURE.into_iter().zip(own).skip(2).chain(NEW_KEYS).map(single));
    let line = |(key, values): &(&str, Vec<i32>)| match values.as_slice() {
        [value] => format!("    \"{key}\": {value}"),
        values => format!("    \"{key}\": {values:?}"),
    };
    format!("{{\n  \"lord\": {{\n{}\n  }}\n}}\n", entries.iter().map(line).collect::<Vec<_>>().join(",\n")).into_bytes()
}

pub(super) fn read(file: &JsonFile, findings: &mut Vec<Finding>) -> Personality {
    let mut personality = Personality::empty(&file.path);
    let Some(lord) = file.root().get("lord").filter(|lord| lord.is_object()) else {
        findings.extend(missing_fields(&file.path, &["the key \"lord\" around its values"]));
        return personality;
    };
    let before = findings.len();
    let members = lord.members().into_iter().map(|member| (member.name, member)).collect();
    let mut reader = Reader { members, missing: Vec::new(), findings };
    for (key, fields, length) in field_keys() {
        let values = reader.take(key, FIELDS[fields.start].kind, length);
        personality.more_attackers.extend(values.iter().skip(fields.len()).flatten());
        personality.values[fields].iter_mut().zip(values).for_each(|(place, value)| *place = value);
    }
    let singles = FIGURE.into_iter().chain(NEW_KEYS.map(|(key, _)| key)).chain(OTHER_GOODS.into_iter().skip(1));
    singles.for_each(|key| drop(reader.take(key, ANY, 1)));
    TROOPS.into_iter().for_each(|key| drop(reader.take(key, Kind::Number(0, i32::MAX), 28)));

    let Reader { members, missing, .. } = reader;
    personality.other_keys = members.into_keys().filter(|&key| key != OPTIONAL_KEY).map(str::to_owned).collect();
    findings.extend(missing_fields(&file.path, &missing));
    personality.is_sound = findings.len() == before;
    personality
}

struct Reader<'a> {
    members: BTreeMap<&'a str, Node<'a>>,
    missing: Vec<&'static str>,
    findings: &'a mut Vec<Finding>,
}

impl Reader<'_> {
    /// The values under `key`; a `length` of 1 is a plain number.
    fn take(&mut self, key: &'static str, kind: Kind, length: usize) -> Vec<Option<i32>> {
        let Some(node) = self.members.remove(key) else {
            self.missing.push(key);
            return Vec::new();
        };
        let nodes = if length == 1 { Some(vec![node]) } else { node.elements().filter(|list| list.len() >= length) };
        if nodes.is_none() {
            let finding = node.bad_value(&format!("a list of {length} numbers"));
            self.findings.push(finding.with_fix("the game is reported to skip a file with a shorter list"));
        }
        let value = |node: Node<'_>| node.value(kind, true).map_err(|finding| self.findings.push(finding)).ok();
        nodes.into_iter().flatten().take(length).map(value).collect()
    }
}
