//! Code lengths from counts. Packer and unpacker must break every tie in the same way.

/// The most symbols that a model has.
pub(super) const MOST_SYMBOLS: usize = 314;
/// In bits.
pub(super) const LONGEST_CODE: usize = 16;

/// How a stream turns counts into code lengths.
#[derive(Clone, Copy)]
pub(super) enum Method {
    Huffman,
    /// Andrew Polar's approximation, which is quicker to build.
    Polar,
}

impl Method {
    /// The counts are at least 1, and add up to less than 32,768.
    pub(super) fn fill(self, counts: &[u16], lengths: &mut [u8]) {
        let mut order = [0; MOST_SYMBOLS];
        let order = &mut order[..counts.len()];
        sort_by_count(counts, order);
        match self {
            Self::Huffman => huffman(counts, order, lengths),
            Self::Polar => polar(counts, order, lengths),
        }
    }
}

/// By rising count, then by rising number: a counting sort, but for the few counts that are large.
fn sort_by_count(counts: &[u16], order: &mut [u16]) {
    const LARGE: u16 = 255;
    let bucket = |count: u16| usize::from(count.min(LARGE));
    let mut starts = [0_u16; LARGE as usize + 1];
    counts.iter().for_each(|&count| starts[bucket(count)] += 1);
    let first_large = counts.len() - usize::from(starts[bucket(LARGE)]);
    let largest = counts.iter().copied().max().unwrap_or(0);
    starts[..=bucket(largest)].iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
    for (symbol, &count) in (0..).zip(counts) {
        let start = &mut starts[bucket(count)];
        order[usize::from(*start)] = symbol;
        *start += 1;
    }
    order[first_large..].sort_unstable_by_key(|&symbol| (counts[usize::from(symbol)], symbol));
}

/// Rounds each count down to a power of two, then doubles them, largest first, until they add up to one.
fn polar(counts: &[u16], order: &[u16], lengths: &mut [u8]) {
    let total = counts.iter().map(|&count| u32::from(count)).sum::<u32>().next_power_of_two();
    let mut spare = total;
    for (length, &count) in lengths.iter_mut().zip(counts) {
        let power = (count | 1).ilog2();
        spare -= 1 << power;
        *length = (total.ilog2() - power) as u8;
    }
    for &symbol in order.iter().rev().cycle() {
        if spare == 0 {
            break;
        }
        let length = &mut lengths[usize::from(symbol)];
        if let Some(left) = spare.checked_sub(total >> *length) {
            (spare, *length) = (left, *length - 1);
        }
    }
}

/// Joins from two queues, the sorted symbols and the nodes made so far. A tie goes to the symbol.
fn huffman(counts: &[u16], order: &[u16], lengths: &mut [u8]) {
    let joins = order.len() - 1;
    // An empty queue has a front that is never the lighter one.
    let [mut symbols, mut nodes] = [[u16::MAX; MOST_SYMBOLS + 1]; 2];
    symbols.iter_mut().zip(order).for_each(|(weight, &symbol)| *weight = counts[usize::from(symbol)]);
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
    for (&symbol, &parent) in order.iter().zip(&symbol_parents) {
        lengths[usize::from(symbol)] = depths[usize::from(parent)] + 1;
    }
    if usize::from(lengths[usize::from(order[0])]) > LONGEST_CODE {
        shorten(lengths);
    }
}

/// Cuts the lengths to the longest that is allowed, and lengthens shorter codes to make room.
#[cold]
fn shorten(lengths: &mut [u8]) {
    let mut of_length = [0_usize; LONGEST_CODE + 1];
    lengths.iter().for_each(|&length| of_length[usize::from(length).min(LONGEST_CODE)] += 1);
    let space: usize = (1..=LONGEST_CODE).map(|length| of_length[length] << (LONGEST_CODE - length)).sum();
    for _ in 1 << LONGEST_CODE..space {
        of_length[LONGEST_CODE] -= 1;
        if let Some(length) = (1..LONGEST_CODE).rfind(|&length| of_length[length] > 0) {
            of_length[length] -= 1;
            of_length[length + 1] += 2;
        }
    }
    let mut order: Vec<usize> = (0..lengths.len()).collect();
    order.sort_by_key(|&symbol| lengths[symbol]);
    let shortened = (0..).zip(of_length).flat_map(|(length, number)| std::iter::repeat_n(length, number));
    order.into_iter().zip(shortened).for_each(|(symbol, length)| lengths[symbol] = length);
}
