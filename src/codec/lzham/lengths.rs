//! Code lengths from counts. Packer and unpacker must break every tie in the same way.

/// The most symbols that a model has.
pub(super) const MOST_SYMBOLS: usize = 314;
/// The size of arrays in which a remainder stands in for a check of each index.
const ROOM: usize = MOST_SYMBOLS.next_power_of_two();
const LARGE: usize = 255;
/// In bits.
pub(super) const LONGEST_CODE: usize = 16;

/// How a stream turns counts into code lengths.
#[derive(Clone, Copy)]
pub(super) enum Method {
    Huffman,
    /// Andrew Polar's approximation, which is quicker to build.
    Polar,
}

/// How many codes there are of each length.
pub(super) type Census = [usize; LONGEST_CODE + 1];

impl Method {
    /// The counts are at least 1, and add up to less than 32,768.
    pub(super) fn fill(self, counts: &[u16], lengths: &mut [u8]) -> Census {
        let (ranking, size) = (Ranking::of(counts), counts.len());
        let mut by_rank = [0; ROOM];
        match self {
            Self::Huffman => huffman(counts, &ranking.ranks, &mut by_rank[..size]),
            Self::Polar => polar(counts, &ranking, &mut by_rank[..size]),
        }
        lengths.iter_mut().zip(&ranking.ranks).for_each(|(length, &rank)| *length = by_rank[usize::from(rank) % ROOM]);
        let (mut census, mut rest) = ([0; _], &by_rank[..size]);
        while let Some(&length) = rest.first() {
            let run = rest.partition_point(|&other| other == length);
            census[usize::from(length).min(LONGEST_CODE)] += run;
            rest = &rest[run..];
        }
        if usize::from(by_rank[0]) > LONGEST_CODE {
            shorten(lengths, &mut census);
        }
        census
    }
}

/// The symbols by rising count, then by rising number: a counting sort, but for the few counts that are large.
struct Ranking {
    ranks: [u16; ROOM],
    /// For each count up to `LARGE`, how many are less.
    starts: [u16; LARGE + 1],
    /// The other counts, each above its symbol, sorted.
    large: Vec<u32>,
}

impl Ranking {
    #[inline(always)]
    fn of(counts: &[u16]) -> Self {
        // Each half of the symbols has its own tally, since adding to one number again and again is slow.
        let (mut ranks, [mut starts, mut later]) = ([0; ROOM], [[0_u16; LARGE + 1]; 2]);
        let (bucket, half) = (|symbol: usize| usize::from(counts[symbol]).min(LARGE), counts.len() / 2);
        let mut tally = |symbol: usize, sizes: &mut [u16; LARGE + 1]| {
            let size = &mut sizes[bucket(symbol)];
            ranks[symbol % ROOM] = std::mem::replace(size, *size + 1);
        };
        for symbol in 0..half {
            tally(symbol, &mut starts);
            tally(half + symbol, &mut later);
        }
        (2 * half..counts.len()).for_each(|symbol| tally(symbol, &mut later));

        let mut large = Vec::new();
        let ceiling = usize::from(counts.iter().fold(0, |all, count| all | count)).min(LARGE);
        if starts[LARGE] + later[LARGE] > 0 {
            let keys = (0..).zip(counts).filter(|&(_, &count)| usize::from(count) >= LARGE);
            large = keys.map(|(symbol, &count)| u32::from(count) << 16 | symbol).collect();
            large.sort_unstable();
        }
        let mut start = 0;
        for (first, second) in starts[..=ceiling].iter_mut().zip(&mut later) {
            (*first, *second, start) = (start, start + *first, start + *first + *second);
        }
        (0..half).for_each(|symbol| ranks[symbol % ROOM] += starts[bucket(symbol)]);
        (half..counts.len()).for_each(|symbol| ranks[symbol % ROOM] += later[bucket(symbol)]);
        (starts[LARGE]..).zip(&large).for_each(|(rank, &key)| ranks[key as usize % ROOM] = rank);
        Self { ranks, starts, large }
    }

