//! Two clients at once, each of which knows only what it was shown.

use std::collections::BTreeSet;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};
use worldkiln::stronghold::Castle;
use worldkiln::workbench::{CastleState, Reply, Request, SaveAs, Seen};

use crate::support::{Desk, edit_of, shown};

struct Dice(TestRng);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    fn edit(&mut self, state: &CastleState) -> Value {
        let [step, other] = [(); 2].map(|()| 1 + self.below(state.steps.len()));
        let [x, y] = [(); 2].map(|()| 1 + self.below(30));
        let ends = json!([[x, y], [x + self.below(6), y + self.below(6)]]);
        let item = ["high-wall", "low-wall", "moat", "hovel", "small-gate-a", "drawbridge"][self.below(6)];
        let shape = json!({ ["path", "frame", "ring"][self.below(3)]: ends });
        let items: Vec<_> = state.steps[step - 1].placements.iter().map(|placed| (step, placed.tile)).collect();
        match self.below(14) {
            0..=3 => {
                json!({ "op": "draw", "item": item, "shape": shape, "after": step, "over": (["alike", "anything"][x % 2]) })
            }
            4 => json!({ "op": "place-markers", "kind": 1 + x % 21, "shape": { "path": ends }, "count": 2 }),
            5 => json!({ "op": (["erase", "erase-markers"][x % 2]), "shape": { "area": ends } }),
            6 => json!({ "op": "move", "selection": { "items": items }, "by": [1, 0] }),
            7 => json!({ "op": "turn", "selection": { "items": items }, "turn": "clockwise" }),
            8 => json!({ "op": "move-steps", "steps": [step, other], "to": x }),
            9 => json!({ "op": "delete-steps", "steps": [step, other] }),
            10 => json!({ "op": "merge-steps", "steps": [step, other] }),
            11 => json!({ "op": "split-step", "step": step }),
            12 => json!({ "op": "set-pause", "step": step, "pause": x % 3 == 0 }),
            _ => json!({ "op": "set-pause-length", "turns": x }),
        }
    }
}

/// A file lists the tiles of a step in an order of its own.
fn sorted(mut castle: Castle) -> Castle {
    castle.steps.iter_mut().for_each(|step| step.placements.sort());
    castle
}

/// The states that the castle must pass through, kept apart from the workbench's own history.
struct Expected {
    states: Vec<Castle>,
    now: usize,
}

fn run(file: &str, seed: u8, rounds: usize) {
    let (mut desk, mut dice) = (Desk::with_keeps(), Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32])));
    let mut clients = [desk.state(file), desk.state(file)];
    let mut expected = Expected { states: vec![desk.stored(file)], now: 0 };
    let (mut edits, mut saves, mut refused_as_stale) = (0, 0, 0);
    for round in 0..rounds {
        let client = &mut clients[(round / 8 % 2) ^ usize::from(dice.below(6) == 0)];
        let mut seen = Seen::new(file, client.revision);
        seen.brief = true;
        let request = match dice.below(100) {
            0..60 => Request::Edit(seen, edit_of(dice.edit(client))),
            60..72 => Request::Undo(seen),
            72..80 => Request::Redo(seen),
            80..86 => Request::Save(seen, SaveAs::default()),
            86 if round % 4 == 0 => Request::Discard(seen),
            87 if round % 2 == 0 => {
                desk.restart();
                clients = [desk.state(file), desk.state(file)];
                assert_eq!(sorted(shown(&clients[0])), sorted(expected.states[expected.now].clone()));
                let states: Vec<_> =
                    clients[0].unsaved.then(|| desk.stored(file)).into_iter().chain([shown(&clients[0])]).collect();
                expected = Expected { now: states.len() - 1, states };
                continue;
            }
            _ => Request::Castle(file.into()),
        };
        let was_current = desk.state(file).revision == client.revision;
        match (desk.workbench.call(request.clone()), request) {
            (Reply::Refused(refusal), _) => {
                assert_eq!(refusal.code(), if was_current { "refused" } else { "stale" }, "{refusal:?}");
                refused_as_stale += usize::from(!was_current);
                *client = desk.state(file);
            }
            (Reply::Castle(state), Request::Castle(_)) => *client = *state,
            (Reply::Castle(mut state), request) => {
                assert!(was_current);
                let mut castle = shown(client);
                match request {
                    Request::Edit(_, edit) if state.revision != client.revision => {
                        castle.apply(&edit).unwrap();
                        expected.now += 1;
                        expected.states.splice(expected.now.., [castle]);
                        edits += 1;
                    }
                    Request::Undo(_) => expected.now = expected.now.saturating_sub(1),
                    Request::Redo(_) => expected.now = (expected.now + 1).min(expected.states.len() - 1),
                    _ => {}
                }
                let [start, end] = state.unchanged;
                state.steps =
                    [&client.steps[..start], &state.steps, &client.steps[client.steps.len() - end..]].concat();
                *client = *state;
            }
            (Reply::Saved(_), _) => {
                assert_eq!(sorted(desk.stored(file)), sorted(shown(client)), "round {round}");
                *client = desk.state(file);
                saves += 1;
            }
            _ => {
                assert!(was_current);
                *client = desk.state(file);
                expected = Expected { states: vec![desk.stored(file)], now: 0 };
            }
        }
        assert_eq!(shown(client), expected.states[expected.now], "round {round}");
        let steps = client.steps.iter().flat_map(|step| step.piece_ids.iter().chain([&step.id]));
        let ids: Vec<_> = steps.chain(&client.marker_ids).collect();
        assert_eq!(ids.len(), BTreeSet::from_iter(&ids).len(), "an identity is in use twice");
    }
    assert!(
        edits > rounds / 5 && saves > rounds / 40 && refused_as_stale > rounds / 20,
        "{edits} {saves} {refused_as_stale}"
    );
}

#[test]
fn no_accepted_edit_of_an_aiv_is_lost_and_each_save_is_what_was_shown() {
    run("a.aiv", 1, 3000);
}

#[test]
fn no_accepted_edit_of_an_aivjson_is_lost_and_each_save_is_what_was_shown() {
    run("b.aivjson", 2, 3000);
}
