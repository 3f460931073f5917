//! Castles made for a test, and the changes that turn them into faulty files.

use serde_json::Value;
use worldkiln::report::Change;
use worldkiln::stronghold::{
    Castle, CastleFile, Costs, Edition, Item, Loss, Marker, MarkerKind, Placement, Step, Tile,
};
use worldkiln::{Context, Document, Finding, Format, Options, Result};

pub fn item(name: &str) -> Item {
    name.parse().unwrap()
}

pub fn step(name: &str, tiles: &[[i32; 2]]) -> Step {
    Step::new(item(name), tiles.iter().map(|&tile| tile.into()))
}

/// The usual keep, then these steps.
pub fn castle(steps: impl IntoIterator<Item = Step>) -> Castle {
    let mut castle = Castle::with_keep();
    castle.steps.extend(steps);
    castle
}

/// Tiles above and below the keep and its yard, row by row.
pub fn free_tiles() -> impl Iterator<Item = Tile> {
    (1..40).chain(60..99).flat_map(|y| (1..99).map(move |x| Tile::new(x, y)))
}

pub fn one_a_step(name: &str, number: usize) -> Castle {
    castle(free_tiles().take(number).map(|tile| Step::new(item(name), [tile])))
}

pub fn with_markers(row: i32, number: usize) -> Castle {
    let mut castle = Castle::with_keep();
    castle.markers.extend(free_tiles().take(number).map(|tile| Marker { kind: MarkerKind::from_id(row), tile }));
    castle
}

pub fn sample() -> Vec<u8> {
    static BYTES: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
        Document::samples().unwrap().into_iter().find(|(name, _)| name == "castle/kilnhold.aiv").unwrap().1
    });
    BYTES.clone()
}

pub fn aiv(castle: &Castle) -> Vec<u8> {
    castle.to_file(Edition::Classic, Loss::Refuse).unwrap().bytes
}

pub fn aivjson(castle: &Castle) -> Vec<u8> {
    castle.to_file(Edition::Definitive, Loss::Refuse).unwrap().bytes
}

/// An `.aiv` with the tiles of one step moved to step 0.
pub fn into_step_0(bytes: &[u8], step: u32) -> Vec<u8> {
    edited(bytes, |file| {
        let tiles =
            section(file, 2008)["rows"].as_array_mut().unwrap().iter_mut().flat_map(|row| row.as_array_mut().unwrap());
        tiles.filter(|tile| **tile == step).for_each(|tile| *tile = 0.into());
    })
}

/// The items that findings say they drop, each with its step.
pub fn dropped(findings: &[Finding]) -> Vec<(usize, Placement)> {
    dropped_in(&serde_json::to_value(findings).unwrap())
}

/// The same for findings or changes as JSON.
pub fn dropped_in(findings: &Value) -> Vec<(usize, Placement)> {
    let records = findings.as_array().unwrap().iter().filter_map(|finding| finding["dropped"].as_array()).flatten();
    let placed = |record: &Value| {
        let [step, x, y] = ["step", "x", "y"].map(|key| record[key].as_i64());
        Some((step? as usize, item(record["item"].as_str()?).at(Tile::new(x? as i32, y? as i32))))
    };
    records.filter_map(placed).collect()
}

pub fn read(bytes: &[u8]) -> Castle {
    CastleFile::read(bytes).unwrap().castle().unwrap()
}

pub fn convert(bytes: &[u8], format: Format) -> Result<Vec<u8>> {
    let options = Options::default();
    Ok(Document::read(bytes, &options)?.convert(format, "castle", &options)?.bytes)
}

pub fn check(bytes: &[u8]) -> Vec<Finding> {
    CastleFile::read(bytes).unwrap().check(&Context::default(), &Default::default()).unwrap()
}

pub fn check_classic(castle: &Castle) -> Vec<Finding> {
    castle.check(Edition::Classic, &Costs::default())
}

pub fn codes(findings: &[Finding]) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.code).collect()
}

pub fn change_codes(changes: &[Change]) -> Vec<&'static str> {
    changes.iter().map(|change| change.code).collect()
}

/// An `.aiv` after a change to its JSON document.
pub fn edited(bytes: &[u8], edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut document = serde_json::from_slice(&convert(bytes, Format::Json).unwrap()).unwrap();
    edit(&mut document);
    convert(document.to_string().as_bytes(), Format::Aiv).unwrap()
}

pub fn section(document: &mut Value, id: u32) -> &mut Value {
    document["sections"].as_array_mut().unwrap().iter_mut().find(|section| section["id"] == id).unwrap()
}

pub fn section_data(bytes: &[u8], id: u32) -> Vec<u8> {
    let file = worldkiln::stronghold::AivFile::read(bytes).unwrap();
    file.sections().iter().find(|section| section.id() == id).unwrap().data().to_vec()
}

/// Where a section of an `.aiv` starts, read from the directory as the format's notes give it.
pub fn section_offset(bytes: &[u8], id: u32) -> usize {
    let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
    let slot = (0..100).find(|slot| word(32 + 800 + 4 * slot) == id).unwrap();
    2036 + word(32 + 1600 + 4 * slot) as usize
}
