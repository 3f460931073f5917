//! Everything that a castle can be built of.
//!
//! Costs and workers are reported by one source, Village Studio's table, and balance mods change them.

use super::ItemKind::{
    self, Bad, Dummy, Food, Gate, Good, Industry, Keep, Military, Moat, Reserved, Stairs, Tower, Town, Trap, Wall,
    Workshop,
};

pub(super) struct Entry {
    pub(super) aiv_id: Option<u16>,
    pub(super) json_id: Option<i32>,
    pub(super) name: &'static str,
    /// Short enough to stand on the building in a picture.
    pub(super) label: &'static str,
    pub(super) kind: ItemKind,
    pub(super) side: u8,
    /// Wood, stone, iron, pitch and gold.
    pub(super) price: [u16; 5],
    pub(super) workers: u8,
    /// Whether the price or the workers are a guess.
    pub(super) is_guess: bool,
}

#[allow(clippy::too_many_arguments, reason = "it keeps the table to one line an item")]
const fn entry(
    aiv_id: Option<u16>,
    json_id: Option<i32>,
    name: &'static str,
    label: &'static str,
    kind: ItemKind,
    side: u8,
    price: [u16; 5],
    workers: u8,
) -> Entry {
    Entry { aiv_id, json_id, name, label, kind, side, price, workers, is_guess: false }
}

impl Entry {
    const fn guessed(self) -> Self {
        Self { is_guess: true, ..self }
    }
}

