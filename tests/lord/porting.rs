//! From a classic lord to the Definitive Edition's folder.

use serde_json::{Value, json};
use worldkiln::picture::Image;

use crate::support::*;

fn first(list: &Value, number: usize) -> Value {
    list.as_array().unwrap()[..number].into()
}

#[test]
fn a_ucp3_lord_becomes_117_keys_its_castles_and_a_doubled_portrait() {
    let files = Files::ucp3().with_fields(json!({ "PoleturnerSetting": "Both", "OuterPatrolGroupsMove": "true", "HarassingSiegeEngine2": "FireBallista" }));
    let ported = files.port();
    assert_eq!(
        ported.files.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        ["Potter.lordjson", "potter1.aivjson", "avatar.png"]
    );
    let lord = lordjson(&ported);
    assert_eq!(lord.as_object().unwrap().len(), 117);
    let keys = [
        "opponent_type",
        "lord_hps_percent",
        "lord_power_display_level",
        "poleturners_make",
        "defense_patrol_style",
        "trade_pitch_at",
    ];
    assert_eq!(keys.map(|key| lord[key].clone()), [1, 120, 6, -999, 1, 24]);
    assert_eq!(
        (first(&lord["harrasment_machines"], 2), &lord["chance_of_seiging"]),
        (json!([0, 358]), &json!([50, 0, 80]))
    );
    // The classic game's second table is called "crusader", and the Definitive Edition's "deathmatch".
    assert_eq!(
        (first(&lord["starting_troops_deathmatch"], 3), first(&lord["starting_troops_crusader"], 3)),
        (json!([30, 0, 30]), json!([8, 0, 6]))
    );

    let [portrait, avatar] =
        [&files.0["Potter/portrait.png"], &ported.files[2].1].map(|bytes| Image::from_png(bytes).unwrap());
    let pixel = |image: &Image, x: usize, y: usize| image.rgba()[4 * (y * image.width() as usize + x)..][..4].to_vec();
    assert!((0..144 * 144).all(|at| pixel(&avatar, at % 144, at / 144) == pixel(&portrait, at % 144 / 2, at / 288)));
}

#[test]
fn older_names_are_read_and_the_present_one_wins() {
    let older = Files::ucp3().edited("Potter/character.json", |file| {
        let aic = file["aic"].as_object_mut().unwrap();
        aic.retain(|name, _| !["AttUnitVanguard", "MaxWood"].contains(&&**name));
        aic.extend(
            [("AttUnit2", json!("Monk")), ("Unknown043", json!(77)), ("Unknown000", json!(13))]
                .map(|(name, value)| (name.to_owned(), value)),
        );
    });
    let lord = lordjson(&older.port());
    assert_eq!(["siege_herring_troop", "trade_wood_at", "flag_type"].map(|key| lord[key].clone()), [37, 77, 11]);
}

#[test]
fn a_ucp2_lord_takes_from_its_slot_what_its_troop_file_lacks() {
    let troops = json!({ "5": { "Lord": { "DotColour": "Yellow", "DotCount": 2 }, "normal": { "Units": ["Monk", "Slave", "Monk"], "Counts": [1, 2, 3] } } });
    let ported = Files::ucp2(&[("saladin", "")]).with("resources/troops/Mine.json", troops).port();
    let lord = lordjson(&ported);
    assert_eq!(
        ["opponent_type", "lord_gfx_type", "lord_hps_percent", "lord_power_display_level"].map(|key| lord[key].clone()),
        [5, 1, 180, 3]
    );
    assert_eq!(
        ["normal", "deathmatch", "crusader"]
            .map(|table| lord[format!("starting_troops_{table}")].as_array().unwrap()[9..12].to_vec()),
        [[4, 0, 2], [0, 50, 0], [0, 8, 0]]
    );
    assert!(
        ported
            .findings
            .iter()
            .any(|finding| finding.code == "default-value" && finding.message.contains("lord_hps_percent 180"))
    );
}

#[test]
fn each_value_without_a_counterpart_is_named() {
    let files = Files::ucp3().with_fields(json!({ "Unknown142": 3, "Unknown011": 20, "RunningUnits_Slaves": 1 }));
    let ported =
        files.edited("Potter/character.json", |file| file["startTroops"]["normal"]["Tunneler"] = 2.into()).port();
    let wanted = ["Unknown142 (3)", "RunningUnits_Slaves", "2 Tunneler among the normal starting troops"];
    assert_eq!(
        (ported.findings[0].code, ported.findings[0].detail("dropped")),
        ("no-counterpart", Some(&wanted.into()))
    );
    assert_eq!(ported.files.len(), 3);
}

#[test]
fn a_lord_is_ported_whole_or_not_at_all() {
    let crowded = Files::ucp3().with_castle(|castle| {
        let market = castle.steps[2].placements.remove(0);
        castle.steps[1].placements.push(market);
    });
    for (files, code) in [(crowded, "would-lose"), (Files::ucp3().with_fields(json!({ "TaxesMax": 99 })), "bad-value")]
    {
        let ported = files.port();
        assert_eq!((ported.has_failed(), ported.files.len(), codes(&ported.findings)), (true, 0, vec![code]));
    }
    let faceless = Files::ucp3().with("Potter/portrait.png", "junk").port();
    assert_eq!((faceless.files.len(), faceless.findings[0].code), (2, "bad-portrait"));
}

#[test]
fn folder_names_are_safe_and_unique() {
    let names = ["../../x", "con", "A: b?", "Same.", "same", " . "];
    let lords: Vec<_> = ["Rat", "Snake", "Pig", "Wolf", "Emir", "Abbot"].into_iter().zip(names).collect();
    let pack = Files::ucp2(&lords).pack();
    let folders: Vec<&str> = pack.lords().iter().map(|lord| lord.folder_name()).collect();
    assert_eq!(folders, ["_.._x", "_con", "A_ b_", "Same", "same (2)", "unnamed"]);
}
