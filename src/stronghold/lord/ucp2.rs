//! Lords for the Unofficial Crusader Patch 2: a file of personalities, a set of castles and a file of troops.
//!
//! Nothing ties the three together. The player ticks one of each.

use std::collections::BTreeMap;

use super::choice::{Alternatives, Choice, Part};
use super::codes;
use super::listing::{ancestors, stem};
use super::model::{Layout, Lord, LordCastle};
use super::personality::Personality;
use super::source::{self, JsonFile, Node, TEXT_BYTES, about};
use crate::binary::Folder;
use crate::report::list;
use crate::stronghold::slots::{SLOTS, slot_named, split_path};
use crate::{Finding, text};

const CHARACTERS: &str = "AICharacters";

/// What one `resources` folder offers, each by its name.
#[derive(Default)]
pub(super) struct Resources<'a> {
    personalities: BTreeMap<&'a str, &'a str>,
    /// Each castle's slot, number and path.
    castle_sets: BTreeMap<&'a str, Vec<(usize, u8, &'a str)>>,
    troops: BTreeMap<&'a str, &'a str>,
}

/// Sorts the files that belong to no other lord by their `resources` folder.
pub(super) fn find<'a>(
    folder: &dyn Folder,
    paths: &[&'a str],
    findings: &mut Vec<Finding>,
) -> BTreeMap<&'a str, Resources<'a>> {
    let mut found: BTreeMap<&str, Resources<'_>> = BTreeMap::new();
    for &path in paths {
        let (home, name) = split_path(path);
        let (root, kind) = split_path(home);
        match stem(name, ".json") {
            Some(name) if kind.eq_ignore_ascii_case("aic") => {
                _ = found.entry(root).or_default().personalities.insert(name, path)
            }
            Some(name) if home.is_empty() && holds_personalities(folder, path) => {
                found.entry(home).or_default().personalities.insert(name, path);
            }
            Some(name) if kind.eq_ignore_ascii_case("troops") => {
                _ = found.entry(root).or_default().troops.insert(name, path)
            }
            None if stem(name, ".aic").is_some() => {
                let finding = codes::OLD_PERSONALITY_FORMAT
                    .finding("an .aic is an older text format, which worldkiln does not read");
                findings.push(about(
                    path,
                    finding.with_fix("use the personality's .json, if its author has published one"),
                ));
            }
            _ => {}
        }
    }
    for &path in paths {
        let (home, name) = split_path(path);
        let Some((slot, number)) = slot_and_number(name) else { continue };
        let is_aiv = |folder: &&str| split_path(folder).1.eq_ignore_ascii_case("aiv");
        let root = ancestors(home).find(is_aiv).map(|aiv| split_path(aiv).0);
        let root = root
            .or_else(|| ancestors(home).find(|root| found.get(root).is_some_and(|own| !own.personalities.is_empty())));
        let below = &home[ancestors(home).find(is_aiv).or(root).unwrap_or(home).len()..];
        let set = [below.trim_start_matches('/'), split_path(home).1, "."].into_iter().find(|name| !name.is_empty());
        found
            .entry(root.unwrap_or(home))
            .or_default()
            .castle_sets
            .entry(set.unwrap_or_default())
            .or_default()
            .push((slot, number, path));
    }
    found.retain(|_, own| !(own.personalities.is_empty() && own.castle_sets.is_empty()));
    found
}

fn holds_personalities(folder: &dyn Folder, path: &str) -> bool {
    let bytes = source::read(folder, path, TEXT_BYTES).unwrap_or_default();
    text::decode_lossy(&bytes).to_ascii_lowercase().contains(&CHARACTERS.to_ascii_lowercase())
}

/// `Wolf3.aiv` is the third castle of the fourth slot.
fn slot_and_number(name: &str) -> Option<(usize, u8)> {
    let stem = stem(name, ".aiv")?;
    let (slot, number) = stem.split_at_checked(stem.len().checked_sub(1)?)?;
    Some((slot_named(slot)?, number.parse().ok().filter(|number| (1..=8).contains(number))?))
}

