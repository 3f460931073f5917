//! Small sets to test with.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Value, json};
use worldkiln::firefall::vtex::{Channels, INDEX_NAME, Index, Manifest, TextureSet, TileRow, level_name};
use worldkiln::picture::Image;
use worldkiln::{Context, Finding, MemoryFolder};

use crate::common::Scratch;

pub fn picture(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let pixels = (0..width * height).flat_map(|at| pixel(at % width, at / width));
    Image::from_rgba(width, height, pixels.collect()).unwrap()
}

/// A smooth picture that differs with `seed`, in alpha too.
pub fn waves(width: u32, height: u32, seed: u32) -> Image {
    picture(width, height, |x, y| {
        let (x, y, seed) = (x as f32, y as f32, seed as f32);
        let wave = |across: f32, down: f32| {
            (128.0 + 90.0 * (x / across + seed + 1.5 * (y / down + seed * 2.0).sin()).sin()) as u8
        };
        [wave(23.0, 41.0), wave(37.0, 29.0), wave(53.0, 61.0), wave(31.0, 47.0)]
    })
}

pub fn psnr(a: &Image, b: &Image) -> f64 {
    assert_eq!((a.width(), a.height()), (b.width(), b.height()));
    let squares: f64 = a.rgba().iter().zip(b.rgba()).map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum();
    10.0 * (255.0_f64.powi(2) * a.rgba().len() as f64 / squares).log10()
}

/// Over red, green and blue alone.
pub fn colour_psnr(a: &Image, b: &Image) -> f64 {
    let opaque = |image: &Image| Image::from_rgba(image.width(), image.height(), Channels::Rgb.of(image)).unwrap();
    psnr(&opaque(a), &opaque(b)) - 10.0 * (4.0_f64 / 3.0).log10()
}

pub fn read_png(scratch: &Scratch, name: &str) -> Image {
    Image::from_png(&scratch.read(name)).unwrap()
}

/// The files of a set, in memory.
#[derive(Clone)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

impl Files {
    /// Two images side by side, as `PLACES` says. Layer `l` of image `i` is asset `10 * (i + 1) + l`.
    pub fn pack(order: &str, border: u32, mode: u8, paint: impl Fn(u32, u32, u32) -> Image) -> Self {
        Self::pack_at(&PLACES, order, border, mode, paint)
    }

    /// As [`Self::pack`], with an image at each of `places`.
    pub fn pack_at(
        places: &[[u32; 4]],
        order: &str,
        border: u32,
        mode: u8,
        paint: impl Fn(u32, u32, u32) -> Image,
    ) -> Self {
        let (mut pictures, mut images) = (MemoryFolder::new(), Vec::new());
        for (first_asset, &[x, y, width, height]) in (10..).step_by(10).zip(places) {
            let layers = (first_asset..first_asset + 3).map(|asset| {
                let [width, height] = [width, height].map(|tiles| tiles * (128 - 2 * border));
                pictures.insert(&format!("{asset}.png"), paint(width, height, asset).to_png().unwrap());
                json!({ "asset": asset, "file": format!("{asset}.png") })
            });
            images.push(json!({ "x": x, "y": y, "layers": layers.collect::<Value>() }));
        }
        let manifest = json!({ "order": order, "border": border, "mode": mode, "images": images }).to_string();
        let mut files = BTreeMap::<String, Vec<u8>>::new();
        let mut append = |level, bytes: &[u8]| {
            files.entry(level_name(INDEX_NAME, level)).or_default().extend(bytes);
            Ok(())
        };
        let packed = Manifest::read(manifest.as_bytes()).unwrap().pack(&pictures, &mut append, &|_, _| {}).unwrap();
        files.insert(INDEX_NAME.to_owned(), packed.index.to_bytes().unwrap());
        Self(files)
    }

    /// Row-major, border 4, mode 16, of [`waves`].
    pub fn usual() -> Self {
        static USUAL: LazyLock<Files> = LazyLock::new(|| Files::pack("row-major", 4, 16, waves));
        USUAL.clone()
    }

    pub fn level(&mut self, level: usize) -> &mut Vec<u8> {
        self.0.get_mut(&level_name(INDEX_NAME, level)).unwrap()
    }

    pub fn without_levels(mut self, levels: std::ops::Range<usize>) -> Self {
        levels.for_each(|level| drop(self.0.remove(&level_name(INDEX_NAME, level))));
        self
    }

    pub fn index(&self) -> Index {
        Index::read(&self.0[INDEX_NAME]).unwrap()
    }

    pub fn edit_index(&mut self, edit: impl FnOnce(&mut Index)) {
        let mut index = self.index();
        edit(&mut index);
        self.0.insert(INDEX_NAME.to_owned(), index.to_bytes().unwrap());
    }

    pub fn row(&self, level: usize, row: u32) -> TileRow {
        self.index().table(level).unwrap().get(row).unwrap()
    }

    pub fn set_row(&mut self, level: usize, row: u32, tile: TileRow) {
        self.edit_index(|index| index.set_tiles(level, [(row, Some(tile))]).unwrap());
    }

    pub fn open(&self) -> TextureSet {
        TextureSet::new(self.index(), INDEX_NAME, &MemoryFolder::from_iter(self.0.clone())).unwrap()
    }

    pub fn check(&self, quick: bool) -> Vec<Finding> {
        let mut options = worldkiln::firefall::vtex::Options::default();
        options.quick = quick;
        self.index().check(&Context::new(INDEX_NAME, &MemoryFolder::from_iter(self.0.clone())), &options).unwrap()
    }

    /// A scratch folder with the set in `vt/`.
    pub fn on_disk(&self) -> Scratch {
        let scratch = Scratch::new();
        self.0.iter().for_each(|(name, bytes)| scratch.write(&format!("vt/{name}"), bytes));
        scratch
    }
}

/// x, y, width and height of the two images.
pub const PLACES: [[u32; 4]; 2] = [[1, 0, 3, 2], [4, 1, 2, 3]];

pub fn codes(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.code).collect()
}

pub fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}
