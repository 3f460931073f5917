//! The items and markers of an editor's palette.

use serde_json::{Value, json};

use super::reply::Reply;
use crate::stronghold::{Costs, Edition, GRID, Item, MARKERS_PER_KIND, MarkerKind};

/// What players and other editors call an item or a marker, beside the start of its name here.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("high wall", "stone wall"),
    ("high crenel", "crenellated wall, crenulated wall, battlement"),
    ("low crenel", "crenellated wall, crenulated wall, battlement"),
    ("stairs", "steps, staircase"),
    ("tower 1", "lookout tower"),
    ("tower 2", "perimeter turret"),
    ("tower 3", "defence turret, defense turret"),
    ("tower 4", "square tower"),
    ("tower 5", "round tower"),
    ("small gate", "small stone gatehouse"),
    ("large gate", "large stone gatehouse, big gatehouse"),
    ("dog cage", "caged war dogs"),
    ("killing pit", "spike trap"),
    ("armoury", "armory"),
    ("armourer", "armorer"),
    ("poleturner", "pikes, spears"),
    ("fletcher", "bows, crossbows"),
    ("blacksmith", "swords, maces"),
    ("tanner", "leather"),
    ("tunnelers' guild", "tunnellers guild"),
    ("market", "marketplace, trading post"),
    ("apple farm", "apple orchard"),
    ("dairy farm", "cheese, cows"),
    ("hunter", "hunter's post"),
    ("mill", "windmill"),
    ("bakery", "baker"),
    ("inn", "tavern"),
    ("hovel", "house"),
    ("apothecary", "healer"),
    ("cesspit", "cess pit"),
    ("rack", "stretching rack"),
    ("Arabian archer", "Arabian bowman"),
    ("fire thrower", "grenadier"),
];

pub(super) fn catalogue(costs: &Costs) -> Reply {
    Reply::json(&json!({
        "side": GRID,
        "markers_per_kind": MARKERS_PER_KIND,
        "items": Item::all().map(|item| describe_item(costs, item)).collect::<Value>(),
        "markers": MarkerKind::all().map(describe_marker).collect::<Value>(),
    }))
}

pub(super) fn describe_item(costs: &Costs, item: Item) -> Value {
    json!({
        "id": item,
        "name": item.to_string(),
        "other_names": other_names(&item.to_string()),
        "label": item.label(),
        "kind": item.kind(),
        "group": item.kind().name(),
        "side": item.side(),
        "yards": item.yards(),
        "colour": item.colour().to_string(),
        "is_painted": item.is_painted(),
        "takes_ground": item.takes_ground(),
        "passage": item.passage().map(|[right, _]| if right == 0 { "up-down" } else { "left-right" }),
        "only_in": only_in(|edition| item.is_in(edition)),
        "cost": costs.of(item),
    })
}

pub(super) fn describe_marker(kind: MarkerKind) -> Value {
    json!({
        "id": kind,
        "name": kind.to_string(),
        "other_names": other_names(&kind.to_string()),
        "label": kind.label(),
        "only_in": only_in(|edition| kind.is_in(edition)),
    })
}

fn other_names(name: &str) -> Vec<&'static str> {
    OTHER_NAMES.iter().filter(|(start, _)| name.starts_with(start)).flat_map(|(_, names)| names.split(", ")).collect()
}

fn only_in(is_in: impl Fn(Edition) -> bool) -> Option<Edition> {
    let editions = [Edition::Classic, Edition::Definitive];
    editions.into_iter().find(|&edition| is_in(edition)).filter(|_| !editions.into_iter().all(&is_in))
}
