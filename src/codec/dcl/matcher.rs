//! Finding the match that PKWARE's compressor would.
//!
//! That is the longest match from 2 to 4,095 bytes back. Among equals it is the nearest, except at the full length,
//! where it is the farthest. Castle grids are mostly runs of one byte, so runs are indexed instead of positions:
//! a match that outlasts the run it starts in must leave an earlier run at the same point, for the same next byte.

pub(super) const WINDOW: usize = 4096;
pub(super) const LONGEST: usize = 516;
const BUCKETS: usize = 4096;

#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    pub(super) length: usize,
    pub(super) distance: usize,
}

impl Match {
    /// A match of two bytes has room for a short distance only.
    pub(super) fn is_worthwhile(self) -> bool {
        self.length > 2 || (self.length == 2 && self.distance <= 256)
    }
}

/// A stretch of equal bytes. The links are to the nearest earlier run of each kind, or to the empty run 0.
#[derive(Clone, Copy, Default)]
struct Run {
    start: u32,
    end: u32,
    same_byte: u32,
    same_ending: u32,
    /// The same byte and length, between the same neighbours.
    same_whole: u32,
}

pub(super) struct Matcher {
    data: Vec<u8>,
    runs: Vec<Run>,
    /// The run of the last search; searches only move forward.
    current: usize,
}

impl Matcher {
    pub(super) fn new(input: &[u8]) -> Self {
        // The original compares past the input's end. Its buffer there still holds the previous window, and after the
        // buffer comes a table of its own, for which any bytes that no grid has can stand.
        let buffer_end = (input.len() / WINDOW + 1) * WINDOW;
        let stale = |at: usize| match at.checked_sub(WINDOW) {
            _ if at >= buffer_end => 0xE0 + (at % 13) as u8,
            Some(earlier) => input[earlier],
            None => 0,
        };
        let padding = LONGEST + 16;
        let mut data = Vec::with_capacity(input.len() + padding);
        data.extend(input);
        data.extend((input.len()..).take(padding).map(stale));

        let (mut by_byte, mut by_ending, mut by_whole) = ([0; 256], [0; BUCKETS], [0; BUCKETS]);
        let mut runs = Vec::with_capacity(input.len() / 4);
        runs.push(Run::default());
        let (mut start, mut before) = (0, 0);
        while start <= input.len() {
            let is_single = data[start] != data[start + 1];
            let end = start + 1 + if is_single { 0 } else { common(&data[start..], &data[start + 1..]) };
            let (index, byte, next) = (runs.len() as u32, data[start], data.get(end).copied().unwrap_or(0));
            let ending = (usize::from(byte) * 263 + usize::from(next)) % BUCKETS;
            let whole = u32::from_le_bytes([before, byte, next, (end - start) as u8]).wrapping_mul(0x9E37_79B1);
            runs.push(Run {
                start: start as u32,
                end: end as u32,
                same_byte: std::mem::replace(&mut by_byte[usize::from(byte)], index),
                same_ending: std::mem::replace(&mut by_ending[ending], index),
                same_whole: std::mem::replace(&mut by_whole[(whole >> (32 - BUCKETS.ilog2())) as usize], index),
            });
            (start, before) = (end, byte);
        }
        Self { data, runs, current: 0 }
    }

    /// The match for `position` that starts at `floor` or later.
    pub(super) fn longest(&mut self, position: usize, floor: usize) -> Match {
        while self.runs[self.current].end as usize <= position {
            self.current += 1;
        }
        let (run, floor) = (self.runs[self.current], floor.max(position.saturating_sub(WINDOW - 1)));
        self.past_run(run, position, floor).unwrap_or_else(|| self.within_run(run, position, floor))
    }

    fn past_run(&self, run: Run, position: usize, floor: usize) -> Option<Match> {
        let (data, lead) = (&self.data[..], run.end as usize - position);
        if lead >= LONGEST {
            return None;
        }
        let wanted = &data[position..position + LONGEST];
        let mut best = Match { length: lead, distance: 0 };
        // The last bytes of a better match turn most candidates away in one comparison.
        let mut probe = Probe::new(data, position, lead + 1);
        let mut trail = Trail { run: run.same_ending, lead, by_whole: false };
        let (mut next_inner, mut rarest) = (self.current + 1, 0);
        loop {
            let earlier = self.runs[trail.run as usize];
            if (earlier.end as usize) < floor + trail.lead {
                return (best.distance > 0).then_some(best);
            }
            trail.run = if trail.by_whole { earlier.same_whole } else { earlier.same_ending };
            let start = earlier.end as usize - trail.lead;
            if !probe.passes(data, start) || position - start <= best.distance.max(1) {
                continue;
            }
            let length = common(&data[start..], wanted);
            if length <= best.length && length < LONGEST {
                continue;
            }
            let needed = (length + 1).min(LONGEST);
            (best, probe) = (Match { length, distance: position - start }, Probe::new(data, position, needed));
            // A better match holds every whole run of this one, so the rarest of them leads to all candidates.
            while let Some(inner) = self.runs.get(next_inner).filter(|inner| (inner.end as usize) < position + needed) {
                let gap = next_inner - inner.same_whole as usize;
                if gap > rarest {
                    rarest = gap;
                    trail = Trail { run: inner.same_whole, lead: inner.end as usize - position, by_whole: true };
                }
                next_inner += 1;
            }
        }
    }

    fn within_run(&self, run: Run, position: usize, floor: usize) -> Match {
        let wanted = (run.end as usize - position).min(LONGEST);
        let first = |run: Run| floor.max(run.start as usize);
        let mut best = Match::default();
        if first(run) + 2 <= position {
            best = Match { length: wanted, distance: if wanted == LONGEST { position - first(run) } else { 2 } };
        }
        let mut earlier = self.runs[run.same_byte as usize];
        while wanted >= 2 && earlier.end as usize > floor && (best.length < wanted || wanted == LONGEST) {
            let length = (earlier.end as usize - first(earlier)).min(wanted);
            if length == LONGEST {
                best = Match { length, distance: position - first(earlier) };
            } else if length > best.length {
                best = Match { length, distance: position - (earlier.end as usize - length) };
            }
            earlier = self.runs[earlier.same_byte as usize];
        }
        best
    }
}

/// The earlier runs that are left to try, each ending `lead` bytes into a candidate.
struct Trail {
    run: u32,
    lead: usize,
    by_whole: bool,
}

/// Up to eight bytes that a match of some length ends with.
struct Probe {
    offset: usize,
    mask: u64,
    bytes: u64,
}

impl Probe {
    fn new(data: &[u8], position: usize, length: usize) -> Self {
        let offset = length.saturating_sub(8);
        Self { offset, mask: u64::MAX >> (64 - 8 * (length - offset)), bytes: word(data, position + offset) }
    }

    fn passes(&self, data: &[u8], start: usize) -> bool {
        (word(data, start + self.offset) ^ self.bytes) & self.mask == 0
    }
}

fn word(data: &[u8], at: usize) -> u64 {
    data[at..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

/// How many bytes the two start with alike.
fn common(a: &[u8], b: &[u8]) -> usize {
    let mut length = 0;
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        let difference = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if difference != 0 {
            return length + difference.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length + a[length..].iter().zip(&b[length..]).take_while(|(a, b)| a == b).count()
}
