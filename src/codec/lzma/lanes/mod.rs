//! Decodes many streams side by side.
//!
//! Each bit of a stream depends on the one before, and each symbol's kind is a branch that cannot be predicted, so one
//! stream leaves most of a core idle. Here a few dozen streams wait in four queues, by the kind of their next symbol,
//! and the first sixteen of the longest queue decode that symbol together.

mod coders;
mod copy;
mod rows;
mod symbols;

use fearless_simd::Level;

use self::coders::Inputs;
use self::rows::{ARENA_LEN, Arena, LANES, Wide, lane_of, prefetch};
use self::symbols::{Decoded, Group, MODEL_START, NO_SYMBOL, SEAT_LEN, restore_registers, save_registers};
use super::decode::{Stream, Symbol, decompress};
use super::model;
use super::range::{Block, FRESH_BLOCK};
use super::stream::Job;

/// Streams under way. With this many the longest queue nearly always fills the lanes; more would only crowd the cache.
const SEATS: usize = 48;
/// With fewer streams left than this, decoding them one by one is faster.
const FEWEST_STREAMS: usize = 12;
/// Positions are 32 bits wide, and a byte of output can take several of input.
const LONGEST_OUTPUT: usize = 1 << 24;
const RING: usize = SEATS.next_power_of_two();
const SYMBOLS: [Symbol; 4] = [Symbol::Literal, Symbol::PredictedLiteral, Symbol::Match, Symbol::Repeat];
const _: () = assert!(SEATS * SEAT_LEN <= ARENA_LEN);

