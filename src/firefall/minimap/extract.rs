//! Taking tiles apart into files.

use std::collections::HashMap;

use super::check::{about_tile, recoded};
use super::codes;
use super::network::roads_left_out;
use super::quadtree;
use super::{FirstRow, Layer, Options, TextureOverride, WorldMap, Zone};
use crate::{ErrorKind, Finding, Format, Remedy, Result, Severity};

/// The files that one tile comes apart into.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Extracted {
    /// Relative names with `/` between their parts, and bytes.
    pub files: Vec<(String, Vec<u8>)>,
    /// How the textures were read, and what could not be extracted.
    pub findings: Vec<Finding>,
}

impl WorldMap {
    /// Each layer as `FOLDER/layer-ID.bin`, the textures as `FOLDER/diffuse.png` and `FOLDER/normal.png`, and the roads
    /// as `FOLDER/roads.obj`. The pictures are opaque, with normals decoded and rows in their stored order.
    pub fn extract(&self, folder: &str, options: &Options) -> Result<Extracted> {
        let payload = self.payload()?;
        let mut extracted = Extracted::default();
        let mut seen = HashMap::new();
        for (id, data) in payload.layers() {
            let name = match seen.entry(id).and_modify(|times| *times += 1).or_insert(1) {
                1 => format!("{folder}/layer-{id}.bin"),
                times => format!("{folder}/layer-{id}-{times}.bin"),
            };
            extracted.files.push((name, data.to_vec()));
        }
        for layer in Layer::ALL {
            match payload.picture(layer, &options.texture, options.texture.flip) {
                Ok((image, reading)) => {
                    extracted.files.push((format!("{folder}/{layer}.png"), image.to_png()?));
                    let note = codes::TEXTURE_READING.finding(format!("read {layer} textures as {reading}"));
                    extracted.findings.push(note.with("reading", reading.to_string()));
                }
                Err(error) if error.kind() == ErrorKind::Refused => {}
                Err(error) => extracted.findings.push(about_tile(folder, recoded(codes::UNREADABLE_TEXTURE, &error))),
            }
        }
        match payload.roads() {
            Ok(Some(roads)) => extracted.files.push((format!("{folder}/roads.obj"), roads.to_obj().into_bytes())),
            Ok(None) => {}
            Err(error) => extracted.findings.push(roads_left_out(folder, &error)),
        }
        Ok(extracted)
    }
}

impl Zone<'_> {
    /// Which way up the pictures of [`Self::extract`] are, since they keep the stored order of rows.
    pub fn extracted_rows(&self, options: &Options) -> Finding {
        let overrides = TextureOverride { flip: false, ..options.texture };
        let seams = self.seams(&overrides);
        let (note, flip) = (seams.note(&overrides), Remedy::option("texture_flip"));
        match (seams.first_row(&overrides), options.texture.flip) {
            (FirstRow::South, false) => {
                note.with_fix("so south is up in the pictures").with_remedy(flip, "turns them north up")
            }
            (FirstRow::North, true) => note.with_fix("turned over, as asked, the pictures have south up"),
            _ => note,
        }
    }

    /// The tile at `index` as a file, and what [`WorldMap::extract`] gives in a folder of that file's stem.
    ///
    /// A missing or damaged tile gives a finding. A name that is unsafe or taken is replaced by one made from the entry.
    pub fn extract(&self, index: usize, options: &Options) -> Result<Extracted> {
        let tile = self.tile(index)?;
        let mut extracted = Extracted::default();
        let mut report = |finding| extracted.findings.push(about_tile(&tile.name, finding));
        if !self.has_own_file(index) {
            report(match tile.location {
                None => codes::MISSING_TILE.finding("the tile is missing"),
                Some(_) => codes::DUPLICATE_TILE
                    .finding("the tile is listed twice, and written once")
                    .with_severity(Severity::Warning),
            });
            return Ok(extracted);
        }
        let is_usable = |(stem, format): (&str, Format)| format == Format::WorldMap && quadtree::is_plain_name(stem);
        let name = if Format::split_name(&tile.name).is_some_and(is_usable) && self.namesakes[index].is_none() {
            tile.name.clone()
        } else {
            let name =
                quadtree::name_for(tile.face, tile.zoom, tile.entry_id).replace("_opt", &format!("_entry{index}_opt"));
            report(
                codes::TILE_RENAMED
                    .finding(format!("the name is unsafe, taken or not a tile's, so it is written as {name}")),
            );
            name
        };
        let stem = Format::split_name(&name).map_or("", |(stem, _)| stem).to_owned();
        let parts = self.bytes(index).and_then(|bytes| {
            extracted.files.push((name, bytes.clone()));
            WorldMap::from_vec(bytes)?.extract(&stem, options)
        });
        match parts {
            Ok(parts) => {
                extracted.files.extend(parts.files);
                extracted.findings.extend(parts.findings);
            }
            Err(error) => extracted.findings.push(about_tile(&tile.name, recoded(codes::DAMAGED_TILE, &error))),
        }
        Ok(extracted)
    }
}
