//! Plans an export: which rectangles to cut out, and which pictures to make of each.

use std::collections::HashSet;

use rayon::prelude::*;
use serde::Deserialize;

use super::codes;
use super::forms::Form;
use super::grid::{LAYERS, Region, TILE_SIDE, cells, check_layer};
use super::level::spread_sample;
use super::set::TextureSet;
use crate::firefall::AssetId;
use crate::firefall::normals::Packing;
use crate::report::count;
use crate::{Context, Error, Finding, Remedy, Result, Severity};

/// Tiles of an image by which its layers are judged.
const SAMPLED_TILES: usize = 4;
/// More images than this with one oddity are summed up beside a result. A check lists more.
const MOST_SINGLE_CAVEATS: usize = 5;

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

/// The choices for an export.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The level to read. The default is the sharpest at hand, and for an image the sharpest that has a tile of it.
    pub level: Option<usize>,
    /// One layer of a region or of all images. For assets it overrules the reading that an image's hashes are in the
    /// order of its layers.
    pub layer: Option<usize>,
    /// Beside each `NAME.png` that looks like a normal map, write it decoded as `NAME-normal.png`.
    pub normals: bool,
    /// Beside each `NAME.png`, write it without its alpha as `NAME-opaque.png`.
    pub opaque: bool,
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
    /// The pictures that are not the stored channels, by name.
    extras: Vec<(String, Form)>,
}

impl Cutout {
    pub(super) fn form_of(&self, name: &str) -> Form {
        self.extras.iter().find(|(extra, _)| extra == name).map_or(Form::Stored, |&(_, form)| form)
    }

    /// Whether the picture of this name rests on a guess at what its channels mean.
    pub fn is_guess(&self, name: &str) -> bool {
        self.form_of(name) != Form::Stored
    }
}

/// The pictures that an export will write.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ExportPlan {
    /// One for each image, or the region's.
    pub cutouts: Vec<Cutout>,
    /// The set's caveats, and an error for each asset that was asked for and has no usable image.
    pub findings: Vec<Finding>,
}

impl TextureSet {
    /// Plans an export of the stored channels from `level`, or from the sharpest level at hand.
    ///
    /// `layer` is [`ExportOptions::layer`]. Unlike [`Self::plan_export`], it fails if any asset has no usable image.
    pub fn cutouts(&self, selection: &Selection, level: Option<usize>, layer: Option<usize>) -> Result<Vec<Cutout>> {
        let (cutouts, refusals) = self.stored_cutouts(selection, level, layer)?;
        refusals.into_iter().next().map_or(Ok(cutouts), Err)
    }

    /// Plans an export. An image whose rectangle cannot be used is passed over, and is among the findings.
    pub fn plan_export(
        &self,
        selection: &Selection,
        options: &ExportOptions,
        context: &Context<'_>,
    ) -> Result<ExportPlan> {
        let (mut cutouts, refusals) = self.stored_cutouts(selection, options.level, options.layer)?;
        if let Some(refusal) = refusals.first().filter(|_| cutouts.is_empty()) {
            return Err(refusal.clone());
        }
        cutouts.par_iter_mut().try_for_each(|cutout| self.add_extras(cutout, options, context))?;
        let mut findings = self.caveats();
        findings.extend(refusals.iter().map(Finding::from));
        let usual = self.chosen_level(options.level)?.number;
        if let coarser @ 1.. = cutouts.iter().filter(|cutout| cutout.level != usual).count() {
            let message =
                format!("level {usual} has no tile of {}, so a coarser level is used", count(coarser, "image"));
            findings.push(codes::IMAGE_COARSER.finding(message).with("level", usual).with("count", coarser));
        }
        let is_normals = |(_, form): &(String, Form)| matches!(form, Form::Normals(_));
        if options.normals && !cutouts.iter().flat_map(|cutout| &cutout.extras).any(is_normals) {
            findings.push(codes::NO_NORMALS.finding("none of these layers looks like a normal map"));
        }
        Ok(ExportPlan { cutouts, findings })
    }

