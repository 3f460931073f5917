//! What must hold for any castle.

use std::collections::HashSet;

use proptest::prelude::*;
use worldkiln::stronghold::{
    Castle, CastleFile, Edition, Item, ItemKind, Loss, Marker, MarkerKind, Placement, Step, Tile, Transform,
};
use worldkiln::{Context, Document, Format, Options};

use crate::common::seeded;
use crate::support::*;

fn tile() -> impl Strategy<Value = Tile> {
    (1..86, 1..86).prop_map(|(x, y)| Tile::new(x, y))
}

/// Items of the classic game anywhere, overlapping and crowded too.
fn any_castle() -> impl Strategy<Value = Castle> {
    let items: Vec<Item> =
        Item::all().filter(|item| item.is_in(Edition::Classic) && item.kind() != ItemKind::Reserved).collect();
    let steps = (prop::sample::select(items), prop::collection::vec(tile(), 0..4), prop::bool::weighted(0.1));
    (prop::collection::vec(steps, 0..40), prop::collection::vec((1..22, tile()), 0..10)).prop_map(|(steps, markers)| {
        let mut castle = castle(steps.into_iter().map(|(item, tiles, pause)| {
            let mut step = Step::new(item, tiles);
            step.pause = pause;
            step
        }));
        castle.markers =
            markers.into_iter().map(|(row, tile)| Marker { kind: MarkerKind::from_id(row), tile }).collect();
        castle
    })
}

/// The same without what an `.aiv` cannot hold.
fn sound_castle() -> impl Strategy<Value = Castle> {
    any_castle().prop_map(|mut castle| {
        let mut taken = HashSet::new();
        for step in &mut castle.steps {
            step.placements.truncate(if step.is_crowded() { 1 } else { 4 });
            step.placements.retain(|placed| placed.footprint().chain(placed.yard()).all(|tile| taken.insert(tile)));
            step.placements.sort();
        }
        castle.close_gaps();
        castle.markers.sort();
        castle
    })
}

/// A file of either edition with anything in it, packed closely enough for steps to crowd and overlap.
fn any_file() -> impl Strategy<Value = Vec<u8>> {
    let odd = [
        "aivjson:0",
        "aivjson:999",
        "aiv:1024",
        "keep",
        "high wall",
        "moat",
        "stairs 1",
        "reserved ground",
        "dummy step",
    ];
    let items = prop_oneof![
        prop::sample::select(Item::all().collect::<Vec<_>>()),
        prop::sample::select(odd.map(item).to_vec())
    ];
    let placed = (items, 0..60, 35..60).prop_map(|(item, x, y)| item.at(Tile::new(x, y)));
    (prop::collection::vec(prop::collection::vec(placed, 0..4), 0..12), any::<bool>(), 0..12u32).prop_map(
        |(steps, is_classic, unnumbered)| {
            let castle = castle(steps.into_iter().map(|placements| {
                let mut step = Step::default();
                step.placements = placements;
                step
            }));
            match is_classic {
                true => into_step_0(&castle.to_file(Edition::Classic, Loss::Allow).unwrap().bytes, unnumbered),
                false => castle.to_file(Edition::Definitive, Loss::Allow).unwrap().bytes,
            }
        },
    )
}

