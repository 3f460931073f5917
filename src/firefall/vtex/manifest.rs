//! The list of pictures that a set is packed from, and where each goes.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Deserialize;

use super::grid::{GRID_SIDE, LAYERS, Layout, Region, RowOrder, cells, check_border};
use super::limits::PICTURE_BYTES;
use super::stored::TileMode;
use crate::firefall::AssetId;
use crate::picture::{Image, PIXELS};
use crate::{Error, ErrorKind, Folder, Result, Source, json, text};

/// What to pack: a layout, and images of one to three PNG files each.
///
/// ```json
/// {"border": 4, "images": [{"layers": [{"asset": 113473, "file": "brick.png"}]}]}
/// ```
#[derive(Debug, Clone)]
pub struct Manifest {
    pub(super) layout: Layout,
    pub(super) mode: TileMode,
    images: Vec<ImageEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a manifest like {\"images\": [...]}")]
struct Body {
    #[serde(default)]
    order: RowOrder,
    border: Option<u32>,
    mode: Option<u8>,
    images: Vec<ImageEntry>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an image like {\"layers\": [...]}")]
struct ImageEntry {
    x: Option<u32>,
    y: Option<u32>,
    layers: Vec<Option<LayerEntry>>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a layer like {\"asset\": 113473, \"file\": \"brick.png\"}")]
struct LayerEntry {
    #[serde(deserialize_with = "number_or_path")]
    asset: AssetId,
    file: String,
}

fn number_or_path<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<AssetId, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    text.parse().map_err(|error: Error| serde::de::Error::custom(error.message()))
}

/// An image whose size and place are settled.
pub(super) struct Planned<'a> {
    entry: &'a ImageEntry,
    pub(super) number: usize,
    /// In pixels.
    pub(super) size: [u32; 2],
    pub(super) region: Region,
}

impl Planned<'_> {
    pub(super) fn hashes(&self) -> [u32; LAYERS] {
        std::array::from_fn(|layer| self.layer(layer).map_or(0, |entry| entry.asset.path_hash()))
    }

    fn layer(&self, layer: usize) -> Option<&LayerEntry> {
        self.entry.layers.get(layer)?.as_ref()
    }

    pub(super) fn load(&self, layer: usize, folder: &dyn Folder) -> Result<Option<Image>> {
        let load = |entry: &LayerEntry| {
            Image::from_png(&entry.open(folder)?.read_all(PICTURE_BYTES)?).map_err(|error| error.within(&entry.file))
        };
        self.layer(layer).map(load).transpose().map_err(|error| in_image(error, self.number))
    }
}

impl LayerEntry {
    fn open(&self, folder: &dyn Folder) -> Result<Arc<dyn Source>> {
        folder.open(self.file.replace('\\', "/").trim_start_matches("./"))?.ok_or_else(|| {
            Error::new(ErrorKind::Io, format!("there is no picture {}", self.file))
                .with_hint("name it from the manifest's folder; it must lie in that folder or below")
        })
    }

    /// The size in the PNG's header.
    fn size(&self, folder: &dyn Folder) -> Result<[u32; 2]> {
        const HEADER_LEN: u64 = 33;
        let file = self.open(folder)?;
        let mut decoder =
            png::Decoder::new(std::io::Cursor::new(file.read_range(0, file.size().min(HEADER_LEN) as usize)?));
        let header = decoder
            .read_header_info()
            .map_err(|_| Error::malformed(format!("{} is not a PNG file", self.file)).with_hint("save it as PNG"))?;
        PIXELS.check(u64::from(header.width) * u64::from(header.height))?;
        Ok([header.width, header.height])
    }
}

fn in_image(error: Error, number: usize) -> Error {
    error.within(format_args!("images[{number}]"))
}

