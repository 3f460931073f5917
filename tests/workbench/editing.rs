use serde_json::json;
use worldkiln::stronghold::{Castle, Edition, Loss, Step, Tile};
use worldkiln::workbench::{CastleState, Request, Seen};

use crate::support::{Desk, castle_in, edit_of, order, shown, state_in};

#[test]
fn a_whole_job_needs_no_server_and_no_disk() {
    let desk = Desk::with_keeps();
    assert_eq!(desk.ask(json!({ "open": { "file": "a.aiv" } }))["format"], "aiv");
    desk.build("a.aiv", "hovel", [5, 5]);
    desk.build("a.aiv", "well", [15, 5]);
    assert_eq!(order(&shown(&desk.undo("a.aiv"))), ["keep", "hovel"]);
    assert_eq!(desk.listed(), [("a.aiv".into(), true), ("b.aivjson".into(), false)]);
    assert_eq!(desk.save("a.aiv", json!({}))["path"], "a.aiv");
    assert_eq!(order(&desk.stored("a.aiv")), ["keep", "hovel"]);

    desk.redo("a.aiv");
    let exported = desk.download(json!({ "export": { "file": "a.aiv", "format": "aivjson" } }));
    assert_eq!(order(&castle_in(&exported)), ["keep", "hovel", "well"]);
    assert!(desk.download(json!({ "picture": { "file": "a.aiv" } })).starts_with(b"\x89PNG"));
    assert_eq!((order(&desk.stored("a.aiv")).len(), desk.state("a.aiv").unsaved), (2, true));
}

#[test]
fn steps_pieces_and_markers_keep_their_identities() {
    let desk = Desk::with_keeps();
    let ids =
        |state: &CastleState| state.steps.iter().map(|step| (step.id, step.piece_ids.clone())).collect::<Vec<_>>();
    desk.build("a.aiv", "hovel", [5, 5]);
    let [keep, hovel, well] = ids(&desk.build("a.aiv", "well", [15, 5])).try_into().unwrap();
    let marker = json!({ "op": "place-marker", "kind": 7, "tile": [1, 1] });
    let first = desk.edit("a.aiv", marker.clone()).marker_ids[0];
    let second = desk.edit("a.aiv", marker).marker_ids[1];

    desk.edit("a.aiv", json!({ "op": "move-step", "step": 3, "to": 2 }));
    desk.edit("a.aiv", json!({ "op": "move", "selection": { "items": [[3, [5, 5]]] }, "by": [0, 20] }));
    desk.edit("a.aiv", json!({ "op": "delete", "selection": { "markers": [0] } }));
    desk.save("a.aiv", json!({}));
    let state = desk.state("a.aiv");
    assert_eq!((ids(&state), state.marker_ids), (vec![keep.clone(), well.clone(), hovel.clone()], vec![second]));
    assert_eq!(desk.undo("a.aiv").marker_ids, [first, second]);

    desk.edit("a.aiv", json!({ "op": "delete-step", "step": 3 }));
    let again = desk.build("a.aiv", "hovel", [5, 25]);
    assert!(![keep.0, hovel.0, well.0].contains(&again.steps[2].id));
}

#[test]
fn two_empty_steps_are_told_apart() {
    let desk = Desk::with_keeps();
    desk.edit("a.aiv", json!({ "op": "insert-step", "after": 1 }));
    let last = desk.edit("a.aiv", json!({ "op": "insert-step", "after": 2 })).steps[2].id;
    assert_eq!(desk.edit("a.aiv", json!({ "op": "move-step", "step": 3, "to": 2 })).steps[1].id, last);
}

#[test]
fn undo_and_redo_lead_back_to_the_step_that_the_editor_stood_at() {
    let desk = Desk::with_keeps();
    for x in [5, 15, 25] {
        desk.build("a.aiv", "hovel", [x, 5]);
    }
    let mut seen = desk.seen("a.aiv");
    (seen.cursor, seen.brief) = (Some(2), true);
    let well = edit_of(json!({ "op": "place", "item": "well", "shape": { "path": [[5, 15]] }, "after": 2 }));
    let edited = state_in(desk.workbench.call(Request::Edit(seen, well)));
    assert_eq!((edited.cursor, edited.unchanged, edited.steps.len()), (Some(3), [2, 2], 1));
    assert_eq!([desk.undo("a.aiv").cursor, desk.redo("a.aiv").cursor], [Some(2), Some(3)]);
}

#[test]
fn each_step_has_its_own_costs() {
    let desk = Desk::with_keeps();
    desk.build("a.aiv", "hovel", [5, 5]);
    let state = desk.build("a.aiv", "bakery", [15, 5]);
    assert_eq!((state.step_costs.iter().map(|costs| costs.wood).collect(), state.costs.wood), (vec![0, 6, 10], 16));
}

#[test]
fn a_repair_is_unsaved_work_that_survives_a_restart() {
    let mut castle = Castle::with_keep();
    castle.steps.push(Step::new("hovel".parse().unwrap(), [Tile::new(5, 5), Tile::new(15, 5)]));
    let crowded = castle.to_file(Edition::Classic, Loss::Allow).unwrap().bytes;
    let mut desk = Desk::new([("a.aiv", crowded.clone())]);
    let codes = |desk: &Desk| desk.state("a.aiv").findings.iter().map(|finding| finding.code).collect::<Vec<_>>();
    assert!(codes(&desk).contains(&"crowded-step"));
    assert_eq!(desk.ask(json!({ "castle/repair": { "file": "a.aiv" } }))["changes"][0]["code"], "crowded-step");
    assert_eq!(desk.store.get("a.aiv").unwrap(), crowded);

    desk.restart();
    assert!(desk.state("a.aiv").unsaved && !codes(&desk).contains(&"crowded-step"));
    desk.save("a.aiv", json!({}));
    assert_eq!(order(&desk.stored("a.aiv")), ["keep", "hovel", "hovel"]);
}

#[test]
fn an_edit_must_name_its_revision() {
    let mut seen = Seen::default();
    seen.file = "a.aiv".into();
    let reply = Desk::with_keeps().workbench.call(Request::Undo(seen));
    assert!(matches!(reply, worldkiln::workbench::Reply::Refused(refusal) if refusal.code() == "bad-request"));
}
