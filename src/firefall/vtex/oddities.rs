//! Puts into words what is odd about single images and tiles. None of it holds up the other images.

use super::codes;
use super::faults::asset_list;
use super::grid::Region;
use super::places::{Fit, Standing};
use super::set::TextureSet;
use crate::report::{Value, count, list};
use crate::{Code, Finding, Remedy};

const NUMBERS_IN_SUMMARY: usize = 1000;

impl TextureSet {
    /// The stray tiles and the odd images. Up to `most_single` images of one kind each get a finding.
    pub(super) fn oddities(&self, most_single: usize) -> Vec<Finding> {
        let fit = self.fit();
        let mut findings = Vec::from_iter(self.stray_tiles(fit));
        for (code, what) in [
            (codes::IMAGE_EMPTY, "have an empty record or rectangle"),
            (codes::IMAGE_OUTSIDE, "leave the grid"),
            (codes::IMAGE_OVERSIZED, "are too large to be real"),
            (codes::IMAGE_SHARED, "have the rectangle of another"),
            (codes::IMAGE_OVERLAP, "overlap another"),
            (codes::IMAGE_UNNAMED, "have no asset"),
        ] {
            let numbers: Vec<usize> = (0..fit.standings.len()).filter(|&at| self.code_of(at) == Some(code)).collect();
            if numbers.len() <= most_single {
                findings.extend(numbers.iter().filter_map(|&number| self.oddity(number)));
            } else {
                let message = format!("{} {what}: {}", count(numbers.len(), "image"), list(&numbers, 8));
                let listed: Value = numbers.iter().copied().take(NUMBERS_IN_SUMMARY).collect();
                findings.push(code.finding(message).with("count", numbers.len()).with("images", listed));
            }
        }
        findings
    }

    fn stray_tiles(&self, fit: &Fit) -> Option<Finding> {
        let (level, &[x, y]) = (fit.level, fit.strays.first()?);
        let places = list(fit.strays.iter().map(|[x, y]| format!("({x}, {y})")), 4);
        let verb = if fit.misfit.uncovered == 1 { "lies" } else { "lie" };
        let message =
            format!("{} of level {level} {verb} in no image, at {places}", count(fit.misfit.uncovered, "tile"));
        let listed: Value = fit.strays.iter().copied().take(NUMBERS_IN_SUMMARY).collect();
        let finding = codes::TILES_STRAY.finding(message).with("level", level).with("tiles", fit.misfit.uncovered);
        let effect = format!("reaches it; the first is at {}", Region::of_tile(level, [x, y]));
        let finding = finding.with("places", listed).with_fix("such a tile belongs to no asset");
        Some(finding.with_remedy(Remedy::job("vtex export").with_option("region"), &effect))
    }

    fn code_of(&self, number: usize) -> Option<Code> {
        match self.fit().standings[number] {
            Standing::Blank | Standing::NoArea => Some(codes::IMAGE_EMPTY),
            Standing::Outside => Some(codes::IMAGE_OUTSIDE),
            Standing::Oversized => Some(codes::IMAGE_OVERSIZED),
            Standing::Twin => Some(codes::IMAGE_SHARED),
            Standing::Overlapping => Some(codes::IMAGE_OVERLAP),
            Standing::Sound => (self.index().images[number].hashes == [0; 3]).then_some(codes::IMAGE_UNNAMED),
        }
    }

    /// What is odd about the image of this `number`: why it cannot be used, or which images it shares texels with.
    ///
    /// [`Self::caveats`] and a check name each pair of images once. This tells both of them.
    pub fn image_findings(&self, number: usize) -> Vec<Finding> {
        match self.fit().standings.get(number) {
            None => Vec::new(),
            Some(Standing::Sound) => self.oddity(number).into_iter().chain(self.sharing(number)).collect(),
            Some(_) => self.oddity(number).into_iter().collect(),
        }
    }

    /// What speaks against one image.
    pub(super) fn oddity(&self, number: usize) -> Option<Finding> {
        let (code, region) = (self.code_of(number)?, self.region_of(number));
        let what = match self.fit().standings[number] {
            Standing::Blank => "is all zeros, and is passed over".to_owned(),
            Standing::NoArea => format!("has no area ({region}), and is passed over"),
            Standing::Outside => format!("leaves the grid ({region}), and is passed over"),
            Standing::Oversized => format!("is too large to be real ({region}), and is passed over"),
            Standing::Sound => format!("has no asset; the region {region} holds its texels"),
            Standing::Twin | Standing::Overlapping => return self.sharing(number),
        };
        Some(self.about_image(code, number, &what))
    }

    /// Names the images that have this one's rectangle, or else those that have tiles in common with it.
    fn sharing(&self, number: usize) -> Option<Finding> {
        let (region, mut others) = (self.region_of(number), self.overlapping(number));
        let is_twin = |&other: &usize| self.region_of(other) == region;
        let finding = if self.fit().standings[number] != Standing::Overlapping && others.iter().any(is_twin) {
            others.retain(is_twin);
            let what = format!("has the same rectangle as {}, so they show the same texels", self.image_names(&others));
            self.about_image(codes::IMAGE_SHARED, number, &what)
        } else {
            let what = format!("overlaps {}, so they share some texels", self.image_names(&others));
            self.about_image(codes::IMAGE_OVERLAP, number, &what)
        };
        others.truncate(NUMBERS_IN_SUMMARY);
        (!others.is_empty()).then(|| finding.with("others", others))
    }

    fn about_image(&self, code: Code, number: usize, what: &str) -> Finding {
        let assets: Vec<_> = self.index().images[number].assets().into_iter().flatten().collect();
        let finding = code.finding(format!("{} {what}", self.image_name(number)));
        finding.with("image", number).with("assets", asset_list(&assets))
    }

    /// The other usable images that have tiles in common with this one.
    pub(super) fn overlapping(&self, number: usize) -> Vec<usize> {
        let (region, fit) = (self.region_of(number), self.fit());
        let meets = |&other: &usize| other != number && self.region_of(other).meets(region);
        // Two sound images never meet.
        match fit.standings[number] {
            Standing::Sound => fit.intruders.iter().copied().filter(meets).collect(),
            _ => self.usable_images().filter(meets).collect(),
        }
    }

    /// `image 3 (assets 10, 11 and 12)`.
    fn image_name(&self, number: usize) -> String {
        self.index().images[number].name(number)
    }

    pub(super) fn image_names(&self, numbers: &[usize]) -> String {
        const NAMED: usize = 3;
        let name = |(rank, &number)| if rank < NAMED { self.image_name(number) } else { String::new() };
        list(numbers.iter().enumerate().map(name), NAMED)
    }
}
