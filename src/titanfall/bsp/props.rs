//! The static props in a map's game lump.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};

use super::lumps::{LumpKind, Lumps, Record};
use crate::binary::Cursor;
use crate::report::{count, grouped};
use crate::titanfall::limits::PROPS;
use crate::titanfall::surface::{normal_name, until_nul};
use crate::{Error, ErrorKind, Result};

pub(super) const GAME_LUMP: LumpKind = LumpKind::new(0x23, "game lump", 1);
const VERSION: u16 = 13;
const PATH_SIZE: usize = 128;
const PROP_SIZE: usize = 64;

/// A model at a place, before the model is looked for.
pub(super) struct Placed {
    pub path: String,
    /// `None` for a model that an entity places.
    pub skin: Option<u16>,
    pub origin: Vec3,
    pub angles: DVec3,
    pub scale: f32,
    pub solid: bool,
}

#[derive(Default)]
pub(super) struct StaticProps {
    pub placed: Vec<Placed>,
    /// How many the lump says that it has.
    pub claimed: u32,
    /// Why the first of those that are not `placed` cannot be used.
    pub fault: Option<Error>,
    /// The values of the field `solid` that occur, and every bit of the flags that does. Neither's meaning is settled.
    pub solid_values: BTreeSet<u8>,
    pub flag_bits: u8,
}

impl StaticProps {
    /// Fails only for a map that is past a limit: damage here leaves the rest of the map usable.
    pub fn read(lumps: &Lumps<'_>) -> Result<Self> {
        let mut props = Self::default();
        let read = lumps
            .read(GAME_LUMP)
            .and_then(|lump| props.read_lump(&mut Cursor::new(&lump.bytes), lumps.offset_of(GAME_LUMP).into()));
        match read {
            Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
            Err(error) => props.fault = Some(error),
            Ok(()) => {}
        }
        Ok(props)
    }

    /// The cursor holds just the lump, which the map's header says is at `offset_in_map`.
    pub fn read_lump(&mut self, cursor: &mut Cursor<'_>, offset_in_map: u64) -> Result<()> {
        let (start, size) = (cursor.offset(), cursor.rest().len() as u64);
        let entries = if size == 0 { 0 } else { cursor.u32("entries")? };
        for _ in 0..entries {
            let id = cursor.bytes("id", 4)?;
            let [_, version] = cursor.array("flags and version", u16::from_le_bytes)?;
            let (offset, length) = (u64::from(cursor.u32("offset")?), u64::from(cursor.u32("length")?));
            if id != b"prps" || length == 0 {
                continue;
            } else if version != VERSION {
                return Err(Error::unsupported(format!(
                    "their records have version {version}, and only {VERSION} is read"
                )));
            }
            // The offset counts from the start of the .bsp, even where the lump is a file of its own.
            let inside = offset.checked_sub(offset_in_map).filter(|&inside| inside < size).map(|inside| start + inside);
            let content = if entries == 1 { Some(cursor.offset()) } else { inside };
            let content = content.ok_or_else(|| Error::malformed("their offset lies outside the game lump"))?;
            return cursor.region("static props", content, start + size - content, |props| self.read_props(props));
        }
        Ok(())
    }

    fn read_props(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        let path = |bytes: &[u8]| normal_name(&String::from_utf8_lossy(until_nul(bytes)));
        let paths = cursor.u32("model count")?;
        let paths = (0..cursor.expect("model paths", paths.into(), PATH_SIZE as u64)?)
            .map(|index| cursor.described(format_args!("model {index}"), PATH_SIZE as u64, path).map(path))
            .collect::<Result<Vec<_>>>()?;
        self.claimed = cursor.u32("prop count")?;
        cursor.array::<_, _, 2>("unknown counts", u32::from_le_bytes)?;
        PROPS.check(u64::from(self.claimed).min((cursor.rest().len() / PROP_SIZE) as u64))?;
        for index in 0..self.claimed {
            let describe = |bytes: &[u8]| match Placed::of(Record(bytes), &paths) {
                Ok(Placed { path, origin, angles, scale, skin, .. }) => {
                    format!(
                        "{path} at {origin}, angles {}, scale {scale}, skin {}",
                        angles.as_vec3(),
                        skin.unwrap_or(0)
                    )
                }
                Err(fault) => fault,
            };
            let record = Record(cursor.described(format_args!("prop {index}"), PROP_SIZE as u64, describe)?);
            self.solid_values.insert(record.u8(30));
            self.flag_bits |= record.u8(31);
            match Placed::of(record, &paths) {
                Ok(placed) => self.placed.push(placed),
                Err(fault) => drop(self.fault.get_or_insert_with(|| Error::malformed(format!("prop {index} {fault}")))),
            }
        }
        Ok(())
    }
}

impl Placed {
    fn of(record: Record<'_>, paths: &[String]) -> Result<Self, String> {
        let (origin, angles) = (Vec3::from(record.f32s(0)), Vec3::from(record.f32s(12)));
        let ([scale], model) = (record.f32s(24), record.u16(28));
        let Some(path) = paths.get(usize::from(model)) else {
            return Err(format!("has model {}, and the map names {}", grouped(model), count(paths.len(), "model")));
        };
        if !(origin.is_finite() && angles.is_finite() && scale.is_finite() && scale > 0.0) {
            return Err(format!("has the origin {origin}, the angles {angles} and the scale {scale}"));
        }
        let (skin, solid) = (Some(record.u16(32)), record.u8(30) != 0);
        Ok(Self { path: path.clone(), skin, origin, angles: angles.as_dvec3(), scale, solid })
    }
}
