//! A new picture over one rectangle of the atlas, at any level.

use std::borrow::Cow;
use std::ops::Range;

use super::grid::{Layout, Region};
use super::pack::clamped_texel;
use super::tile::Texel;
use crate::picture::Image;

/// The new picture over one place where an asset occurs.
pub(super) struct Patch<'a> {
    pub(super) region: Region,
    pub(super) layer: usize,
    /// The sharpest level at hand that has tiles there.
    pub(super) sharpest: usize,
    pub(super) picture: Cow<'a, Image>,
}

impl Patch<'_> {
    /// The new value of the texel `at` of `level`, if it lies in `window`, the patch's texels there.
    pub(super) fn texel(
        &self,
        layout: Layout,
        level: usize,
        window: &[Range<u32>; 2],
        at: [u32; 2],
        old: Texel,
    ) -> Option<Texel> {
        if !(window[0].contains(&at[0]) && window[1].contains(&at[1])) {
            return None;
        }
        let size = [self.picture.width(), self.picture.height()];
        if size == [0, 1].map(|axis| window[axis].len() as u32) {
            return Some(clamped_texel(&self.picture, [0, 1].map(|axis| at[axis] - window[axis].start)));
        }
        // The average of the pixels under the texel. A coarse texel on the edge keeps its neighbour's share.
        let full = self.region.texels(layout, 0);
        let [(across, share_across), (down, share_down)] = [0, 1].map(|axis| {
            let [start, end] = [at[axis], at[axis] + 1]
                .map(|edge| (edge << level).clamp(full[axis].start, full[axis].end) - full[axis].start);
            let in_pixels = |edge: u32| f64::from(edge) * f64::from(size[axis]) / full[axis].len() as f64;
            // No narrower than a pixel, which blends neighbours smoothly where the picture grows.
            let widening = (1.0 - (in_pixels(end) - in_pixels(start))).max(0.0) / 2.0;
            (
                (in_pixels(start) - widening).max(0.0)..in_pixels(end) + widening,
                f64::from(end - start) / f64::from(1 << level),
            )
        });
        let share = share_across * share_down;
        let mut sum = old.map(|channel| f64::from(channel) * (1.0 - share));
        for (y, weight_down) in weights(&down) {
            for (x, weight_across) in weights(&across) {
                let pixel = clamped_texel(&self.picture, [x, y]);
                sum = std::array::from_fn(|channel| {
                    sum[channel] + f64::from(pixel[channel]) * weight_down * weight_across * share
                });
            }
        }
        Some(sum.map(|channel| (channel + 0.5) as u8))
    }
}

/// Each pixel that `span` touches, with the part of the span that it takes.
fn weights(span: &Range<f64>) -> impl Iterator<Item = (u32, f64)> {
    let (start, end) = (span.start, span.end);
    let scale = (end - start).recip();
    (start as u32..end.ceil() as u32)
        .map(move |pixel| (pixel, (end.min(f64::from(pixel + 1)) - start.max(pixel.into())) * scale))
}