/// What a file holds, with what an `.aiv` has in step 0, which shows as a difference from a file without any.
fn contents(bytes: &[u8]) -> HashSet<Placement> {
    let file = CastleFile::read(bytes).unwrap();
    let changes = CastleFile::read(&aivjson(&Castle::default())).unwrap().diff(&file).unwrap();
    let castle = file.castle().unwrap();
    let stepless = changes.iter().filter(|change| change.message.ends_with("in no step")).map(|change| {
        let change = serde_json::to_value(change).unwrap();
        let [x, y] = ["x", "y"].map(|key| change[key].as_i64().unwrap() as i32);
        item(change["item"].as_str().unwrap()).at(Tile::new(x, y))
    });
    castle.placements().map(|(_, placed)| placed).chain(stepless).collect()
}

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn each_item_is_in_the_output_or_is_named(bytes in any_file(), job in 0..3, to_classic: bool, flags: [bool; 2]) {
        let file = CastleFile::read(&bytes).unwrap();
        let edition = if to_classic { Edition::Classic } else { Edition::Definitive };
        let mut options = worldkiln::stronghold::Options::default();
        (options.loss, options.split_steps, options.keep_delays) = (Loss::Allow, flags[0], flags[1]);
        let shift = if job == 2 { -3 } else { 0 };
        let run = |options| match job {
            0 => file.convert_with(edition, options).map(|done| (done.bytes, serde_json::json!(done.findings))),
            1 => file.repair(edition, options).map(|done| (done.bytes, serde_json::json!(done.changes))),
            _ => file.transform(&[Transform::Shift(shift, 0)], edition, options).map(|done| (done.bytes, serde_json::json!(done.findings))),
        };
        let (output, said) = run(&options).unwrap();
        let kept = contents(&output);
        let named: HashSet<Placement> = dropped_in(&said).into_iter().map(|(_, placed)| placed).collect();
        let mut strict = options.clone();
        strict.loss = Loss::Refuse;
        for old in contents(&bytes) {
            let new = old.item.at(old.tile.offset(shift, 0));
            let is_kept = kept.contains(&new) || match old.item.kind() {
                ItemKind::Dummy => kept.contains(&old),
                // Reserved ground can become a dummy step, or a yard.
                ItemKind::Reserved => kept.iter().any(|other| *other == item("dummy step").at(new.tile) || other.yard().any(|tile| tile == new.tile)),
                _ => false,
            };
            prop_assert!(is_kept || named.contains(&old) || named.contains(&new), "the {old} is gone: {said}");
            if !is_kept && old.item.side() > 1 && job != 1 {
                prop_assert!(run(&strict).is_err(), "the {old} is dropped without leave: {said}");
            }
        }
        let has_keep = |items: &HashSet<Placement>| items.iter().any(|placed| placed.item == Item::KEEP);
        prop_assert!(job == 2 || has_keep(&kept) == has_keep(&contents(&bytes)));
    }

    #[test]
    fn any_castle_saved_over_any_aivjson_is_read_back(old in any_castle(), mut new in any_castle(), shared in 0..20usize) {
        let indented = format!("{:#}", serde_json::from_slice::<serde_json::Value>(&aivjson(&old)).unwrap());
        new.steps.extend(old.steps.iter().rev().take(shared).cloned());
        new.markers.extend(old.markers.iter().take(shared / 4));
        let saved = CastleFile::read(indented.as_bytes()).unwrap().save(&new, Edition::Definitive, Loss::Refuse).unwrap();
        prop_assert_eq!(read(&saved.bytes), read(&aivjson(&new)));
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn what_is_written_is_read_in_both_editions(castle in sound_castle()) {
        let classic = aiv(&castle);
        prop_assert_eq!(&read(&classic), &castle);
        let definitive = convert(&classic, Format::AivJson).unwrap();
        prop_assert_eq!(&read(&definitive), &castle);
        prop_assert!(convert(&definitive, Format::Aiv).unwrap() == classic);
    }

    #[test]
    fn repairing_twice_changes_nothing_more(castle in any_castle()) {
        for edition in [Edition::Classic, Edition::Definitive] {
            let repair = |bytes: &[u8]| CastleFile::read(bytes).unwrap().repair(edition, &Default::default()).unwrap();
            let once = repair(&castle.to_file(edition, Loss::Allow).unwrap().bytes);
            prop_assert_eq!(repair(&once.bytes).changes, []);
        }
    }

    #[test]
    fn turns_and_mirrors_come_full_circle(castle in any_castle()) {
        use Transform::{MirrorX, MirrorY, QuarterTurn};
        for circle in [&[QuarterTurn; 4][..], &[MirrorX; 2], &[QuarterTurn, MirrorY, QuarterTurn, MirrorY]] {
            let mut moved = castle.clone();
            circle.iter().for_each(|&transform| drop(moved.transform(&[transform], Loss::Refuse).unwrap()));
            prop_assert_eq!(&moved, &castle);
        }
    }

    #[test]
    fn a_changed_byte_is_refused_or_kept(at in any::<prop::sample::Index>(), in_directory: bool, flip in 1..=255u8) {
        let mut bytes = sample();
        let at = at.index(if in_directory { 2036 } else { bytes.len() });
        bytes[at] ^= flip;
        let options = Options::default();
        if let Ok(document) = Document::read(&bytes, &options) {
            let findings = document.check(&Context::default(), &options).unwrap();
            match convert(&bytes, Format::Json) {
                Ok(json) => prop_assert!(convert(&json, Format::Aiv).unwrap() == bytes),
                Err(_) => prop_assert!(!findings.is_empty()),
            }
        }
    }
}
