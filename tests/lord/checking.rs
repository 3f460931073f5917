//! Each rule for lords, tripped by one change to a sound lord.

use serde_json::json;
use worldkiln::Severity::{self, Error, Note, Warning};
use worldkiln::stronghold::{Castle, Marker, MarkerKind, Tile};

use crate::support::*;

fn found(files: &Files) -> Vec<(&'static str, Severity)> {
    files.check().iter().map(|finding| (finding.code, finding.severity)).collect()
}

fn without(name: &str) -> impl FnOnce(&mut Castle) {
    move |castle| castle.steps.iter_mut().for_each(|step| step.placements.retain(|placed| placed.item.key() != name))
}

#[test]
fn the_sample_is_clean_in_both_editions() {
    assert_eq!((Files::ucp3().check(), Files::ucp3().ported().check()), (vec![], vec![]));
}

#[test]
fn each_field_trips_its_rule_in_both_editions() {
    for (fields, wanted) in [
        (json!({ "RecruitProbRaidStrong": 1 }), &[("recruit-odds", Warning)][..]),
        (json!({ "LowestPopularity": 9001 }), &[("popularity-order", Warning)]),
        (json!({ "LowestPopularity": 9000 }), &[]),
        (json!({ "SellResource09": "Spears" }), &[("sells-own-weapons", Warning)]),
        (json!({ "SellResource09": "Pikes" }), &[]),
        (json!({ "AttUnitMain2": "Monk" }), &[("no-recruiting-building", Warning)]),
        (json!({ "AttMaxLaddermen": 1 }), &[("no-recruiting-building", Warning)]),
        (json!({ "AttUnitEngage": "Knight", "AttUnitEngageMax": 1 }), &[("no-recruiting-building", Warning)]),
        (json!({ "AttUnitEngage": "Knight", "RaidUnit1": "Slave" }), &[]),
        (json!({ "SortieUnitMelee": "Tunneler", "SortieUnitMeleeMin": 1 }), &[("no-recruiting-building", Note)]),
        (json!({ "TradeAmountEquipment": 0, "FletcherSetting": "Crossbows" }), &[("no-weapon-source", Warning)]),
        (json!({ "TradeAmountEquipment": 0, "FletcherSetting": "Both" }), &[]),
        (json!({ "DefDiggingUnitMax": 0 }), &[("no-moat-digger", Warning)]),
        (json!({ "DefDiggingUnit": "Slave" }), &[("no-moat-digger", Warning)]),
        (json!({ "DefUnit3": "Maceman" }), &[("defender-without-marker", Note)]),
    ] {
        let files = Files::ucp3().with_fields(fields.clone());
        assert_eq!((&found(&files)[..], &found(&files.ported())[..]), (wanted, wanted), "{fields}");
    }
}

#[test]
fn each_missing_building_trips_its_rule() {
    assert_eq!(
        found(&Files::ucp3().with_castle(without("armoury"))),
        [("no-recruiting-building", Warning), ("no-moat-digger", Warning)]
    );
    let hopless = Files::ucp3().with_castle(without("hops-farm"));
    assert_eq!(found(&hopless.clone().with_fields(json!({ "Farm3": "None" }))), [("no-raw-goods", Warning)]);
    assert_eq!(found(&hopless.with_fields(json!({ "Farm3": "None", "MinimumHop": 5 }))), []);
    let mangonel = Marker { kind: MarkerKind::from_id(2), tile: Tile::new(28, 26) };
    assert_eq!(found(&Files::ucp3().with_castle(|castle| castle.markers.push(mangonel))), [("no-engineers", Warning)]);
}

#[test]
fn a_castles_own_findings_name_it_and_count_the_workers_outside() {
    let findings = Files::ucp3().with_castle(without("hovel")).check();
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!((finding.code, finding.detail("file")), ("too-few-hovels", Some(&"Potter/aiv/potter1.aiv".into())));
    // The keep's 10 peasants are enough for one farm and one woodcutter.
    assert_eq!(finding.detail("outside_workers"), Some(&2.into()));
    assert_eq!(found(&Files::ucp3().with("Potter/aiv/potter1.aiv", "junk")), [("unrecognised", Error)]);
}

#[test]
fn values_must_be_there_and_of_their_kind() {
    for fields in [
        json!({ "TaxesMin": 12 }),
        json!({ "DefTotal": -1 }),
        json!({ "MaxWood": 1.5 }),
        json!({ "MaxWood": 3e9 }),
        json!({ "Farm1": "Wood" }),
        json!({ "DefUnit1": 78 }),
        json!({ "FletcherSetting": "None" }),
        json!({ "MaxWood": null }),
    ] {
        assert_eq!(found(&Files::ucp3().with_fields(fields.clone())), [("bad-value", Error)], "{fields}");
    }
    assert_eq!(
        found(&Files::ucp3().with_fields(json!({ "HarassingSiegeEnginesMax": 11 }))),
        [("raid-engines-capped", Note)]
    );
    let slip = Files::ucp3().edited("Potter/character.json", |file| {
        let aic = file["aic"].as_object_mut().unwrap();
        aic.remove("MaxFarms").and_then(|value| aic.insert("MaxFarm".to_owned(), value));
    });
    assert_eq!(found(&slip), [("missing-field", Error), ("unknown-field", Note)]);
    assert_eq!(slip.check()[1].fix.as_deref(), Some("is MaxFarm meant to be MaxFarms?"));
}

#[test]
fn a_lordjson_needs_every_key_and_whole_lists() {
    let edited = |key: &str, value| {
        found(&Files::ucp3().ported().edited("Potter/Potter.lordjson", |file| file["lord"][key] = value))
    };
    assert_eq!(edited("farm_types", json!([30, 31, 32])), [("bad-value", Error)]);
    assert_eq!(edited("bodyguard_type", json!(78)), []);
    assert_eq!(edited("bodyguard_type", json!(86)), [("bad-value", Error)]);
    assert_eq!(edited("siege_wall_troops", json!([[0; 12], [83; 12]].concat())), [("no-recruiting-building", Warning)]);
    let short = Files::ucp3()
        .ported()
        .edited("Potter/Potter.lordjson", |file| drop(file["lord"].as_object_mut().unwrap().remove("max_farms")));
    assert_eq!(found(&short), [("missing-field", Error)]);
}
