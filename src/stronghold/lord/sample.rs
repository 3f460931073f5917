//! The demo's pack: two made-up lords for UCP3, who live in the demo's castle.

use serde_json::{Map, Value, json};

use super::fields::FIELDS;
use super::kinds::Kind;
use crate::Result;
use crate::picture::{Colour, Picture, Rect, Style};
use crate::stronghold::{Edition, Loss, Transform};

/// What is not 0, or the first name of its kind.
const VALUES: &str = "WallDecoration=11 CriticalPopularity=5000 LowestPopularity=7000 HighestPopularity=9000 TaxesMin=2 \
    TaxesMax=8 Farm1=WheatFarm Farm2=AppleFarm Farm3=HopFarm PopulationPerFarm=8 PopulationPerWoodcutter=9 \
    PopulationPerQuarry=20 MaxQuarries=1 MaxWoodcutters=4 MaxFarms=5 BuildInterval=2 ResourceRebuildDelay=12 MaxFood=120 \
    TradeAmountFood=8 TradeAmountEquipment=4 MaxWood=60 MaxStone=60 MaxResourceOther=24 MaxEquipment=16 MaxBeer=16 \
    RecruitGoldThreshold=150 RecruitProbDefDefault=50 RecruitProbDefWeak=100 RecruitProbDefStrong=20 \
    RecruitProbAttackDefault=50 RecruitProbAttackStrong=80 DefDiggingUnitMax=6 DefDiggingUnit=Spearman RecruitInterval=2 \
    RecruitIntervalWeak=2 RecruitIntervalStrong=2 DefTotal=40 DefWalls=30 DefUnit1=EuropArcher DefUnit2=Spearman \
    AttForceBase=24 AttForceRandom=12 AttForceRallyPercentage=60 AttUnitMain1=Spearman AttMaxDefault=100 \
    AttMainGroupsCount=2 TargetChoice=Closest";

fn personality(more: &str) -> Map<String, Value> {
    let plain = |kind: Kind| kind.names().first().map_or(0.into(), |&(name, _)| name.into());
    let mut values: Map<String, Value> =
        FIELDS.iter().map(|field| (field.name.to_owned(), plain(field.kind))).collect();
    for (name, value) in VALUES.split(' ').chain(more.split(' ')).filter_map(|pair| pair.split_once('=')) {
        values.insert(name.to_owned(), value.parse::<i32>().map_or(value.into(), Value::from));
    }
    values
}

/// A shield.
fn portrait(colour: Colour) -> Result<Vec<u8>> {
    let mut picture = Picture::new(72, 72, Colour::PAPER);
    let shield = vec![[14.0, 10.0], [58.0, 10.0], [58.0, 42.0], [36.0, 64.0], [14.0, 42.0]];
    picture.paths(vec![shield], Style::fill(colour).outlined(Colour::INK, 2.0));
    picture.rect(Rect::new(15.0, 26.0, 42.0, 8.0), Style::fill(Colour::WHITE));
    picture.to_png()
}

/// The Potter is sound. The Stoker has the faults that packs often have, none of which stops a port.
pub(crate) fn sample() -> Result<Vec<(String, Vec<u8>)>> {
    let mut castle = crate::stronghold::sample::castle()?;
    castle.markers.retain(|marker| !marker.kind.is_siege_engine());
    let stoker = "DefUnit3=Slinger RecruitProbDefWeak=90 AIOxTethers_Logic=1";
    let mut files = Vec::new();
    for (index, (name, more, castles)) in [("Potter", "", 2), ("Stoker", stoker, 1)].into_iter().enumerate() {
        let mut add = |file: &str, bytes: Vec<u8>| files.push((format!("resources/ai/{name}/{file}"), bytes));
        let mut mapping = Map::new();
        for number in 1..=castles {
            let file = format!("{}{number}.aiv", name.to_lowercase());
            castle.transform(&[Transform::Shift(1, 0)], Loss::Refuse)?;
            add(&format!("aiv/{file}"), castle.to_file(Edition::Classic, Loss::Refuse)?.bytes);
            mapping.insert(format!("castle_{number}"), file.into());
        }
        let switched = json!({ "aic": true, "aiv": true, "lord": true, "startTroops": true, "portrait": true });
        let troops = json!({ "EuropArcher": 8, "Spearman": 6 });
        let character = json!({
            "lord": { "Type": "Europ", "StrengthMultiplier": 1.2, "DotColour": "Blue", "DotCount": 1 },
            "startTroops": { "normal": troops, "crusader": { "EuropArcher": 30, "Spearman": 30 }, "deathmatch": troops },
            "aic": personality(more),
        });
        let meta = json!({ "name": name, "version": "1.0.0", "defaultLang": "en", "supportedLang": ["en"], "switched": switched });
        for (file, value) in [("meta.json", meta), ("character.json", character), ("aiv/mapping.json", mapping.into())]
        {
            add(file, format!("{value:#}\n").into_bytes());
        }
        add("portrait.png", portrait(Colour::category(3 * index))?);
    }
    Ok(files)
}
