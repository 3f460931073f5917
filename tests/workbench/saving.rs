use serde_json::json;
use worldkiln::stronghold::Edition;
use worldkiln::workbench::Store;

use crate::support::{Desk, bare_keep, castle_in, order, shown};

#[test]
fn a_client_that_is_behind_can_neither_save_nor_discard_nor_export() {
    let desk = Desk::with_keeps();
    let behind = json!({ "file": "a.aiv", "revision": desk.state("a.aiv").revision, "format": "aiv" });
    let revision = desk.build("a.aiv", "hovel", [5, 5]).revision;
    assert_eq!(desk.ask(json!({ "castle/revision": { "file": "a.aiv" } }))["revision"], revision);
    let mut requests =
        vec![json!({ "castle/save": [behind, {}] }), json!({ "castle/save": [behind, { "name": "c.aiv" }] })];
    requests.extend(["castle/discard", "castle/repair", "export", "picture"].map(|name| json!({ name: behind })));
    for request in requests {
        assert_eq!(desk.ask(request.clone())["error"]["code"], "stale", "{request}");
    }
    assert_eq!((desk.state("a.aiv").steps.len(), desk.stored("a.aiv").steps.len()), (2, 1));
}

#[test]
fn saving_leaves_undo_and_redo_as_they_were() {
    let desk = Desk::with_keeps();
    let original = desk.store.get("a.aiv").unwrap();
    // Mirrored, these tiles are in another order than the one in which an .aiv gives them back.
    desk.edit("a.aiv", json!({ "op": "place", "item": "moat", "shape": { "path": [[5, 5], [9, 9]] }, "after": 1 }));
    let items: Vec<_> = (5..10).map(|at| json!([2, [at, at]])).collect();
    desk.edit("a.aiv", json!({ "op": "turn", "selection": { "items": items }, "turn": "top-bottom" }));
    desk.build("a.aiv", "hovel", [20, 20]);
    desk.undo("a.aiv");
    desk.save("a.aiv", json!({}));
    let state = desk.state("a.aiv");
    assert!(state.can_redo && !state.unsaved);
    assert_ne!(shown(&desk.undo("a.aiv")).steps[1].placements[0], shown(&state).steps[1].placements[0]);
    assert!(!desk.undo("a.aiv").can_undo);
    desk.save("a.aiv", json!({}));
    assert_eq!(desk.store.get("a.aiv").unwrap(), original);
}

#[test]
fn a_save_that_changes_the_castle_shows_that_and_keeps_the_redo() {
    let desk = Desk::with_keeps();
    desk.build("a.aiv", "bedouin-stockade", [5, 5]);
    desk.build("a.aiv", "hovel", [25, 25]);
    desk.undo("a.aiv");
    assert_eq!(desk.save("a.aiv", json!({}))["error"]["code"], "would-lose");
    desk.save("a.aiv", json!({ "allow_loss": true }));
    assert_eq!(order(&shown(&desk.state("a.aiv"))), ["keep", "mercenary post"]);
    assert_eq!(order(&shown(&desk.redo("a.aiv"))), ["keep", "Bedouin stockade", "hovel"]);
}

#[test]
fn the_same_name_in_another_case_is_the_same_file() {
    let desk = Desk::with_keeps();
    desk.build("a.aiv", "hovel", [5, 5]);
    desk.build("b.aivjson", "well", [5, 5]);
    assert_eq!(desk.save("a.aiv", json!({ "name": "B.aivjson", "overwrite": true }))["error"]["code"], "refused");
    assert_eq!(desk.save("a.aiv", json!({ "name": "A.AIV", "overwrite": true }))["path"], "a.aiv");
    assert_eq!(order(&desk.stored("a.aiv")), ["keep", "hovel"]);
    assert_eq!(order(&shown(&desk.undo("a.aiv"))), ["keep"]);
}

#[test]
fn an_export_is_the_castle_on_screen_whatever_became_of_its_file() {
    let desk = Desk::with_keeps();
    desk.build("b.aivjson", "hovel", [5, 5]);
    desk.save("b.aivjson", json!({}));
    desk.store.insert("b.aivjson", bare_keep(Edition::Definitive));
    for format in ["aiv", "aivjson"] {
        let exported = desk.download(json!({ "export": { "file": "b.aivjson", "format": format } }));
        assert_eq!(order(&castle_in(&exported)), ["keep", "hovel"]);
    }
}

#[test]
fn a_restored_draft_still_knows_the_file_that_it_started_from() {
    let mut desk = Desk::with_keeps();
    let edited = shown(&desk.build("a.aiv", "bedouin-stockade", [5, 5]));
    desk.store.insert("a.aiv", b"someone else's work".to_vec());
    desk.restart();
    assert_eq!(shown(&desk.state("a.aiv")), edited);
    assert_eq!(desk.save("a.aiv", json!({ "allow_loss": true }))["error"]["code"], "changed-on-disk");
    assert!(!desk.undo("a.aiv").unsaved && desk.store.drafts().is_empty());
}

#[test]
fn a_draft_of_version_1_opens_and_one_of_a_later_version_is_left_alone() {
    let mut desk = Desk::with_keeps();
    let draft = |version: u32| {
        json!({
            "format": "worldkiln-draft", "version": version, "repaired": null, "markers": [], "pause_length": 70,
            "stored": "eyJwYXVzZURlbGF5QW1vdW50IjoxMDAsImZyYW1lcyI6W10sIm1pc2NJdGVtcyI6W119",
            "steps": [[true, [{ "item": "well", "tiles": [[3, 4]] }]]],
        })
    };
    desk.store.keep_draft("gone.aivjson", Some(draft(1).to_string().as_bytes())).unwrap();
    desk.store.keep_draft("a.aiv", Some(draft(2).to_string().as_bytes())).unwrap();
    desk.restart();
    assert_eq!(desk.listed(), [("a.aiv".into(), false), ("b.aivjson".into(), false), ("gone.aivjson".into(), true)]);
    let state = desk.state("gone.aivjson");
    assert_eq!((order(&shown(&state)), state.pause_length, desk.store.drafts().len()), (vec!["well".into()], 70, 2));
}

#[test]
fn a_picture_shows_what_the_castles_own_edition_cannot_hold() {
    let desk = Desk::with_keeps();
    desk.build("a.aiv", "bedouin-stockade", [5, 5]);
    let drawing = String::from_utf8(desk.download(json!({ "picture": { "file": "a.aiv", "svg": true } }))).unwrap();
    assert!(drawing.contains("stockade") && !drawing.contains("merc"));
}

#[test]
fn an_aivjson_keeps_its_authors_keys_and_indentation() {
    let text = "{\n\t\"author\": \"me\",\n\t\"pauseDelayAmount\": 100,\n\t\"frames\": [\n\t\t{\"itemType\": 61, \"tilePositionOfsets\": [5643], \"why\": 1}\n\t],\n\t\"miscItems\": []\n}\n";
    let desk = Desk::new([("a.aivjson", text.into())]);
    desk.edit("a.aivjson", json!({ "op": "set-pause-length", "turns": 250 }));
    assert_eq!(desk.save("a.aivjson", json!({}))["findings"], json!([]));
    assert_eq!(String::from_utf8(desk.store.get("a.aivjson").unwrap()).unwrap(), text.replace("100", "250"));
}
