//! What is known of a stream before it is decoded, and after.

/// How many bits of the previous byte (`lc`) and of the position (`lp`, `pb`) select probabilities.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Properties {
    pub(super) lc: u32,
    pub(super) lp: u32,
    pub(super) pb: u32,
}

impl Properties {
    /// What LZMA encoders use unless told otherwise.
    pub(crate) const USUAL: Self = Self { lc: 3, lp: 0, pb: 2 };

    pub(crate) fn from_byte(byte: u8) -> Option<Self> {
        let byte = u32::from(byte);
        (byte < 9 * 5 * 5).then_some(Self { lc: byte % 9, lp: byte / 9 % 5, pb: byte / 45 })
    }

    pub(crate) fn to_byte(self) -> u8 {
        (self.pb * 45 + self.lp * 9 + self.lc) as u8
    }

    pub(super) fn literal_contexts(self) -> usize {
        1 << (self.lc + self.lp)
    }
}

/// Why a stream did not fill its output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LzmaError {
    Corrupt,
    CutOff,
}

/// How a stream that filled its output ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct StreamEnd {
    /// The stream's length in bytes.
    pub(crate) consumed: usize,
    /// Whether it ends as an encoder would end it. A damaged stream almost never does.
    pub(crate) clean: bool,
}

pub(crate) type Outcome = Result<StreamEnd, LzmaError>;

/// Streams that lie back to back, each starting where the one before it ended.
pub(crate) struct Job<'a> {
    pub(super) input: &'a [u8],
    pub(super) streams: std::vec::IntoIter<(Properties, &'a mut [u8])>,
    /// Of the streams so far, as if they were one.
    pub(super) outcome: Outcome,
}

impl<'a> Job<'a> {
    /// `streams` gives each one's properties and the output that it must fill.
    pub(crate) fn new(input: &'a [u8], streams: Vec<(Properties, &'a mut [u8])>) -> Self {
        Self { input, streams: streams.into_iter(), outcome: Ok(StreamEnd { consumed: 0, clean: true }) }
    }

    /// The properties, input and output of the next stream, unless one has failed.
    pub(super) fn next_stream(&mut self) -> Option<(Properties, &'a [u8], &'a mut [u8])> {
        let input = &self.input[self.outcome.ok()?.consumed..];
        self.streams.next().map(|(properties, output)| (properties, input, output))
    }

    pub(super) fn record(&mut self, outcome: Outcome) {
        self.outcome = self.outcome.and_then(|before| {
            outcome.map(|end| StreamEnd { consumed: before.consumed + end.consumed, clean: before.clean && end.clean })
        });
    }
}
