//! Gets textures out as PNG: by asset, by region, or all of them.

use std::collections::HashSet;
use std::io::Write;

use rayon::prelude::*;

use super::faults;
use super::grid::{LAYERS, Region, check_layer};
use super::set::TextureSet;
use super::stitch::Window;
use crate::firefall::AssetId;
use crate::picture::Image;
use crate::report::count;
use crate::{Error, Finding, Progress, Result};

const PNG_CHUNK_LEN: usize = 1 << 16;

/// What to export.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// These assets, wherever they occur.
    Assets(Vec<AssetId>),
    /// Every layer in use of every image.
    All,
    /// A rectangle of the atlas. This needs no reading of the images' places.
    Region(Region),
}

/// A rectangle of one level, and the pictures to make from its layers.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cutout {
    /// The level to read.
    pub level: usize,
    /// The rectangle.
    pub region: Region,
    /// The width of each picture in pixels.
    pub width: u32,
    /// The height of each picture in pixels.
    pub height: u32,
    /// Each picture's layer and file name. No two cutouts of one selection share a name.
    pub pictures: Vec<(usize, String)>,
}

impl TextureSet {
    /// Plans an export from `level`, or from the sharpest level at hand.
    ///
    /// `layer` picks one layer of a region or of all images. For assets it overrules the reading that
    /// an image's hashes are in the order of its layers.
    pub fn cutouts(&self, selection: &Selection, level: Option<usize>, layer: Option<usize>) -> Result<Vec<Cutout>> {
        let level = self.chosen_level(level)?.number;
        layer.map(check_layer).transpose()?;
        let layers = || (0..LAYERS).filter(move |&number| layer.is_none_or(|wanted| wanted == number));
        let wanted: Option<HashSet<u32>> = match selection {
            Selection::Region(region) => {
                let name = |layer| {
                    format!("region-{}-{}-{}x{}-layer{layer}.png", region.x, region.y, region.width, region.height)
                };
                return Ok(vec![self.cutout(level, *region, layers().map(|layer| (layer, name(layer))).collect())?]);
            }
            Selection::Assets(assets) => {
                Some(assets.iter().map(|&asset| self.known_hash(asset)).collect::<Result<_>>()?)
            }
            Selection::All => None,
        };
        self.require_assets()?;
        let mut named = HashSet::new();
        let mut cutouts = Vec::new();
        for (number, image) in self.index().images.iter().enumerate() {
            let mut pictures = Vec::new();
            for (slot, hash) in image.hashes.into_iter().enumerate() {
                if !wanted.as_ref().map_or(hash != 0, |wanted| wanted.contains(&hash)) {
                    continue;
                }
                let name = match AssetId::from_path_hash(hash) {
                    Some(asset) if named.insert(hash) => format!("{asset}.png"),
                    Some(asset) => format!("{asset}-image{number}-layer{slot}.png"),
                    None => format!("image{number}-layer{slot}.png"),
                };
                if wanted.is_some() || layers().any(|layer| layer == slot) {
                    pictures.push((layer.unwrap_or(slot), name));
                }
            }
            let region = self.layout().offsets.region(image.offset);
            // With a forced reading, one impossible rectangle should not hold up all the others.
            if !pictures.is_empty() && (wanted.is_some() || region.lies_within(self.index().grid_side())) {
                cutouts.push(self.cutout(level, region, pictures)?);
            }
        }
        Ok(cutouts)
    }

    fn cutout(&self, level: usize, region: Region, pictures: Vec<(usize, String)>) -> Result<Cutout> {
        let [width, height] = self.checked_region(region)?.texels(self.layout(), level).map(|span| span.len() as u32);
        Ok(Cutout { level, region, width, height, pictures })
    }

    pub(super) fn checked_region(&self, region: Region) -> Result<Region> {
        let side = self.index().grid_side();
        if region.lies_within(side) {
            return Ok(region);
        }
        Err(Error::refused(format!("the region {region} does not lie inside the atlas"))
            .with_hint(format!("a region is X,Y,WIDTH,HEIGHT in level-0 tiles, of which there are {side} x {side}")))
    }

