//! A map's layers as squares of numbers.

use super::diamond::Diamond;
use super::file::MapFile;
use super::sections::Known;
use crate::report::list;
use crate::{Error, Result};

/// One number for each tile of the square in which a map stands.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layer {
    /// The side of the square: 400, or 800 in the Definitive Edition.
    pub side: usize,
    /// The numbers as they are stored, row by row from the top. A tile that the file does not store has 0.
    pub values: Vec<u32>,
}

impl MapFile {
    /// The names of the layers whose meaning is known, such as `ground height`.
    pub fn layer_names() -> impl Iterator<Item = &'static str> {
        Known::layers().map(|known| known.name)
    }

    /// The layer of this name.
    pub fn layer(&self, name: &str) -> Result<Layer> {
        let known = Known::layers().find(|known| known.name == name).ok_or_else(|| {
            Error::refused(format!("a map has no layer `{name}`"))
                .with_hint(format!("its layers are {}", list(Self::layer_names(), usize::MAX)))
        })?;
        let diamond = Diamond::of(self.edition());
        let side = diamond.side as usize;
        let mut values = vec![0; side * side];
        for (tile, number) in diamond.tiles().zip(self.table(known)?.numbers()) {
            values[tile.y as usize * side + tile.x as usize] = number;
        }
        Ok(Layer { side, values })
    }
}
