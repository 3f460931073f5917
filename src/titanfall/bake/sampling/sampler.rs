//! Turns probes into the histogram of a cell.

use fearless_simd::{Level, Simd, prelude::*, u32x16};
use glam::Vec3;

use super::face::{BINS, Binning, Face, Listed, Tile};
use super::pattern::{NOMINAL_SIDE, Pattern};
use super::portrait::Portraits;
use super::props::{Pending, Props};
use super::raster::Open;
use super::tally::Tally;
use super::view::{Span, View, Window};
use crate::titanfall::bake::lanes::{load, with_simd};
use crate::titanfall::bake::options::Quality;
use crate::titanfall::bake::stage::Stage;
use crate::titanfall::bake::tree::{Lanes, WIDTH};

/// The error grows with the number of materials and bins in view. With this many it is about 3% at 32 x 32 samples.
const BUSY_VIEW_KEYS: usize = 80;
const SIDE_AMONG_PROPS: usize = 64;
/// A prop is small if its radius is less than this many samples.
const SMALL_RADIUS: f32 = 3.0;

/// The samples of one face at one density.
struct Canvas<'a> {
    pattern: Pattern,
    tiles: Vec<Tile>,
    /// The share of each sample that no small prop hides.
    clear: Vec<Lanes>,
    listed: Listed,
    pending: Pending<'a>,
    small_size: f32,
}

impl<'a> Canvas<'a> {
    fn new(side: usize) -> Self {
        let tiles = side * side / WIDTH;
        Self {
            pattern: Pattern::new(side),
            tiles: vec![Tile::default(); tiles],
            clear: vec![Lanes([1.0; WIDTH]); tiles],
            listed: Listed::new(side),
            pending: Pending::default(),
            small_size: if side == NOMINAL_SIDE { 0.0 } else { SMALL_RADIUS * 2.0 / side as f32 },
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn look<S: Simd>(
        &mut self,
        simd: S,
        stage: &'a Stage<'a>,
        portraits: &'a [Portraits<'a>],
        view: View,
        tally: &mut Tally,
    ) {
        let binning = Binning::of_probe(stage.materials);
        self.tiles.fill(binning.void());
        let Self { pattern, tiles, listed, pending, .. } = self;
        let mut face = Face { view, skin: None, is_translucent: false, binning, pattern, tiles, listed, tally };
        let mut props = Props { stage, portraits, view, small_size: self.small_size, pending };
        draw_world(simd, &mut face, stage, view);
        props.draw_large(simd, &mut face, &stage.seen);
        face.is_translucent = true;
        draw_world(simd, &mut face, stage, view);
        props.draw_translucent(simd, &mut face);
        let is_dimmed = props.has_small();
        props.measure_small(simd, &mut face, &mut self.clear);

        for (tile, clear) in self.tiles.iter().zip(&mut self.clear) {
            let keys = u32x16::load_array_ref(simd, &tile.keys.0);
            if is_dimmed && load(simd, clear).simd_lt(1.0).any_true() {
                tally.add_weighted(keys, load(simd, clear), (1 << WIDTH) - 1);
                *clear = Lanes([1.0; WIDTH]);
            } else {
                tally.add(keys, (1 << WIDTH) - 1);
            }
        }
    }
}

#[cfg_attr(optimised, inline(always))]
fn draw_world<S: Simd>(simd: S, face: &mut Face<'_>, stage: &Stage<'_>, view: View) {
    (face.view, face.skin) = (view, None);
    face.draw(simd, if face.is_translucent { &stage.world.translucent } else { &stage.world.hiding });
    for bundle in &stage.bundles {
        let tree = if face.is_translucent { &bundle.shape.translucent } else { &bundle.shape.hiding };
        if tree.is_empty() {
            continue;
        }
        // The rectangle around a sliver is mostly empty, so every sample follows its ray.
        let last = face.pattern.x.len() as u8 - 1;
        let span = Span(u32::from_le_bytes([0, 0, last, last]));
        let whole = Window { low: [-1.0; 2], high: [1.0; 2], span, nearness: f32::MAX };
        face.view = view.of_model(Vec3::ZERO, &bundle.rotation, &bundle.rotation.transpose());
        if let Open::Listed(count) = face.open_to(simd, &whole, usize::MAX) {
            face.trace(simd, tree, count);
        }
    }
}

/// One thread's working memory.
pub(super) struct Sampler<'a> {
    stage: &'a Stage<'a>,
    portraits: &'a [Portraits<'a>],
    level: Level,
    /// From coarse to fine. The next is used only for a busy view.
    canvases: Vec<Canvas<'a>>,
    tally: Tally,
    /// For each probe of a batch, the keys that it has seen: face by face in samples, and in the end in cube faces.
    seen: Vec<Vec<(u32, f32)>>,
}

impl<'a> Sampler<'a> {
    /// A sampler that uses the instructions of `level`.
    pub fn new(stage: &'a Stage<'a>, portraits: &'a [Portraits<'a>], quality: Quality, level: Level) -> Self {
        let sides: &[usize] = match quality {
            Quality::Draft => &[16],
            Quality::Normal if stage.seen.is_empty() => &[32, 64],
            Quality::Normal => &[SIDE_AMONG_PROPS],
            Quality::Reference => &[NOMINAL_SIDE],
        };
        let canvases = sides.iter().map(|&side| Canvas::new(side)).collect();
        let tally = Tally::new(Binning::of_probe(stage.materials).keys());
        Self { stage, portraits, level, canvases, tally, seen: Vec::new() }
    }

    /// Looks from each eye of a batch.
    ///
    /// All eyes look one way before any looks the next: neighbours see the same things, which are then in the cache.
    pub fn sample(&mut self, eyes: &[Vec3]) {
        let Self { stage, portraits, tally, seen, .. } = self;
        seen.resize_with(seen.len().max(eyes.len()), Vec::new);
        let mut waiting: Vec<usize> = (0..eyes.len()).collect();
        for canvas in &mut self.canvases {
            waiting.iter().for_each(|&probe| seen[probe].clear());
            for side in 0..6 {
                for &probe in &waiting {
                    canvas.pattern.scatter(eyes[probe]);
                    let view = View::of_cube(eyes[probe], side);
                    with_simd!(self.level, simd => canvas.look(simd, stage, portraits, view, tally));
                    seen[probe].extend(tally.drain());
                }
            }
            let samples = (canvas.tiles.len() * WIDTH) as f32;
            waiting.retain(|&probe| {
                seen[probe].drain(..).for_each(|(key, amount)| *tally.amount_of(key) += amount);
                let is_busy = tally.len() > BUSY_VIEW_KEYS;
                let counted = tally.drain().filter(|&(key, _)| key < stage.materials * BINS);
                seen[probe].extend(counted.map(|(key, amount)| (key, amount / samples)));
                is_busy
            });
        }
    }

    /// Each key that any of these probes of the batch has seen, with its largest coverage in cube faces.
    pub fn largest(&mut self, probes: std::ops::Range<usize>) -> Vec<(u32, f32)> {
        for &(key, coverage) in self.seen[probes].iter().flatten() {
            let most = self.tally.amount_of(key);
            *most = most.max(coverage);
        }
        self.tally.drain().collect()
    }
}
