//! One edit is one change.

use worldkiln::stronghold::{Castle, Tile};

use crate::support::*;

#[test]
fn each_kind_of_edit_is_one_change() {
    let mut old = with_markers(6, 2);
    old.steps.extend([step("hovel", &[[10, 10]]), step("high wall", &[[5, 30], [6, 30]]), step("mill", &[[20, 10]])]);
    old.steps[2].pause = true;
    type Edit = fn(&mut Castle);
    let edits: [(&str, Edit); 10] = [
        ("item-added", |new| new.steps.insert(1, step("moat", &[[70, 70], [71, 70]]))),
        ("item-removed", |new| drop(new.steps.remove(1))),
        ("item-moved", |new| new.steps[1].placements[0].tile = Tile::new(11, 10)),
        ("order-changed", |new| new.steps[1..].rotate_left(1)),
        ("pause-added", |new| new.steps[1].pause = true),
        ("pause-removed", |new| new.steps[2].pause = false),
        ("pause-length-changed", |new| new.pause_length = 50),
        ("marker-added", |new| new.markers.push(new.markers[0])),
        ("marker-removed", |new| new.markers.truncate(1)),
        ("marker-moved", |new| new.markers[0].tile = Tile::new(9, 9)),
    ];
    for (code, edit) in edits {
        let mut new = old.clone();
        edit(&mut new);
        assert_eq!(change_codes(&old.diff(&new)), [code]);
    }
}

#[test]
fn gaps_and_the_order_within_a_step_mean_nothing() {
    let old = castle([step("moat", &[[5, 30], [6, 30]])]);
    assert_eq!(old.diff(&castle([Default::default(), step("moat", &[[6, 30], [5, 30]])])), []);
}

#[test]
fn an_inserted_step_is_one_change_whatever_it_holds() {
    let wait = || step("dummy step", &[[0, 0]]);
    let old = castle([
        step("hovel", &[[10, 10]]),
        wait(),
        step("mill", &[[20, 10]]),
        wait(),
        step("well", &[[30, 10]]),
        wait(),
    ]);
    for inserted in [step("killing pit", &[[5, 5], [7, 5], [9, 5]]), wait()] {
        let mut new = old.clone();
        new.steps.insert(1, inserted);
        assert_eq!(change_codes(&old.diff(&new)), ["item-added"]);
        assert_eq!(change_codes(&new.diff(&old)), ["item-removed"]);
    }
}

#[test]
fn a_pause_that_follows_another_step_is_one_change() {
    let mut old = castle([step("hovel", &[[10, 10]]), step("granary", &[[20, 10]])]);
    let mut new = old.clone();
    new.steps.insert(1, step("market", &[[30, 10]]));
    (old.steps[2].pause, new.steps[2].pause) = (true, true);
    let changes = old.diff(&new);
    assert_eq!(change_codes(&changes), ["item-added", "pause-moved"]);
    assert!(changes[1].message.contains("followed the granary") && changes[1].message.contains("follows the hovel"));
}

#[test]
fn a_pause_that_is_a_step_of_its_own_stays_when_others_change_places() {
    let mut old = castle([
        step("hovel", &[[10, 10]]),
        step("granary", &[[20, 10]]),
        Default::default(),
        step("well", &[[30, 10]]),
    ]);
    old.steps[3].pause = true;
    let mut new = old.clone();
    new.steps.swap(1, 2);
    assert_eq!(change_codes(&old.diff(&new)), ["order-changed"]);
}
