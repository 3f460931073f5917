//! The classic game's `.aiv`: a directory of sections, most of them grids.

mod document;
mod findings;
mod paint;
mod parse;
mod plan;
mod random;
mod section;
mod tile_set;
mod write;

pub(super) use plan::Plan;
use std::borrow::Cow;

pub use section::Section;

use super::container::{COLUMNS, Frame};
use crate::binary::Cursor;
use crate::stronghold::container;
use crate::{Finding, Inspection, Result};

const USUAL_VERSION: u32 = 200;

/// An `.aiv` file, with every byte kept.
///
/// Reading is lenient: a wrong checksum or size is noted, and stops only what needs the content.
#[derive(Debug, Clone)]
pub struct AivFile {
    frame: Frame,
    sections: Vec<Section>,
    damage: Vec<Damage>,
    /// The bytes that it was read from, which a damaged file could not be made into again.
    original: Option<Vec<u8>>,
}

/// A fault of the container.
#[derive(Debug, Clone)]
struct Damage {
    /// `None` for the header.
    section: Option<u32>,
    finding: Finding,
}

impl AivFile {
    pub(crate) fn recognise(head: &[u8]) -> bool {
        let word = |index: usize| head.as_chunks().0.get(index).map(|bytes| u32::from_le_bytes(*bytes));
        let is_directory = |size: u32| (56..=20_036).contains(&size) && size % 20 == 16;
        matches!(word(0), Some(2036 | 3036))
            || (word(3) == Some(USUAL_VERSION) && (word(0).is_some_and(is_directory) || word(2) == Some(14)))
    }

    /// Reads the container and unpacks its sections.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        Self::read_owned(bytes.into())
    }

    pub(super) fn read_owned(bytes: Cow<'_, [u8]>) -> Result<Self> {
        let file = parse::file(&mut Cursor::new(&bytes))?;
        Ok(Self { original: Some(bytes.into_owned()), ..file })
    }

    pub(crate) fn inspect(bytes: &[u8]) -> Inspection {
        Cursor::inspect(bytes, |cursor| parse::file(cursor)?.ensure_sound())
    }

    /// The file's bytes: those that it was read from, if it was.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.original.clone().unwrap_or_else(|| write::pack(self))
    }

    /// The sections, in the directory's order.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    pub(super) fn unknown_sections(&self) -> impl Iterator<Item = u32> + '_ {
        self.sections.iter().map(Section::id).filter(|&id| section::lookup(id).is_none())
    }

    pub(super) fn without_unknown_sections(&self) -> Self {
        let sections = self.sections.iter().filter(|section| section::lookup(section.id).is_some()).cloned().collect();
        Self { frame: self.frame.clone(), sections, damage: self.damage.clone(), original: None }
    }

    /// The content of a known section, if it is there and has the right size.
    fn data(&self, id: u32) -> Option<&[u8]> {
        let data = &self.sections.iter().find(|section| section.id == id)?.data;
        section::lookup(id)?.shape.fits(data.len()).then_some(data)
    }

    fn number(&self, id: u32) -> Option<i32> {
        section::numbers(self.data(id)?).next()
    }

    /// Fails on any fault of the container.
    pub(super) fn ensure_sound(&self) -> Result<()> {
        container::refuse(self.damage.iter().map(|damage| &damage.finding))
    }

    /// Fails on a fault in a section that the game builds from.
    pub(super) fn ensure_plan_sound(&self) -> Result<()> {
        let in_plan = |damage: &&Damage| damage.section.and_then(section::lookup).is_some_and(|known| known.is_plan);
        container::refuse(self.damage.iter().filter(in_plan).map(|damage| &damage.finding))
    }
}
