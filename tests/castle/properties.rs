//! What must hold for any castle.

use std::collections::HashSet;

use proptest::prelude::*;
use worldkiln::stronghold::{
    Castle, CastleFile, Edition, Item, ItemKind, Loss, Marker, MarkerKind, Step, Tile, Transform,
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
