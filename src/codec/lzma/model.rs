//! Where each probability of a stream lies.
//!
//! They are kept in blocks of eight, each a tree of three levels with its root at index 1, so that one load brings all
//! that three bits need. In a deeper tree the blocks form a heap. The constants here count blocks.

use super::range::{Block, FRESH_BLOCK};
use super::stream::Properties;

const STATES: usize = 12;
/// States below this one follow a literal.
pub(super) const FIRST_MATCH_STATE: usize = 7;
pub(super) const POSITION_STATES: usize = 16;
pub(super) const SHORTEST_MATCH: usize = 2;
/// Distance slots below this one are the distance itself.
pub(super) const FIRST_CODED_SLOT: u32 = 4;
/// Distance slots from this one on code their middle bits directly, and share one tree for the lowest.
pub(super) const FIRST_DIRECT_SLOT: u32 = 14;
pub(super) const ALIGN_BITS: u32 = 4;
/// A tree of four to six levels.
pub(super) const TWO_TIERS: usize = 1 + 8;
const THREE_TIERS: usize = TWO_TIERS + 64;

/// By state, then position state: whether a match comes (1), and whether a repeat of the last distance is long (2).
pub(super) const FLAGS_BY_POSITION: usize = 0;
/// By state: whether a match is a repeat (0), and whether its distance is past the first (1), second (3), third (7).
pub(super) const FLAGS_BY_STATE: usize = FLAGS_BY_POSITION + STATES * POSITION_STATES;
pub(super) const MATCH_LENGTH: usize = FLAGS_BY_STATE + STATES;
pub(super) const REPEAT_LENGTH: usize = MATCH_LENGTH + length::LEN;
/// By the match's length, up to 3 past the shortest.
pub(super) const SLOTS: usize = REPEAT_LENGTH + length::LEN;
/// A distance's lowest bits, by its slot.
pub(super) const LOW_BITS: usize = SLOTS + 4 * TWO_TIERS;
/// By literal context.
pub(super) const LITERALS: usize =
    (LOW_BITS + (FIRST_DIRECT_SLOT - FIRST_CODED_SLOT + 1) as usize * TWO_TIERS).next_multiple_of(4);

/// The parts of a length's model.
pub(super) mod length {
    use super::{POSITION_STATES, THREE_TIERS};

    /// Whether it is past the short ones (1), and past the medium ones (3).
    pub(crate) const CHOICE: usize = 0;
    pub(crate) const SHORT: usize = 1;
    pub(crate) const MEDIUM: usize = SHORT + POSITION_STATES;
    pub(crate) const LONG: usize = MEDIUM + POSITION_STATES;
    pub(crate) const LEN: usize = LONG + THREE_TIERS;
}

/// The parts of a literal context. A literal is decoded in three tiers, whose blocks are laid along cache lines.
pub(super) mod literal {
    /// The bits of each tier.
    pub(crate) const BITS: [usize; 3] = [2, 3, 3];
    /// Each tier's blocks, by the bits so far.
    pub(crate) const PLAIN: [usize; 3] = [100, 96, 0];
    /// For a literal after a match, while its bits agree with the byte that would have continued the match. The block
    /// and the way through it are chosen by that byte's bits, up to and with the one being decoded.
    pub(crate) const PREDICTED: [usize; 3] = [101, 104, 32];
    pub(crate) const LEN: usize = 112;
}

/// How many blocks a stream needs.
pub(super) fn len(properties: Properties) -> usize {
    LITERALS + properties.literal_contexts() * literal::LEN
}

pub(super) fn fresh(properties: Properties) -> Vec<Block> {
    vec![FRESH_BLOCK; len(properties)]
}