    /// The asset's hash, if some image has it.
    pub(super) fn known_hash(&self, asset: AssetId) -> Result<u32> {
        let hash = asset.path_hash();
        if self.index().images.iter().any(|image| image.hashes.contains(&hash)) {
            return Ok(hash);
        }
        Err(Error::refused(format!("asset {asset} is not in this index"))
            .with_hint("`worldkiln vtex images` lists the assets"))
    }

    pub(super) fn require_assets(&self) -> Result<()> {
        let survey = self.survey();
        if survey.allows_assets() {
            return Ok(());
        }
        let refusal = Error::refused("the evidence in this set does not show where an asset's texels lie");
        let explained = survey.guesses().into_iter().chain(survey.objection()).fold(refusal, Error::with_detail);
        Err(explained.with_hint(
            "`worldkiln vtex export --region X,Y,WIDTH,HEIGHT` still works; `worldkiln render` shows the atlas",
        ))
    }

    /// What a user should know before trusting the pictures or places of this set: each guess and misfit.
    pub fn caveats(&self) -> Vec<Finding> {
        let survey = self.survey();
        let guesses = survey.guesses().into_iter().map(|guess| Finding::warning("layout-unclear", guess));
        let misfit = format!("the images' places do not fit the tiles: {}", survey.misfit);
        guesses.chain((!survey.misfit.is_none()).then(|| Finding::warning("places-misfit", misfit))).collect()
    }

    /// Streams each picture of `cutout` to its sink as an RGBA PNG, in a few megabytes of memory.
    ///
    /// A tile that cannot be used stays transparent, and is among the findings as an error.
    pub fn write_cutout<W: Write + Send>(
        &self,
        cutout: &Cutout,
        sinks: &mut [W],
        progress: Progress<'_>,
    ) -> Result<Vec<Finding>> {
        if sinks.len() != cutout.pictures.len() {
            return Err(Error::refused(format!(
                "{} cannot go to {}",
                count(cutout.pictures.len(), "picture"),
                count(sinks.len(), "sink")
            )));
        }
        let (level, layout) = (self.level(cutout.level)?, self.layout());
        let window = Window { level, layout, texels: self.checked_region(cutout.region)?.texels(layout, cutout.level) };
        let [width, height] = window.texels.clone().map(|span| span.len() as u32);
        let writers = sinks.iter_mut().map(|sink| {
            let mut encoder = Image::png_encoder(sink, width, height);
            encoder.set_compression(png::Compression::Fast);
            encoder.write_header().map_err(Image::png_error)
        });
        let mut writers = writers.collect::<Result<Vec<_>>>()?;
        let streams = writers.iter_mut().zip(&cutout.pictures).map(|(writer, (layer, _))| {
            Ok((check_layer(*layer)?, writer.stream_writer_with_size(PNG_CHUNK_LEN).map_err(Image::png_error)?))
        });
        let mut streams = streams.collect::<Result<Vec<_>>>()?;
        let gaps = window.for_each_band(progress, |band| {
            streams.par_iter_mut().try_for_each(|(layer, stream)| {
                band.for_each_line(*layer, |line| Ok(stream.write_all(line.as_flattened())?))
            })
        })?;
        streams.into_iter().try_for_each(|(_, stream)| stream.finish()).map_err(Image::png_error)?;
        writers.into_iter().try_for_each(png::Writer::finish).map_err(Image::png_error)?;

        let mut findings = faults::describe(self, level, &gaps.faults, 1);
        if let Some(last) = findings.last_mut() {
            last.fix = Some(
                "such tiles are left transparent; `worldkiln check` tells the cause, and --level takes another level"
                    .to_owned(),
            );
        }
        if gaps.empty > 0 {
            let message = format!(
                "region {} has no tile in {} of level {}; they are transparent",
                cutout.region,
                count(gaps.empty, "place"),
                cutout.level
            );
            findings.push(Finding::note("tiles-empty", message).with("level", cutout.level).with("tiles", gaps.empty));
        }
        Ok(findings)
    }
}