    /// How many counts are less than this one, which is not above all of them.
    fn below(&self, count: usize) -> usize {
        usize::from(self.starts[count.min(LARGE)]) + self.large.partition_point(|&key| ((key >> 16) as usize) < count)
    }
}

/// Rounds each count down to a power of two, then doubles them, largest first, until they add up to one.
///
/// Lengths never rise with the rank, so each run of equal ones is found by halving, and handled at once.
fn polar(counts: &[u16], ranking: &Ranking, lengths: &mut [u8]) {
    let bits = usize::from(counts.iter().sum::<u16>()).next_power_of_two().ilog2();
    let (mut spare, mut end) = (1 << bits, counts.len());
    for power in (0..=counts.iter().fold(1, |all, count| all | count).ilog2()).rev() {
        let start = ranking.below(1 << power);
        lengths[start..end].fill((bits - power) as u8);
        (spare, end) = (spare - ((end - start) << power), start);
    }
    while spare > 0 {
        end = if end == 0 { counts.len() } else { end };
        let (length, power) = (lengths[end - 1], bits - u32::from(lengths[end - 1]));
        let start = lengths[..end].partition_point(|&other| other > length);
        let doubled = (end - start).min(spare >> power);
        lengths[end - doubled..end].fill(length - 1);
        (spare, end) = (spare - (doubled << power), start);
    }
}

/// Joins from two queues, the sorted symbols and the nodes made so far. A tie goes to the symbol.
fn huffman(counts: &[u16], ranks: &[u16], lengths: &mut [u8]) {
    let joins = counts.len() - 1;
    // An empty queue has a front that is never the lighter one.
    let [mut symbols, mut nodes] = [[u16::MAX; MOST_SYMBOLS + 1]; 2];
    counts.iter().zip(ranks).for_each(|(&count, &rank)| symbols[usize::from(rank)] = count);
    let [mut symbol_parents, mut node_parents] = [[0_u16; MOST_SYMBOLS + 1]; 2];
    let (mut symbol, mut node) = (0, 0);
    for join in 0..joins {
        let mut sum = 0;
        for _ in 0..2 {
            // Both fronts get this parent, to spare a branch: the one that stays is given another later.
            (symbol_parents[symbol], node_parents[node]) = (join as u16, join as u16);
            let takes_symbol = symbols[symbol] <= nodes[node];
            sum += symbols[symbol].min(nodes[node]);
            symbol += usize::from(takes_symbol);
            node += usize::from(!takes_symbol);
        }
        nodes[join] = sum;
    }
    let mut depths = [0_u8; MOST_SYMBOLS];
    for node in (0..joins - 1).rev() {
        depths[node] = depths[usize::from(node_parents[node])] + 1;
    }
    lengths.iter_mut().zip(symbol_parents).for_each(|(length, parent)| *length = depths[usize::from(parent)] + 1);
}

/// Cuts the lengths to the longest that is allowed, and lengthens shorter codes to make room.
#[cold]
fn shorten(lengths: &mut [u8], census: &mut Census) {
    let space: usize = (1..=LONGEST_CODE).map(|length| census[length] << (LONGEST_CODE - length)).sum();
    for _ in 1 << LONGEST_CODE..space {
        census[LONGEST_CODE] -= 1;
        if let Some(length) = (1..LONGEST_CODE).rfind(|&length| census[length] > 0) {
            census[length] -= 1;
            census[length + 1] += 2;
        }
    }
    let mut order: Vec<usize> = (0..lengths.len()).collect();
    order.sort_by_key(|&symbol| lengths[symbol]);
    let shortened = (0..).zip(*census).flat_map(|(length, number)| std::iter::repeat_n(length, number));
    order.into_iter().zip(shortened).for_each(|(symbol, length)| lengths[symbol] = length);
}