impl Resources<'_> {
    /// The names that are on offer.
    pub(super) fn names(&self, part: Part) -> Vec<&str> {
        match part {
            Part::Personalities => self.personalities.keys().copied().collect(),
            Part::Castles => self.castle_sets.keys().copied().collect(),
            Part::Troops => self.troops.keys().copied().collect(),
        }
    }

    /// Keeps only what is chosen, and gives the parts of which several are left.
    pub(super) fn narrow(&mut self, choice: &Choice, root: &str) -> Vec<Alternatives> {
        fn keep<T>(offered: &mut BTreeMap<&str, T>, choice: &Choice, part: Part) {
            if offered.keys().any(|name| choice.picks(part, name)) {
                offered.retain(|name, _| choice.picks(part, name));
            }
        }
        keep(&mut self.personalities, choice, Part::Personalities);
        keep(&mut self.castle_sets, choice, Part::Castles);
        keep(&mut self.troops, choice, Part::Troops);
        let open = Part::ALL.into_iter().map(|part| Alternatives::new(part, root, &self.names(part)));
        open.filter(|open| open.names.len() > 1).collect()
    }

    /// Where nothing is chosen, the lords of every file, each with the castles of every set.
    pub(super) fn lords(&self, folder: &dyn Folder, root: &str, findings: &mut Vec<Finding>) -> Vec<Lord> {
        let mut lords = Vec::new();
        let before = findings.len();
        for path in self.personalities.values() {
            let file = JsonFile::open(folder, path);
            match file.as_ref().map_err(Finding::clone).and_then(characters) {
                Ok(characters) => lords.extend(characters.into_iter().map(character)),
                Err(finding) => findings.push(finding),
            }
        }
        let mut castles: Vec<_> = self.castle_sets.values().flatten().copied().collect();
        castles.sort_by_key(|&(slot, number, _)| (slot, number));
        // Castles are no lords of their own just because the file with their personalities is broken.
        for &(slot, ..) in castles.iter().filter(|_| findings.len() == before) {
            if lords.iter().all(|lord| lord.slot != Some(slot)) {
                lords.push(Lord { slot: Some(slot), ..Lord::new(SLOTS[slot], Layout::Ucp2, root) });
            }
        }
        let troops = self.troops.values().next().filter(|_| self.troops.len() == 1);
        let troops = troops.map(|path| JsonFile::open(folder, path));
        let entries = troops.iter().flatten().flat_map(|file| file.root().members()).collect::<Vec<_>>();
        for lord in &mut lords {
            let own = castles.iter().filter(|&&(slot, ..)| Some(slot) == lord.slot);
            lord.castles =
                own.map(|&(_, number, path)| LordCastle { path: path.to_owned(), slots: vec![number] }).collect();
            let Some(slot) = lord.slot.filter(|_| lord.has_personality()) else { continue };
            lord.faults.extend(troops.iter().filter_map(|file| file.as_ref().err().cloned()));
            if let Some(&entry) = entries.iter().rfind(|entry| entry.name.parse() == Ok(slot + 1)) {
                entry.get("Lord").into_iter().for_each(|figure| lord.figure.read_lord(figure, &mut lord.faults));
                lord.figure.read_troops(entry, &mut lord.faults);
            }
        }
        lords
    }
}

fn characters(file: &JsonFile) -> Result<Vec<Node<'_>>, Finding> {
    let missing = || about(&file.path, codes::MISSING_FIELD.finding(format!("the file has no list \"{CHARACTERS}\"")));
    let list = file.root().get(CHARACTERS).ok_or_else(missing)?;
    list.elements().filter(|lords| lords.len() <= 256).ok_or_else(|| list.bad_value("a list of a few lords"))
}

fn character(entry: Node<'_>) -> Lord {
    let [slot, custom] = ["Name", "CustomName"].map(|key| entry.get(key));
    let text = |node: Option<Node<'_>>| Some(node?.string()?.trim().to_owned()).filter(|text| !text.is_empty());
    let name = text(custom).or(text(slot)).unwrap_or_else(|| "unnamed".to_owned());
    let mut lord = Lord::new(&name, Layout::Ucp2, entry.path());
    lord.slot = text(slot).and_then(|name| slot_named(&name));
    match slot {
        _ if lord.slot.is_some() => {}
        Some(slot) => lord.faults.push(slot.bad_value(&format!("one of {}", list(SLOTS, 16)))),
        None => {
            lord.faults.push(entry.locate(codes::MISSING_FIELD.finding("the lord has no Name")).with("field", "Name"))
        }
    }
    if let Some(custom) = custom.filter(|_| name.contains(char::REPLACEMENT_CHARACTER)) {
        lord.faults.push(custom.bad_value("text in UTF-8").with_fix("save the file as UTF-8"));
    }
    lord.personalities.extend(entry.get("Personality").map(|values| Personality::read(values, &mut lord.faults)));
    lord
}
