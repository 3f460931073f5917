//! The families of items.

use serde::Serialize;

/// The family of an item, which decides its colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ItemKind {
    /// The keep.
    Keep,
    /// Walls and crenels.
    Wall,
    /// Stairs, at six heights.
    Stairs,
    /// Towers.
    Tower,
    /// Gates and the drawbridge.
    Gate,
    /// Moat.
    Moat,
    /// Pitch ditches, killing pits and dog cages.
    Trap,
    /// Barracks, guilds, stables, the armoury and the like.
    Military,
    /// Workshops that make weapons.
    Workshop,
    /// Stockpile, market and raw materials.
    Industry,
    /// Farms, food and ale.
    Food,
    /// Hovels, churches, wells and the apothecary.
    Town,
    /// What raises the people's spirits.
    Good,
    /// What frightens them.
    Bad,
    /// Yard tiles that belong to no building. Some authors paint them.
    Reserved,
    /// An id that no edition knows.
    Unknown,
    /// A step of the Definitive Edition that builds nothing and only passes time.
    Dummy,
}

impl ItemKind {
    /// The family's name in a legend or a palette.
    pub fn name(self) -> &'static str {
        self.look().0
    }

    pub(super) fn look(self) -> (&'static str, u32) {
        match self {
            Self::Keep => ("keep", 0x882255),
            Self::Wall => ("walls", 0x7B8087),
            Self::Stairs => ("stairs", 0xF4F1E8),
            Self::Tower => ("towers", 0x3F4753),
            Self::Gate => ("gates", 0x8A5A2B),
            Self::Moat => ("moat", 0x5FA8D8),
            Self::Trap => ("traps", 0xD9662B),
            Self::Military => ("military", 0xCC6677),
            Self::Workshop => ("weapon workshops", 0x5B55A8),
            Self::Industry => ("industry and trade", 0xA39A45),
            Self::Food => ("food and ale", 0xF0C75A),
            Self::Town => ("town", 0x44AA99),
            Self::Good => ("good things", 0x8FCB73),
            Self::Bad => ("bad things", 0xB57BC4),
            Self::Reserved => ("reserved ground", 0xD3CBAE),
            Self::Unknown => ("unknown", 0xFF2BD6),
            Self::Dummy => ("dummy steps", 0xD3CBAE),
        }
    }
}