impl Manifest {
    /// Reads a manifest, in whatever encoding it was saved.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let body: Body = json::parse(&text::decode(bytes)?)?;
        let border =
            check_border(body.border.unwrap_or(Layout::USUAL.border)).map_err(|error| error.within("border"))?;
        let known_mode = |number| {
            TileMode::from_number(number).ok_or_else(|| {
                Error::refused(format!("tiles cannot be written in mode {number}: the modes are 1, 13, 15 and 16"))
            })
        };
        let mode = body.mode.map(known_mode).transpose()?.unwrap_or_default();
        if body.images.is_empty() {
            return Err(Error::refused("the manifest lists no image"));
        }
        Ok(Self { layout: Layout { order: body.order, border, ..Layout::USUAL }, mode, images: body.images })
    }

    /// Measures every picture and finds a place for each image that names none.
    pub(super) fn plan(&self, folder: &dyn Folder) -> Result<Vec<Planned<'_>>> {
        let measured = self
            .images
            .iter()
            .enumerate()
            .map(|(number, entry)| self.measure(number, entry, folder).map_err(|error| in_image(error, number)));
        let mut planned = measured.collect::<Result<Vec<_>>>()?;
        let mut owners = HashMap::new();
        let mut skyline = vec![0; GRID_SIDE as usize];
        let (fixed, mut free): (Vec<_>, Vec<_>) = planned.iter_mut().partition(|image| image.entry.x.is_some());
        for image in &fixed {
            if let Some(other) =
                cells(image.region.tiles(0, GRID_SIDE)).find_map(|tile| owners.insert(tile, image.number))
            {
                return Err(in_image(
                    Error::refused(format!("image {} at {} overlaps image {other}", image.number, image.region)),
                    image.number,
                ));
            }
            raise(&mut skyline, image.region);
        }
        // A roughly square atlas makes a good overview.
        let area: u64 = free.iter().map(|image| u64::from(image.region.width * image.region.height)).sum();
        let width = free
            .iter()
            .map(|image| image.region.width)
            .fold((area * 3 / 2).isqrt().min(GRID_SIDE.into()) as u32, u32::max);
        free.sort_by_key(|image| std::cmp::Reverse((image.region.height, image.region.width)));
        for image in free {
            let place =
                lowest_place(&skyline[..width as usize], image.region).or_else(|| lowest_place(&skyline, image.region));
            image.region = place.ok_or_else(|| {
                Error::refused(format!(
                    "no room is left for image {} in the atlas of {GRID_SIDE} x {GRID_SIDE} tiles",
                    image.number
                ))
            })?;
            raise(&mut skyline, image.region);
        }
        Ok(planned)
    }

    fn measure<'a>(&self, number: usize, entry: &'a ImageEntry, folder: &dyn Folder) -> Result<Planned<'a>> {
        let layers: Vec<&LayerEntry> = entry.layers.iter().flatten().collect();
        if layers.is_empty() || entry.layers.len() > LAYERS {
            return Err(Error::refused(format!("an image needs 1 to {LAYERS} layers")));
        }
        let size @ [pixels_across, pixels_down] = layers[0].size(folder)?;
        for layer in &layers[1..] {
            let other @ [across, down] = layer.size(folder)?;
            if other != size {
                let message = format!(
                    "{} is {across} x {down} pixels, but {} is {pixels_across} x {pixels_down}",
                    layer.file, layers[0].file
                );
                return Err(Error::refused(message).with_hint("the layers of an image must have one size"));
            }
        }
        if entry.x.is_some() != entry.y.is_some() {
            return Err(Error::refused("an image needs both x and y, or neither"));
        }
        let [width, height] = size.map(|pixels| pixels.div_ceil(self.layout.inner_side()));
        let region = Region { x: entry.x.unwrap_or(0), y: entry.y.unwrap_or(0), width, height };
        if !region.lies_within(GRID_SIDE) {
            return Err(Error::refused(format!(
                "{width} x {height} tiles at x {}, y {} leave the atlas of {GRID_SIDE} x {GRID_SIDE} tiles",
                region.x, region.y
            )));
        }
        if size.iter().any(|&pixels| pixels > u16::MAX.into()) {
            return Err(Error::refused(format!(
                "{} is too long: the index holds sizes up to {} pixels",
                layers[0].file,
                u16::MAX
            )));
        }
        Ok(Planned { entry, number, size, region })
    }
}

/// `skyline` holds, for each column, the first row below everything placed there.
fn raise(skyline: &mut [u32], region: Region) {
    skyline[region.x as usize..][..region.width as usize]
        .iter_mut()
        .for_each(|row| *row = (*row).max(region.y + region.height));
}

fn lowest_place(skyline: &[u32], region: Region) -> Option<Region> {
    let places = (0..).zip(skyline.windows(region.width as usize)).map(|(x, rows)| Region {
        x,
        y: rows.iter().copied().max().unwrap_or(0),
        ..region
    });
    places.min_by_key(|place| place.y).filter(|place| place.lies_within(GRID_SIDE))
}
