//! Each format's own model, as descriptions and numbers.

use serde_json::{Value, json};
use worldkiln::firefall::vtex::TextureSet;
use worldkiln::stronghold::map::MapFile;
use worldkiln::stronghold::{CastleFile, Tile};
use worldkiln::titanfall::stbsp::{BINS, StbspFile};
use worldkiln::{Context, Error, Options, Result};

use crate::document::Document;
use crate::exchange::{Numbers, numbered, refused, to_json};
use crate::picture::Pixels;

fn is_not(document: &Document, wanted: &str) -> Error {
    refused(format!("this is {}, not {wanted}", document.document.format()))
}

pub fn castle_file(document: &Document) -> Result<&CastleFile> {
    let worldkiln::Document::Castle(file) = &document.document else { return Err(is_not(document, "a castle")) };
    Ok(file)
}

pub fn map(document: &Document) -> Result<&MapFile> {
    let worldkiln::Document::Map(file) = &document.document else { return Err(is_not(document, "a map")) };
    Ok(file)
}

pub fn streaming(document: &Document) -> Result<&StbspFile> {
    let worldkiln::Document::Stbsp(file) = &document.document else { return Err(is_not(document, "streaming data")) };
    Ok(file)
}

/// The set is opened once, with the options of the first call.
pub fn textures<'a>(document: &'a Document, context: &Context<'_>, options: &Options) -> Result<&'a TextureSet> {
    let worldkiln::Document::VtexIndex(index) = &document.document else {
        return Err(is_not(document, "a virtual texture"));
    };
    document.textures.get_or_init(|| index.open(context, &options.vtex)).as_ref().map_err(Error::clone)
}

pub fn describe(document: &Document, kind: &str, context: &Context<'_>, options: &Options) -> Result<Value> {
    Ok(match kind {
        "map" => {
            let (terrain, layers) = (map(document)?.terrain()?, Vec::from_iter(MapFile::layer_names()));
            json!({ "edition": terrain.edition(), "size": terrain.size(), "starts": terrain.starts(), "layers": layers })
        }
        "textures" => {
            let set = textures(document, context, options)?;
            let mut assets: Vec<_> = set.images().iter().flat_map(|image| image.assets).flatten().collect();
            assets.sort_unstable();
            assets.dedup();
            json!({ "levels": set.levels(), "assets": assets })
        }
        _ => {
            let file = streaming(document)?;
            let names: Vec<_> = file.materials().into_iter().map(|material| material.name).collect();
            let (cell_size, bounds) = (file.cell_size(), file.bounds_of(file.grid()));
            json!({ "materials": names, "bins": BINS, "cell_size": cell_size, "bounds": bounds, "notes": file.assumptions() })
        }
    })
}

pub fn layer(document: &Document, name: &str) -> Result<(usize, Numbers)> {
    let layer = map(document)?.layer(name)?;
    Ok((layer.side, Numbers(layer.values.iter().flat_map(|value| value.to_le_bytes()).collect())))
}

pub fn ground(document: &Document) -> Result<(usize, Numbers, String)> {
    let terrain = map(document)?.terrain()?;
    let side = terrain.side();
    let tiles = (0..side).flat_map(|y| (0..side).map(move |x| Tile::new(x, y)));
    let (numbers, names) = numbered(tiles.map(|tile| terrain.ground(tile)));
    Ok((side as usize, numbers, to_json(&names)))
}

pub fn saved_plans(document: &Document) -> Result<Value> {
    let plans = map(document)?.saved_plans()?.into_iter();
    Ok(plans.map(|plan| json!({ "player": plan.player, "castle": plan.castle, "findings": plan.findings })).collect())
}

/// Records of 15 bytes: the cell's x and y, the material, the bin and the coverage.
pub fn entries(document: &Document) -> Result<Numbers> {
    let file = streaming(document)?;
    if file.columns().any(|column| !column.is_readable()) {
        return Err(
            refused("some columns are damaged, so the entries are not all there").with_hint("`check` names them")
        );
    }
    let mut records = Vec::new();
    for cell in file.cells() {
        for entry in cell.entries() {
            records.extend(cell.position().map(i32::to_le_bytes).as_flattened());
            records.extend(entry.material.to_le_bytes());
            records.push(entry.bin);
            records.extend(entry.coverage.to_le_bytes());
        }
    }
    Ok(Numbers(records))
}

pub fn heat(document: &Document, options: &Options) -> Result<Pixels> {
    let map = streaming(document)?.heat_map(&options.stbsp)?;
    let values = map.values().flat_map(|value| value.unwrap_or(f32::NAN).to_le_bytes());
    Ok((map.image().height(), map.image().width(), Numbers(values.collect())))
}