pub(super) const CATALOG: &[Entry] = &[
    entry(Some(10), Some(25), "high wall", "", Wall, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(11), Some(46), "low wall", "", Wall, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(12), Some(26), "high crenel", "", Wall, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(13), Some(35), "low crenel", "", Wall, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(14), Some(181), "stairs 1", "", Stairs, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(15), Some(182), "stairs 2", "", Stairs, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(16), Some(183), "stairs 3", "", Stairs, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(17), Some(184), "stairs 4", "", Stairs, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(18), Some(185), "stairs 5", "", Stairs, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(19), Some(186), "stairs 6", "", Stairs, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(20), Some(106), "moat", "", Moat, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(21), Some(106), "moat 2", "", Moat, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(22), Some(106), "moat 3", "", Moat, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(23), Some(106), "moat 4", "", Moat, 1, [0, 0, 0, 0, 0], 0),
    entry(Some(24), Some(99), "pitch ditch", "", Trap, 1, [0, 0, 0, 1, 0], 0),
    entry(Some(30), Some(110), "tower 1", "T1", Tower, 3, [0, 10, 0, 0, 0], 0),
    entry(Some(31), Some(111), "tower 2", "T2", Tower, 4, [0, 10, 0, 0, 0], 0),
    entry(Some(32), Some(112), "tower 3", "T3", Tower, 5, [0, 15, 0, 0, 0], 0),
    entry(Some(33), Some(113), "tower 4", "tower", Tower, 6, [0, 35, 0, 0, 0], 0),
    entry(Some(34), Some(114), "tower 5", "tower", Tower, 6, [0, 40, 0, 0, 0], 0),
    entry(Some(35), Some(180), "oil smelter", "oil", Military, 4, [0, 0, 10, 0, 100], 0),
    entry(Some(36), Some(312), "dog cage", "dogs", Trap, 3, [10, 0, 0, 0, 100], 0),
    entry(Some(37), Some(98), "killing pit", "", Trap, 1, [6, 0, 0, 0, 0], 0),
    entry(Some(38), Some(61), "keep", "keep", Keep, 7, [0, 0, 0, 0, 0], 0),
    entry(Some(39), Some(86), "mercenary post", "mercs", Military, 5, [10, 0, 0, 0, 0], 0),
    entry(Some(40), Some(144), "small gate A", "gate", Gate, 5, [0, 10, 0, 0, 0], 0),
    entry(Some(41), Some(145), "small gate B", "gate", Gate, 5, [0, 10, 0, 0, 0], 0),
    entry(Some(42), Some(146), "large gate A", "gate", Gate, 7, [0, 20, 0, 0, 0], 0),
    entry(Some(43), Some(147), "large gate B", "gate", Gate, 7, [0, 20, 0, 0, 0], 0),
    entry(Some(44), Some(105), "drawbridge", "bridge", Gate, 5, [10, 0, 0, 0, 0], 0),
    entry(Some(50), Some(82), "poleturner", "poleturner", Workshop, 4, [10, 0, 0, 0, 100], 1),
    entry(Some(51), Some(50), "fletcher", "fletcher", Workshop, 4, [20, 0, 0, 0, 100], 1),
    entry(Some(52), Some(83), "blacksmith", "smith", Workshop, 4, [20, 0, 0, 0, 200], 1),
    entry(Some(53), Some(85), "tanner", "tanner", Workshop, 4, [10, 0, 0, 0, 100], 1),
    entry(Some(54), Some(84), "armourer", "armourer", Workshop, 4, [20, 0, 0, 0, 100], 1),
    entry(Some(55), Some(87), "barracks", "barracks", Military, 5, [0, 15, 0, 0, 0], 0),
    entry(Some(56), Some(81), "armoury", "armoury", Military, 4, [5, 0, 0, 0, 0], 0),
    entry(Some(57), Some(88), "engineers' guild", "engineers", Military, 5, [10, 0, 0, 0, 100], 0),
    entry(Some(58), Some(89), "tunnelers' guild", "tunnelers", Military, 5, [10, 0, 0, 0, 100], 0),
    entry(Some(59), Some(65), "stables", "stables", Military, 6, [20, 0, 0, 0, 400], 0),
    entry(Some(60), Some(52), "stockpile", "stockpile", Industry, 5, [0, 0, 0, 0, 0], 0),
    entry(Some(61), Some(51), "woodcutter", "wood", Industry, 3, [3, 0, 0, 0, 0], 1),
    entry(Some(62), Some(56), "quarry", "quarry", Industry, 6, [20, 0, 0, 0, 0], 3).guessed(),
    entry(Some(63), Some(55), "ox tether", "ox", Industry, 2, [5, 0, 0, 0, 0], 1),
    entry(Some(64), Some(90), "iron mine", "iron", Industry, 4, [20, 0, 0, 0, 0], 2).guessed(),
    entry(Some(65), Some(91), "pitch rig", "pitch", Industry, 4, [20, 0, 0, 0, 0], 1).guessed(),
    entry(Some(66), Some(77), "market", "market", Industry, 5, [5, 0, 0, 0, 0], 0),
    entry(Some(70), Some(80), "granary", "granary", Food, 4, [5, 0, 0, 0, 0], 0),
    entry(Some(71), Some(72), "apple farm", "apples", Food, 10, [5, 0, 0, 0, 0], 1).guessed(),
    entry(Some(72), Some(73), "dairy farm", "dairy", Food, 10, [10, 0, 0, 0, 0], 1).guessed(),
    entry(Some(73), Some(70), "wheat farm", "wheat", Food, 9, [15, 0, 0, 0, 0], 1).guessed(),
    entry(Some(74), Some(78), "hunter", "hunter", Food, 3, [5, 0, 0, 0, 0], 1),
    entry(Some(75), Some(71), "hops farm", "hops", Food, 9, [15, 0, 0, 0, 0], 1).guessed(),
    entry(Some(76), Some(74), "mill", "mill", Food, 3, [20, 0, 0, 0, 0], 3),
    entry(Some(77), Some(75), "bakery", "bakery", Food, 4, [10, 0, 0, 0, 0], 1),
    entry(Some(78), Some(76), "brewery", "brewery", Food, 4, [10, 0, 0, 0, 0], 1),
    entry(Some(79), Some(92), "inn", "inn", Food, 5, [20, 0, 0, 0, 100], 1),
    entry(Some(80), Some(54), "hovel", "hovel", Town, 4, [6, 0, 0, 0, 0], 0),
    entry(Some(81), Some(95), "chapel", "chapel", Town, 6, [0, 0, 0, 0, 250], 1),
    entry(Some(82), Some(96), "church", "church", Town, 9, [0, 0, 0, 0, 500], 1),
    entry(Some(83), Some(97), "cathedral", "cathedral", Town, 13, [0, 0, 0, 0, 1000], 1),
    entry(Some(84), Some(93), "apothecary", "apothecary", Town, 6, [20, 0, 0, 0, 150], 1),
    entry(Some(85), Some(330), "well", "well", Town, 3, [0, 0, 0, 0, 30], 1),
    entry(Some(86), Some(342), "water pot", "water", Town, 4, [0, 0, 0, 0, 60], 3),
    entry(Some(90), Some(175), "maypole", "maypole", Good, 3, [0, 0, 0, 0, 25], 0),
    entry(Some(91), Some(324), "dancing bear", "bear", Good, 5, [0, 0, 0, 0, 20], 0),
    entry(Some(92), Some(313), "statue", "statue", Good, 2, [0, 0, 0, 0, 30], 0),
    entry(Some(93), Some(318), "shrine", "shrine", Good, 2, [0, 0, 0, 0, 30], 0),
    entry(Some(94), Some(169), "large garden", "garden", Good, 4, [0, 0, 0, 0, 30], 0).guessed(),
    entry(Some(95), Some(166), "small garden", "garden", Good, 3, [0, 0, 0, 0, 30], 0),
    entry(Some(96), Some(325), "small pond", "pond", Good, 5, [0, 0, 0, 0, 0], 0),
    entry(Some(97), Some(327), "large pond", "pond", Good, 6, [0, 0, 0, 0, 0], 0),
    entry(Some(100), Some(176), "gallows", "gallows", Bad, 2, [0, 0, 0, 0, 50], 0),
    entry(Some(101), Some(301), "cesspit", "cesspit", Bad, 5, [0, 0, 0, 0, 40], 0),
    entry(Some(102), Some(177), "stocks", "stocks", Bad, 3, [0, 0, 0, 0, 45], 0),
    entry(Some(103), Some(305), "burning stake", "stake", Bad, 3, [0, 0, 0, 0, 45], 0),
    entry(Some(104), Some(307), "dungeon", "dungeon", Bad, 5, [0, 0, 0, 0, 40], 0),
    entry(Some(105), Some(308), "rack", "rack", Bad, 3, [0, 0, 0, 0, 45], 0),
    entry(Some(106), Some(306), "gibbet", "gibbet", Bad, 2, [0, 0, 0, 0, 50], 0),
    entry(Some(107), Some(310), "chopping block", "block", Bad, 3, [0, 0, 0, 0, 45], 0),
    entry(Some(108), Some(311), "dunking stool", "stool", Bad, 5, [0, 0, 0, 0, 40], 0),
    entry(None, Some(79), "Bedouin stockade", "stockade", Military, 5, [0, 0, 0, 0, 0], 0).guessed(),
    entry(None, Some(160), "tiny garden", "garden", Good, 2, [0, 0, 0, 0, 0], 0).guessed(),
    entry(Some(2), None, "reserved ground", "", Reserved, 1, [0, 0, 0, 0, 0], 0),
    entry(None, Some(178), "European outpost", "outpost", Military, 5, [0, 0, 0, 0, 0], 0).guessed(),
    entry(None, Some(179), "Arabian outpost", "outpost", Military, 5, [0, 0, 0, 0, 0], 0).guessed(),
    entry(None, Some(53), "Bedouin outpost", "outpost", Military, 5, [0, 0, 0, 0, 0], 0).guessed(),
    // `Item::DUMMY` is the last entry.
    entry(None, Some(200), "dummy step", "", Dummy, 1, [0, 0, 0, 0, 0], 0),
];

/// For each `.aiv` id, its place in the catalogue.
pub(super) const BY_AIV_ID: [Option<u8>; 128] = {
    let (mut places, mut index) = ([None; 128], 0);
    while index < CATALOG.len() {
        if let Some(id) = CATALOG[index].aiv_id {
            places[id as usize] = Some(index as u8);
        }
        index += 1;
    }
    places
};
