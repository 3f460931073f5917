//! Puts into words what is odd about single images and tiles. None of it holds up the other images.

use super::faults::asset_list;
use super::grid::Region;
use super::places::{Fit, Standing};
use super::set::TextureSet;
use crate::Finding;
use crate::report::{Value, count, list};

const NUMBERS_IN_SUMMARY: usize = 1000;

impl TextureSet {
    /// The stray tiles and the odd images. Up to `most_single` images of one kind each get a finding.
    pub(super) fn oddities(&self, most_single: usize) -> Vec<Finding> {
        let fit = self.fit();
        let mut findings = Vec::from_iter(self.stray_tiles(fit));
        for (code, what) in [
            ("image-empty", "have an empty record or rectangle"),
            ("image-outside", "leave the grid"),
            ("image-oversized", "are too large to be real"),
            ("image-shared", "have the rectangle of another"),
            ("image-overlap", "overlap another"),
            ("image-unnamed", "have no asset"),
        ] {
            let numbers: Vec<usize> = (0..fit.standings.len()).filter(|&at| self.code_of(at) == Some(code)).collect();
            if numbers.len() <= most_single {
                findings.extend(numbers.iter().filter_map(|&number| self.oddity(number)));
            } else {
                let message = format!("{} {what}: {}", count(numbers.len(), "image"), list(&numbers, 8));
                let listed: Value = numbers.iter().copied().take(NUMBERS_IN_SUMMARY).collect();
                findings.push(Finding::note(code, message).with("count", numbers.len()).with("images", listed));
            }
        }
        findings
    }

    fn stray_tiles(&self, fit: &Fit) -> Option<Finding> {
        let (level, &[x, y]) = (fit.level, fit.strays.first()?);
        let places = list(fit.strays.iter().map(|[x, y]| format!("({x}, {y})")), 4);
        let verb = if fit.misfit.uncovered == 1 { "lies" } else { "lie" };
        let message = format!("{} of level {level} {verb} in no image, at {places}", count(fit.misfit.uncovered, "tile"));
        let listed: Value = fit.strays.iter().copied().take(NUMBERS_IN_SUMMARY).collect();
        let finding = Finding::note("tiles-stray", message).with("level", level).with("tiles", fit.misfit.uncovered);
        let fix = format!("such a tile belongs to no asset; the region {} holds the first", Region::of_tile(level, [x, y]));
        Some(finding.with("places", listed).with_fix(fix))
    }

    fn code_of(&self, number: usize) -> Option<&'static str> {
        match self.fit().standings[number] {
            Standing::Blank | Standing::NoArea => Some("image-empty"),
            Standing::Outside => Some("image-outside"),
            Standing::Oversized => Some("image-oversized"),
            Standing::Twin => Some("image-shared"),
            Standing::Overlapping => Some("image-overlap"),
            Standing::Sound => (self.index().images[number].hashes == [0; 3]).then_some("image-unnamed"),
        }
    }

    /// What is odd about one image.
    pub(super) fn oddity(&self, number: usize) -> Option<Finding> {
        let (code, region, standing) = (self.code_of(number)?, self.region_of(number), self.fit().standings[number]);
        let mut others = Vec::new();
        let what = match standing {
            Standing::Blank => "is all zeros, and is passed over".to_owned(),
            Standing::NoArea => format!("has no area ({region}), and is passed over"),
            Standing::Outside => format!("leaves the grid ({region}), and is passed over"),
            Standing::Oversized => format!("is too large to be real ({region}), and is passed over"),
            Standing::Sound => format!("has no asset; the region {region} holds its texels"),
            Standing::Twin => {
                others = self.overlapping(number).filter(|&other| self.region_of(other) == region).collect();
                format!("has the same rectangle as {}, so they show the same texels", self.image_names(&others))
            }
            Standing::Overlapping => {
                others = self.overlapping(number).collect();
                format!("overlaps {}, so they share some texels", self.image_names(&others))
            }
        };
        let assets: Vec<_> = self.index().images[number].assets().into_iter().flatten().collect();
        let finding = Finding::note(code, format!("{} {what}", self.image_name(number)));
        let finding = finding.with("image", number).with("assets", asset_list(&assets));
        others.truncate(NUMBERS_IN_SUMMARY);
        Some(if others.is_empty() { finding } else { finding.with("others", others) })
    }

    /// The other usable images that have tiles in common with this one.
    pub(super) fn overlapping(&self, number: usize) -> impl Iterator<Item = usize> {
        let region = self.region_of(number);
        self.usable_images().filter(move |&other| other != number && self.region_of(other).meets(region))
    }

    /// `image 3 (assets 10, 11 and 12)`.
    fn image_name(&self, number: usize) -> String {
        self.index().images[number].name(number)
    }

    pub(super) fn image_names(&self, numbers: &[usize]) -> String {
        const NAMED: usize = 3;
        let name = |(rank, &number)| if rank < NAMED { self.image_name(number) } else { String::new() };
        if numbers.is_empty() { "another".to_owned() } else { list(numbers.iter().enumerate().map(name), NAMED) }
    }
}