    /// The cutouts, and why some of the assets asked for have none.
    fn stored_cutouts(
        &self,
        selection: &Selection,
        level: Option<usize>,
        layer: Option<usize>,
    ) -> Result<(Vec<Cutout>, Vec<Error>)> {
        let (is_level_given, level) = (level.is_some(), self.chosen_level(level)?.number);
        layer.map(check_layer).transpose()?;
        let layers = || (0..LAYERS).filter(move |&number| layer.is_none_or(|wanted| wanted == number));
        let assets = match selection {
            Selection::Region(region) => {
                let Region { x, y, width, height } = self.checked_region(*region)?;
                let pictures =
                    layers().map(|layer| (layer, format!("region-{x}-{y}-{width}x{height}-layer{layer}.png")));
                return Ok((vec![self.cutout(level, *region, pictures.collect())], Vec::new()));
            }
            Selection::Assets(assets) => Some(assets),
            Selection::All => None,
        };
        let hashes = |assets: &Vec<AssetId>| assets.iter().map(|&asset| self.known_hash(asset)).collect();
        let wanted: Option<Result<HashSet<u32>>> = assets.map(hashes);
        let wanted = wanted.transpose()?;
        self.require_assets()?;
        let (mut named, mut cut, mut cutouts) = (HashSet::new(), HashSet::new(), Vec::new());
        // If a damaged record has an asset of a sound one, the sound one gives the plain name.
        let mut numbers: Vec<usize> = self.usable_images().collect();
        numbers.sort_by_key(|&number| self.fit().is_doubtful[number]);
        for number in numbers {
            let (image, mut pictures) = (&self.index().images[number], Vec::new());
            for (slot, hash) in image.hashes.into_iter().enumerate() {
                let is_wanted = wanted.as_ref().map_or(hash != 0, |wanted| wanted.contains(&hash));
                // A record that is listed twice would give the same picture twice.
                if !is_wanted || !cut.insert((hash, slot, image.offset)) {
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
            if !pictures.is_empty() {
                let region = self.region_of(number);
                let level = if is_level_given { level } else { self.sharpest_level_of(region)?.number };
                cutouts.push((number, self.cutout(level, region, pictures)));
            }
        }
        cutouts.sort_by_key(|&(number, _)| number);
        let lost = assets.into_iter().flatten().filter(|asset| named.insert(asset.path_hash()));
        let refusals = lost.map(|&asset| self.unusable(asset)).collect();
        Ok((cutouts.into_iter().map(|(_, cutout)| cutout).collect(), refusals))
    }

    fn cutout(&self, level: usize, region: Region, pictures: Vec<(usize, String)>) -> Cutout {
        let [width, height] = region.texels(self.layout(), level).map(|span| span.len() as u32);
        Cutout { level, region, width, height, pictures, extras: Vec::new() }
    }

    fn add_extras(&self, cutout: &mut Cutout, options: &ExportOptions, context: &Context<'_>) -> Result<()> {
        context.check_cancelled()?;
        let packings = if options.normals { self.packings(cutout)? } else { [None; LAYERS] };
        for (layer, name) in cutout.pictures.clone() {
            let normals = packings[layer].map(|packing| ("normal", Form::Normals(packing)));
            for (suffix, form) in options.opaque.then_some(("opaque", Form::Opaque)).into_iter().chain(normals) {
                let name = name.replace(".png", &format!("-{suffix}.png"));
                cutout.pictures.push((layer, name.clone()));
                cutout.extras.push((name, form));
            }
        }
        Ok(())
    }

    /// For each layer that looks like a normal map within the cutout, how it is packed.
    fn packings(&self, cutout: &Cutout) -> Result<[Option<Packing>; LAYERS]> {
        let (level, layout) = (self.level(cutout.level)?, self.layout());
        let (side, inner) = (level.table.side(), layout.inner_side());
        let listed = |position| Some((position, level.table.get(layout.order.row(position, side)?)?));
        let tiles: Vec<_> = cells(cutout.region.tiles(level.number, side)).filter_map(listed).collect();
        let (positions, rows): (Vec<_>, Vec<_>) = spread_sample(&tiles, SAMPLED_TILES).into_iter().unzip();
        let (unpacked, window) = (level.unpack_all(&rows), cutout.region.texels(layout, level.number));
        Ok(std::array::from_fn(|layer| {
            let mut texels = Vec::new();
            for (position, unpacked) in positions.iter().zip(&unpacked) {
                let Ok(unpacked) = unpacked else { continue };
                // A coarse tile also holds the neighbouring images.
                let own = [0, 1].map(|axis| {
                    let start = position[axis] * inner;
                    let [first, end] = [window[axis].start, window[axis].end].map(|at| at.clamp(start, start + inner));
                    first - start + layout.border..end - start + layout.border
                });
                let all = unpacked.tile.texels(layer);
                let at = |[x, y]: [u32; 2]| all[(y * TILE_SIDE + x) as usize];
                texels.extend(cells(own).step_by(7).map(at));
            }
            Packing::recognise(&texels)
        }))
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
            .with_remedy(Remedy::job("vtex images"), "lists the assets"))
    }

    /// The refusal of an asset that only unusable images have.
    pub(super) fn unusable(&self, asset: AssetId) -> Error {
        let number = self.index().images.iter().position(|image| image.hashes.contains(&asset.path_hash()));
        let reason = number.and_then(|number| self.oddity(number)).map(|oddity| oddity.message);
        reason
            .into_iter()
            .fold(Error::refused(format!("asset {asset} has no usable place in the atlas")), Error::with_detail)
    }

    pub(super) fn require_assets(&self) -> Result<()> {
        let survey = self.survey();
        if survey.allows_assets() {
            return Ok(());
        }
        let refusal = Error::refused("the evidence in this set does not show where an asset's texels lie");
        let explained =
            survey.guesses().chain(survey.objection()).fold(refusal, |refusal, (doubt, _)| refusal.with_detail(doubt));
        let by_region = Remedy::job("vtex export").with_option("region").with_value("X,Y,WIDTH,HEIGHT");
        Err(explained.with_remedy(by_region, "still works").with_remedy(Remedy::job("render"), "shows the atlas"))
    }

    /// What a user should know before trusting the pictures or places of this set: each guess, odd image and stray tile.
    pub fn caveats(&self) -> Vec<Finding> {
        let findings = self.layout_findings(MOST_SINGLE_CAVEATS).into_iter();
        findings.map(|finding| finding.with_severity(Severity::Warning)).collect()
    }

    /// As notes. Up to `most_single` images with one oddity each get their own.
    pub(super) fn layout_findings(&self, most_single: usize) -> Vec<Finding> {
        let survey = self.survey();
        let guesses = survey
            .guesses()
            .map(|(guess, remedy)| Finding { remedies: vec![remedy], ..codes::LAYOUT_UNCLEAR.finding(guess) });
        let places = match survey.fits_most {
            true => self.oddities(most_single),
            false => vec![
                codes::PLACES_MISFIT.finding(format!("the images' places do not fit the tiles: {}", survey.misfit)),
            ],
        };
        guesses.chain(places).collect()
    }
}
