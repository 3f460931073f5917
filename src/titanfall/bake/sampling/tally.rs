//! Counting samples by material and mip bin.

use fearless_simd::{Simd, f32x16, i32x16, prelude::*, u32x16};

use crate::titanfall::bake::lanes::bits;
use crate::titanfall::bake::tree::WIDTH;

/// Weights are summed as whole 256ths, since a sum of floats would depend on the order that a CPU adds them in.
const WEIGHT_STEPS: f32 = 256.0;

/// Amounts by key, for the few keys that occur.
pub(super) struct Tally {
    amounts: Vec<f32>,
    keys: Vec<u32>,
}

impl Tally {
    pub fn new(keys: u32) -> Self {
        Self { amounts: vec![0.0; keys as usize], keys: Vec::new() }
    }

    /// At least how many keys have an amount.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn amount_of(&mut self, key: u32) -> &mut f32 {
        let amount = &mut self.amounts[key as usize];
        if amount.to_bits() == 0 {
            self.keys.push(key);
        }
        amount
    }

    /// Counts the keys in those lanes whose bit is set.
    #[cfg_attr(optimised, inline(always))]
    pub fn add<S: Simd>(&mut self, keys: u32x16<S>, mut lanes: u32) {
        while lanes != 0 {
            let key = keys[lanes.trailing_zeros() as usize % WIDTH];
            let same = bits(keys.simd_eq(key)) & lanes;
            *self.amount_of(key) += same.count_ones() as f32;
            lanes ^= same;
        }
    }

    /// The same, with each lane counting for its weight.
    #[cfg_attr(optimised, inline(always))]
    pub fn add_weighted<S: Simd>(&mut self, keys: u32x16<S>, weights: f32x16<S>, mut lanes: u32) {
        while lanes != 0 {
            let key = keys[lanes.trailing_zeros() as usize % WIDTH];
            let same = keys.simd_eq(key);
            *self.amount_of(key) += sum(same.select(weights, f32x16::splat(keys.simd, 0.0)));
            lanes &= !bits(same);
        }
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (u32, f32)> {
        let all = self.keys.drain(..).map(|key| (key, std::mem::take(&mut self.amounts[key as usize])));
        all.filter(|&(_, amount)| amount > 0.0)
    }
}

/// The same on every CPU.
#[cfg_attr(optimised, inline(always))]
pub(super) fn sum<S: Simd>(weights: f32x16<S>) -> f32 {
    (weights * WEIGHT_STEPS + 0.5).to_int::<i32x16<S>>().reduce_sum() as f32 / WEIGHT_STEPS
}
