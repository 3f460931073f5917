//! Decodes many streams side by side.
//!
//! Each bit of a stream depends on the one before, so one stream leaves most of a core idle. Texture
//! data is mostly literals, and every literal takes the same eight steps, so the next literal of
//! each of several streams is decoded in one go, in loops that the compiler turns into SIMD.

use super::decode::{Stream, decompress};
use super::range::{FRESH_TREES, LiteralTrees, PROBABILITY_BITS, Probability, REFILL_BELOW, adapt};
use super::{Job, LzmaError, Outcome};

const LANES: usize = 16;
/// With fewer streams left than this, decoding them one by one is faster.
pub(super) const FEWEST_LANES: usize = 5;
/// Streams with more literal contexts than this (lc + lp > 4) are rare, and are decoded alone.
const CONTEXTS_PER_LANE: usize = 16;
const TREES_LEN: usize = FRESH_TREES.len();
/// A power of two, so that a mask replaces the bounds check.
const ARENA_LEN: usize = (LANES * CONTEXTS_PER_LANE * TREES_LEN).next_power_of_two();

/// Gives what [`decompress`] would for each job, in order.
///
/// Narrower vectors than AVX2's were measured to be slower than decoding one stream at a time.
#[target_feature(enable = "avx2,bmi2")]
pub(super) fn decompress_side_by_side(jobs: Vec<Job>) -> Vec<Outcome> {
    let mut outcomes = vec![Err(LzmaError::Corrupt); jobs.len()];
    let mut waiting = jobs.into_iter().enumerate();
    let mut arena: Box<[Probability; ARENA_LEN]> = vec![0; ARENA_LEN].try_into().expect("the length matches");
    let mut lanes: [Option<(usize, Stream)>; LANES] = Default::default();
    let mut literals = Literals::new();
    let mut busy = 0;
    loop {
        for (lane, slot) in lanes.iter_mut().enumerate() {
            if let Some((_, stream)) = slot {
                literals.unload(lane, stream);
            }
            loop {
                if let Some((_, stream)) = slot {
                    if literals.load(lane, stream) {
                        break;
                    }
                    let (job, stream) = slot.take().expect("it was just matched");
                    outcomes[job] = stream.finish();
                    busy -= 1;
                }
                let Some((index, job)) = waiting.next() else { break };
                *slot = start(job, lane_trees(&mut arena, lane), &mut outcomes[index]).map(|stream| (index, stream));
                busy += usize::from(slot.is_some());
            }
        }
        literals.decode(&mut arena);
        if busy < FEWEST_LANES {
            break;
        }
    }
    for (lane, slot) in lanes.into_iter().enumerate() {
        if let Some((job, mut stream)) = slot {
            literals.unload(lane, &mut stream);
            outcomes[job] = stream.run(lane_trees(&mut arena, lane));
        }
    }
    outcomes
}

fn lane_trees(arena: &mut [Probability; ARENA_LEN], lane: usize) -> &mut [LiteralTrees] {
    &mut arena.as_chunks_mut().0[lane * CONTEXTS_PER_LANE..][..CONTEXTS_PER_LANE]
}

/// Readies a job for a lane, or settles its outcome at once.
#[inline(never)]
fn start<'a>(job: Job<'a>, trees: &mut [LiteralTrees], outcome: &mut Outcome) -> Option<Stream<'a>> {
    let Some(trees) = trees.get_mut(..job.properties.literal_contexts()) else {
        *outcome = decompress(job.properties, job.input, job.output);
        return None;
    };
    trees.fill(FRESH_TREES);
    Stream::new(job.properties, job.input, job.output).inspect_err(|&error| *outcome = Err(error)).ok()
}

/// The literal that each lane is at. An idle lane decodes nonsense within its own trees.
#[repr(align(32))]
struct Literals {
    range: [u32; LANES],
    code: [u32; LANES],
    upcoming: [u64; LANES],
    /// Where the literal's trees start in the arena.
    trees: [u32; LANES],
    /// The predicted byte plus 0x100, or 0 for none.
    predicted: [u32; LANES],
    bits_used: [u32; LANES],
    node: [u32; LANES],
}

impl Literals {
    fn new() -> Self {
        let zeros = [0; LANES];
        let trees = std::array::from_fn(|lane| (lane * CONTEXTS_PER_LANE * TREES_LEN) as u32);
        Self { range: zeros, code: zeros, upcoming: [0; LANES], trees, predicted: zeros, bits_used: zeros, node: zeros }
    }

    /// Advances the stream to its next literal. Returns false if it has none.
    #[inline(always)]
    fn load(&mut self, lane: usize, stream: &mut Stream) -> bool {
        let Some(literal) = stream.next_literal() else { return false };
        self.range[lane] = stream.coder.range;
        self.code[lane] = stream.coder.code;
        self.upcoming[lane] = stream.coder.upcoming();
        self.trees[lane] = ((lane * CONTEXTS_PER_LANE + literal.context) * TREES_LEN) as u32;
        self.predicted[lane] = literal.predicted.map_or(0, |byte| 0x100 | u32::from(byte));
        true
    }

    #[inline(always)]
    fn unload(&self, lane: usize, stream: &mut Stream) {
        stream.coder.range = self.range[lane];
        stream.coder.code = self.code[lane];
        stream.coder.position += self.bits_used[lane] as usize / 8;
        stream.push_literal(self.node[lane] as u8);
    }

    /// The steps of `RangeDecoder::predicted_literal`, for every lane.
    #[inline(always)]
    fn decode(&mut self, arena: &mut [Probability; ARENA_LEN]) {
        let mut agreeing = self.predicted.map(|predicted| predicted & 0x100);
        self.node = [1; LANES];
        self.bits_used = [0; LANES];
        for _ in 0..2 {
            // Four bits take at most four bytes.
            let mut window: [u32; LANES] =
                std::array::from_fn(|lane| (self.upcoming[lane] << self.bits_used[lane] >> 32) as u32);
            for _ in 0..4 {
                let mut places = [0; LANES];
                for lane in 0..LANES {
                    self.predicted[lane] <<= 1;
                    places[lane] =
                        self.trees[lane] + agreeing[lane] + (self.predicted[lane] & agreeing[lane]) + self.node[lane];
                }
                let mut probabilities = places.map(|place| u32::from(arena[place as usize % ARENA_LEN]));
                for lane in 0..LANES {
                    let (range, code) = (self.range[lane], self.code[lane]);
                    let bound = (range >> PROBABILITY_BITS).wrapping_mul(probabilities[lane]);
                    let zero = code < bound;
                    let (range, code) = if zero { (bound, code) } else { (range.wrapping_sub(bound), code - bound) };
                    probabilities[lane] = adapt(probabilities[lane], zero);
                    agreeing[lane] &= if zero { !self.predicted[lane] } else { self.predicted[lane] };
                    self.node[lane] = self.node[lane] * 2 + u32::from(!zero);
                    let low = range < REFILL_BELOW;
                    self.range[lane] = if low { range << 8 } else { range };
                    self.code[lane] = if low { code << 8 | window[lane] >> 24 } else { code };
                    window[lane] = if low { window[lane] << 8 } else { window[lane] };
                    self.bits_used[lane] += if low { 8 } else { 0 };
                }
                for (place, probability) in places.into_iter().zip(probabilities) {
                    arena[place as usize % ARENA_LEN] = probability as Probability;
                }
            }
        }
    }
}
