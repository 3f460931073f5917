//! Turns probes into the histogram of a cell.

use fearless_simd::{Level, Simd, dispatch, prelude::*, u32x16};
use glam::Vec3;

use super::pattern::{NOMINAL_SIDE, Pattern};
use super::raster::{Face, Tile, View};
use crate::titanfall::bake::lanes::bits;
use crate::titanfall::bake::options::Quality;
use crate::titanfall::bake::tree::{BINS, Lanes, Trees, WIDTH};

const NOMINAL_PIXELS: usize = NOMINAL_SIDE * NOMINAL_SIDE;
/// The error grows with the number of materials and bins in view. With this many it is about 3% at 32 x 32 samples.
const BUSY_VIEW_KEYS: usize = 80;

/// Sample counts by key, for the few keys that occur.
pub(super) struct Tally {
    counts: Vec<u32>,
    keys: Vec<u32>,
}

impl Tally {
    fn new(keys: u32) -> Self {
        Self { counts: vec![0; keys as usize], keys: Vec::new() }
    }

    #[inline(always)]
    fn count_of(&mut self, key: u32) -> &mut u32 {
        let count = &mut self.counts[key as usize];
        if *count == 0 {
            self.keys.push(key);
        }
        count
    }

    /// Counts the keys in those lanes whose bit is set.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, keys: &Lanes<u32>, mut lanes: u32) {
        let all = u32x16::load_array_ref(simd, &keys.0);
        while lanes != 0 {
            let key = keys.0[lanes.trailing_zeros() as usize % WIDTH];
            let same = bits(all.simd_eq(key)) & lanes;
            *self.count_of(key) += same.count_ones();
            lanes ^= same;
        }
    }

    fn drain(&mut self) -> impl Iterator<Item = (u32, u32)> {
        self.keys.drain(..).map(|key| (key, std::mem::take(&mut self.counts[key as usize])))
    }
}

/// The samples of one face at one density.
struct Canvas {
    pattern: Pattern,
    tiles: Vec<Tile>,
}

impl Canvas {
    fn new(side: usize) -> Self {
        Self { pattern: Pattern::new(side), tiles: vec![Tile::default(); side * side / WIDTH] }
    }

    #[inline(always)]
    fn look_around<S: Simd>(&mut self, simd: S, trees: &Trees, eye: Vec3, tally: &mut Tally) {
        let void = Tile { nearness: Lanes::default(), keys: Lanes([trees.uncounted_key + BINS - 1; WIDTH]) };
        for view in View::cube(eye) {
            self.tiles.fill(void);
            let mut face = Face { view, pattern: &self.pattern, tiles: &mut self.tiles, tally };
            face.draw::<S, false>(simd, &trees.hiding, &[]);
            if trees.translucent.used != 0 {
                face.draw::<S, true>(simd, &trees.translucent, &[]);
            }
            for tile in &self.tiles {
                tally.add(simd, &tile.keys, (1 << WIDTH) - 1);
            }
        }
    }
}

/// One thread's working memory.
pub(super) struct Sampler<'a> {
    trees: &'a Trees,
    level: Level,
    /// From coarse to fine. The next is used only for a busy view.
    canvases: Vec<Canvas>,
    probe: Tally,
    /// In nominal pixels.
    cell: Tally,
}

impl<'a> Sampler<'a> {
    /// A sampler that uses the instructions of `level`.
    pub fn new(trees: &'a Trees, quality: Quality, level: Level) -> Self {
        let sides: &[usize] = match quality {
            Quality::Draft => &[16],
            Quality::Normal => &[32, 64],
            Quality::Reference => &[NOMINAL_SIDE],
        };
        let keys = trees.uncounted_key + BINS;
        let canvases = sides.iter().map(|&side| Canvas::new(side)).collect();
        Self { trees, level, canvases, probe: Tally::new(keys), cell: Tally::new(keys) }
    }

    /// Each key that is seen from any of `eyes`, with its largest coverage in cube faces.
    pub fn cell(&mut self, eyes: &[Vec3]) -> impl Iterator<Item = (u32, f32)> {
        for &eye in eyes {
            let pixels_per_sample = self.sample(eye);
            for (key, count) in self.probe.drain().filter(|&(key, _)| key < self.trees.uncounted_key) {
                let most = self.cell.count_of(key);
                *most = count.saturating_mul(pixels_per_sample).max(*most);
            }
        }
        self.cell.drain().map(|(key, pixels)| (key, pixels as f32 / NOMINAL_PIXELS as f32))
    }

    /// Fills the probe's tally, and tells how many nominal pixels each of its samples stands for.
    fn sample(&mut self, eye: Vec3) -> u32 {
        let mut samples = NOMINAL_PIXELS;
        for canvas in &mut self.canvases {
            self.probe.drain().for_each(drop);
            canvas.pattern.scatter(eye);
            dispatch!(self.level, simd => canvas.look_around(simd, self.trees, eye, &mut self.probe));
            samples = canvas.tiles.len() * WIDTH;
            if self.probe.keys.len() <= BUSY_VIEW_KEYS {
                break;
            }
        }
        (NOMINAL_PIXELS / samples) as u32
    }
}
