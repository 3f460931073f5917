//! The plans in a saved game.

use worldkiln::ErrorKind;
use worldkiln::stronghold::{Marker, MarkerKind, Tile};

use crate::support::{Draft, castle, codes};

const SLOT: usize = 28_056;

/// Player 2 is the Wolf, whose third castle fitted whole at (290, 200) after a quarter turn.
/// Tile (x, y) of its grid is at (247 + y, 256 - x).
pub fn save() -> Draft {
    let mut draft = Draft::classic();
    draft.put(1106, 0, 4, 99).keep(1, [100, 200]).keep(2, [290, 207]).player(2, 0x22FC, 1);
    for (field, value) in (0..).zip([2, 5, 2, 2, 2, 0, 0, 0, 5, 247, 157, 290, 200]) {
        draft.put(1107, SLOT + 4 * field, 4, value);
    }
    let places = [[267, 246], [267, 245], [277, 223], [287, 206]].map(|tile| draft.index(tile));
    draft.put(1107, SLOT + 0x2F14 + 4 * 7, 4, places[0]).put(1107, SLOT + 0x2F14 + 4 * 8, 4, places[1]);
    step(&mut draft, 2, 25, 2, 7);
    step(&mut draft, 3, 54, 0, places[2]);
    step(&mut draft, 4, 80, 1, places[2]);
    // Left over from an earlier plan, past the last step.
    step(&mut draft, 6, 54, 1, places[3]);
    draft.player(2, 0x2D1C + 40 * 6, places[0]).player(2, 0x386C, 3 << 16).player(2, 0x3894, 30);
    draft
}

fn step(draft: &mut Draft, step: usize, item: i32, count: i32, place: i32) {
    let entry = SLOT + 0x34 + 12 * step;
    draft.put(1107, entry + 2, 2, item).put(1107, entry + 4, 2, count).put(1107, entry + 8, 4, place);
}

#[test]
fn a_plan_comes_back_on_its_own_grid() {
    let mut expected =
        castle(&[("high wall", &[[10, 20], [11, 20]]), ("hovel", &[]), ("granary", &[[30, 30]]), ("well", &[])]);
    expected.markers.push(Marker { kind: MarkerKind::from_id(6), tile: Tile::new(10, 20) });
    (expected.steps[1].pause, expected.pause_length) = (true, 30);
    let [plan] = &save().file().saved_plans().unwrap()[..] else { panic!("one player has a plan") };
    assert_eq!((plan.player, plan.lord, plan.castle_number, plan.turn), (2, Some("Wolf"), 3, 1));
    assert_eq!((&plan.castle, &plan.findings), (&expected, &Vec::new()));
}

#[test]
fn what_a_save_cannot_give_back_is_named() {
    let mut draft = save();
    let [on_the_wall, far_off] = [[266, 244], [200, 200]].map(|tile| draft.index(tile));
    draft.put(1107, SLOT + 0x10, 4, 1).player(2, 0x94, 0).player(2, 0x2D1C + 40 * 7, far_off);
    step(&mut draft, 3, 54, 1, on_the_wall);
    step(&mut draft, 4, 9999, 1, on_the_wall);
    step(&mut draft, 5, 54, 1, far_off);
    let plan = draft.file().saved_plans().unwrap().remove(0);
    assert_eq!(codes(&plan.findings), ["partial-fit", "keep-lost", "left-out", "left-out", "left-out", "left-out"]);
    assert!(plan.findings[2].message.contains("step 3 is without the hovel, which would overlap step 2"));
    assert_eq!((plan.castle.placements().count(), plan.castle.markers.len()), (3, 1));
}

#[test]
fn wild_numbers_in_a_plan_do_no_harm() {
    for wild in [i32::MIN, -1, i32::MAX] {
        for field in [0x04, 0x08, 0x0C, 0x20, 0x24, 0x28, 0x34 + 24 + 4, 0x34 + 24 + 8, 0x2F14 + 28] {
            let plans = save().put(1107, SLOT + field, 4, wild).file().saved_plans().unwrap();
            assert!(plans[0].castle.placements().all(|(_, placed)| placed.is_on_grid()), "{field:#X}");
        }
    }
}

#[test]
fn a_slot_that_no_player_names_is_no_plan() {
    assert_eq!(save().player(2, 0x22FC, 2).file().saved_plans().unwrap_err().kind(), ErrorKind::Refused);
    assert_eq!(save().put(1107, SLOT + 0x10, 4, 0).file().saved_plans().unwrap_err().kind(), ErrorKind::Refused);
    assert_eq!(Draft::definitive().file().saved_plans().unwrap_err().kind(), ErrorKind::Unsupported);
}
