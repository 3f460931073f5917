//! The 16 lords of the classic game, and telling from a castle's path whose it is.

use std::collections::BTreeMap;

/// In the game's order. A classic castle is named after one of them, with a number from 1 to 8.
pub(super) const SLOTS: [&str; 16] = [
    "Rat",
    "Snake",
    "Pig",
    "Wolf",
    "Saladin",
    "Caliph",
    "Sultan",
    "Richard",
    "Frederick",
    "Phillip",
    "Wazir",
    "Emir",
    "Nizar",
    "Sheriff",
    "Marshal",
    "Abbot",
];

/// The index of the slot of this name, in any letter case and in either edition's spelling.
pub(super) fn slot_named(name: &str) -> Option<usize> {
    let name = if name.eq_ignore_ascii_case("Philip") { "Phillip" } else { name };
    SLOTS.iter().position(|slot| slot.eq_ignore_ascii_case(name))
}

/// The folder and the name of a path with `/` between its parts.
pub(super) fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The lords that castles' paths suggest, each with the indexes of its paths, in the order of first appearance.
///
/// A folder is a lord, unless its castles are numbered after the game's lords or are too many for one.
pub(crate) fn group_by_lord(paths: &[&str]) -> Vec<(String, Vec<usize>)> {
    let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
    paths.iter().for_each(|path| *sizes.entry(split_path(path).0).or_default() += 1);
    let (mut groups, mut places) = (Vec::<(String, Vec<usize>)>::new(), BTreeMap::new());
    for (index, path) in paths.iter().enumerate() {
        let (folder, name) = split_path(path);
        let stem = name.split('.').next().unwrap_or_default();
        let prefix = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let last_word = prefix.rsplit(['_', ' ', '-']).next().unwrap_or_default();
        let is_own_folder = folder.to_lowercase().ends_with("/aiv") && folder.to_lowercase().contains("ai/");
        let is_numbered = prefix != stem && !is_own_folder && (slot_named(last_word).is_some() || sizes[folder] > 16);
        let is_plumbing =
            |part: &&str| ["", "resources", "ai", "aiv"].iter().any(|word| part.eq_ignore_ascii_case(word));
        let parts = folder.split('/').filter(|part| !is_plumbing(part));
        let own = Some(prefix.trim_end_matches(['_', ' ', '-']))
            .filter(|own| is_numbered && !own.is_empty() && !own.eq_ignore_ascii_case(split_path(folder).1));
        let lord = parts.chain(own).collect::<Vec<_>>().join(" / ");
        let place = *places.entry((folder, lord.to_lowercase())).or_insert(groups.len());
        match groups.get_mut(place) {
            Some((_, members)) => members.push(index),
            None => groups.push((lord, vec![index])),
        }
    }
    groups
}
