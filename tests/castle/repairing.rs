//! Repairing and transforming a plan.

use worldkiln::ErrorKind;
use worldkiln::stronghold::{Castle, Edition, Loss, Placement, Step, Tile, Transform};

use crate::support::*;

fn order(castle: &Castle) -> Vec<Placement> {
    castle.placements().map(|(_, placed)| placed).collect()
}

#[test]
fn a_long_castle_comes_down_to_999_steps_in_its_order() {
    let mut long = one_a_step("high wall", 1010);
    long.steps.insert(5, Step::default());
    long.steps[1].pause = true;
    let before = order(&long);
    assert_eq!(long.repair(Edition::Classic).len(), 1 + 12);
    assert_eq!((long.steps.len(), order(&long)), (999, before));
    assert!(long.steps[1].pause && long.steps[1].placements.len() == 1, "a pause stays after its tile");
}

#[test]
fn steps_that_cannot_merge_stay_too_many() {
    let mut pits = one_a_step("killing pit", 1000);
    assert_eq!(pits.repair(Edition::Classic), []);
    assert!(codes(&check_classic(&pits)).contains(&"too-many-steps"));
}

#[test]
fn a_crowded_step_is_split_only_where_there_is_room() {
    for (pits, steps) in [(995, 999), (996, 998)] {
        let mut castle = one_a_step("killing pit", pits);
        castle.steps.push(step("stairs 1", &[[70, 70], [72, 70], [74, 70]]));
        let before = order(&castle);
        castle.repair(Edition::Classic);
        assert_eq!((castle.steps.len(), order(&castle)), (steps, before));
    }
}

#[test]
fn a_quarter_turn_moves_tiles_and_markers_and_swaps_gates() {
    let mut turned = with_markers(6, 1);
    turned.steps.extend([step("moat", &[[10, 20]]), step("small gate A", &[[70, 10]])]);
    assert_eq!(turned.transform(&[Transform::QuarterTurn], Loss::Refuse).unwrap(), []);
    assert_eq!(turned.steps[1..], [step("moat", &[[20, 89]]), step("small gate B", &[[10, 25]])]);
    assert_eq!(turned.markers[0].tile, Tile::new(1, 98));
}

#[test]
fn a_yard_that_cannot_follow_is_reported() {
    let mut mirrored = castle([step("hovel", &[[39, 45]])]);
    assert_eq!(check_classic(&mirrored), []);
    assert_eq!(codes(&mirrored.transform(&[Transform::MirrorX], Loss::Refuse).unwrap()), ["yard-blocked"]);
}

#[test]
fn shifting_off_the_grid_is_a_loss() {
    let start = castle([step("hovel", &[[2, 45]])]);
    let (mut shifted, left) = (start.clone(), [Transform::Shift(-3, 0)]);
    assert_eq!(shifted.transform(&left, Loss::Refuse).unwrap_err().kind(), ErrorKind::Loss);
    assert_eq!(shifted, start);
    assert_eq!(codes(&shifted.transform(&left, Loss::Allow).unwrap()), ["off-grid"]);
    assert_eq!(order(&shifted), [item("keep").at(Tile::new(40, 43))]);
}