/// Decodes the jobs' streams until few are left, if `level` has AVX2. Narrower vectors gain nothing.
pub(super) fn decompress_side_by_side(level: Level, jobs: &mut [Job<'_>]) {
    let Some(narrower) = level.as_avx2().filter(|_| jobs.len() >= FEWEST_STREAMS) else { return };
    // Aligned by hand: the allocator would touch every page of an aligned type, and most are never used.
    let mut memory: Vec<Block> = vec![[0; _]; ARENA_LEN + 4];
    let skipped = memory.as_ptr().addr().wrapping_neg() % 64 / size_of::<Block>();
    let scheduler = Scheduler::new(jobs, memory[skipped..].first_chunk_mut().expect("it has a cache line to spare"));
    match level.as_avx512() {
        Some(simd) => scheduler.run(simd),
        None => scheduler.run(narrower),
    }
}

/// A ring of the seats whose streams wait at one kind of symbol.
#[derive(Default)]
struct Queue {
    groups: [[u32; LANES]; RING / LANES],
    /// Always at the start of a group.
    head: usize,
    tail: usize,
}

impl Queue {
    #[cfg_attr(optimised, inline(always))]
    fn len(&self) -> usize {
        self.tail - self.head
    }

    #[cfg_attr(optimised, inline(always))]
    fn push(&mut self, seat: usize) {
        self.groups.as_flattened_mut()[self.tail % RING] = seat as u32;
        self.tail += 1;
    }

    /// The first seats, and how many they are. Idle lanes repeat the first, and so write what it writes.
    #[cfg_attr(optimised, inline(always))]
    fn pop(&mut self) -> ([u32; LANES], usize) {
        let (group, count) = (self.groups[self.head % RING / LANES], self.len().min(LANES));
        self.head += LANES;
        self.tail = self.tail.max(self.head);
        (std::array::from_fn(|lane| if (lane as u32) < count as u32 { group[lane] } else { group[0] }), count)
    }
}

struct Scheduler<'a, 'j> {
    jobs: &'j mut [Job<'a>],
    /// The jobs not yet begun, the longest last, so that few are left running alone at the end.
    waiting: Vec<usize>,
    /// By seat: each stream under way with the number of its job. Its output and registers are kept apart meanwhile.
    streams: [Option<(usize, Stream<'a>)>; SEATS],
    inputs: [&'a [u8]; RING],
    outputs: [&'a mut [u8]; RING],
    /// By [`Symbol`].
    queues: [Queue; SYMBOLS.len()],
    arena: &'j mut Arena,
}

impl<'a, 'j> Scheduler<'a, 'j> {
    fn new(jobs: &'j mut [Job<'a>], arena: &'j mut Arena) -> Self {
        let mut waiting: Vec<usize> = (0..jobs.len()).collect();
        waiting.sort_by_key(|&job| jobs[job].input.len());
        let mut scheduler = Self {
            jobs,
            waiting,
            streams: [const { None }; _],
            inputs: [&[]; _],
            outputs: std::array::from_fn(|_| Default::default()),
            queues: Default::default(),
            arena,
        };
        (0..SEATS).for_each(|seat| scheduler.fill(seat, None));
        scheduler
    }

    fn run<S: Wide>(mut self, simd: S) {
        while self.queues.iter().map(Queue::len).sum::<usize>() >= FEWEST_STREAMS {
            match (0..SYMBOLS.len()).max_by_key(|&kind| self.queues[kind].len()) {
                Some(0) => self.step::<S, 0>(simd),
                Some(1) => self.step::<S, 1>(simd),
                Some(2) => self.step::<S, 2>(simd),
                _ => self.step::<S, 3>(simd),
            }
        }
        self.finish_one_by_one();
    }

    /// Decodes a symbol of the first streams in its queue, and sends each to its next queue.
    #[inline(never)]
    fn step<S: Wide, const KIND: usize>(&mut self, simd: S) {
        simd.vectorize(
            #[cfg_attr(optimised, inline(always))]
            || {
                let (seats, count) = self.queues[KIND].pop();
                let group =
                    Group::new(simd, self.arena, Inputs { seats: &seats, by_seat: &self.inputs }, &self.outputs);
                let Decoded { at, value, length, next } = match KIND {
                    0 => group.literals(),
                    1 => group.predicted_literals(),
                    2 => group.matches(),
                    _ => group.repeats(),
                };
                for lane in 0..count.min(LANES) {
                    let seat = seats[lane] as usize % RING;
                    let (output, at, value) = (&mut *self.outputs[seat], lane_of(&at, lane), lane_of(&value, lane));
                    prefetch(output, at + 128);
                    if KIND < Symbol::Match as usize {
                        output[at] = value as u8;
                    } else {
                        copy::copy(simd, output, at, value + 1, lane_of(&length, lane));
                    }
                    match next[lane] {
                        NO_SYMBOL.. => self.replace(seat),
                        next => self.queues[next as usize].push(seat),
                    }
                }
            },
        );
    }

    /// Takes the stream out of a seat, with its job's number and its model.
    fn vacate(&mut self, seat: usize) -> (usize, Stream<'a>, &mut [Block]) {
        let (job, mut stream) = self.streams[seat].take().expect("only seats with a stream are queued");
        let blocks = &mut self.arena[seat * SEAT_LEN..][..SEAT_LEN];
        stream.output = std::mem::take(&mut self.outputs[seat]);
        restore_registers(&mut stream, blocks);
        (job, stream, &mut blocks[MODEL_START..])
    }

    /// Judges the stream that has ended in this seat, and starts another.
    #[cold]
    fn replace(&mut self, seat: usize) {
        let (job, stream, model) = self.vacate(seat);
        let outcome = stream.finish(model);
        self.jobs[job].record(outcome);
        self.fill(seat, Some(job));
    }

    /// Gives a seat to the next stream of `job`, or else of a waiting job.
    fn fill(&mut self, seat: usize, mut job: Option<usize>) {
        while let Some(number) = job.take().or_else(|| self.waiting.pop()) {
            while let Some((properties, input, output)) = self.jobs[number].next_stream() {
                let blocks = &mut self.arena[seat * SEAT_LEN..][..SEAT_LEN];
                let model = blocks[MODEL_START..].get_mut(..model::len(properties));
                let Some(model) = model.filter(|_| (1..=LONGEST_OUTPUT).contains(&output.len())) else {
                    self.jobs[number].record(decompress(properties, input, output));
                    continue;
                };
                model.fill(FRESH_BLOCK);
                match Stream::new(properties, input, output) {
                    Ok(mut stream) => {
                        self.queues[stream.next_symbol(model) as usize].push(seat);
                        save_registers(&stream, blocks);
                        (self.inputs[seat], self.outputs[seat]) = (input, std::mem::take(&mut stream.output));
                        self.streams[seat] = Some((number, stream));
                        return;
                    }
                    Err(error) => self.jobs[number].record(Err(error)),
                }
            }
        }
    }

    #[inline(never)]
    fn finish_one_by_one(&mut self) {
        for symbol in SYMBOLS {
            let (seats, count) = self.queues[symbol as usize].pop();
            for &seat in &seats[..count] {
                let (job, stream, model) = self.vacate(seat as usize);
                let outcome = stream.run(symbol, model);
                self.jobs[job].record(outcome);
            }
        }
    }
}
