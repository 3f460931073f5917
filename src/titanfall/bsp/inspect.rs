//! The lumps of a map with their byte ranges, and the fields of its static props.

use super::lumps::{self, LumpKind};
use super::props::{GAME_LUMP, StaticProps};
use super::{brushes, meshes, placement};
use crate::binary::Cursor;
use crate::report::count;
use crate::{Inspection, Result};

pub(super) fn inspect(bytes: &[u8]) -> Inspection {
    Cursor::inspect(bytes, read)
}

fn read(cursor: &mut Cursor<'_>) -> Result<()> {
    let known: Vec<LumpKind> = [meshes::LUMPS, &brushes::LUMPS, &placement::LUMPS, &[GAME_LUMP]].concat();
    let places = lumps::read_header(cursor)?.1.into_iter().enumerate();
    let mut stored: Vec<_> = places.filter(|(_, [_, length])| *length > 0).collect();
    stored.sort_by_key(|&(_, place)| place);
    // A lump that is cut off may be in a file of its own, so the others are still listed.
    let mut outcome = Ok(());
    for (number, place) in stored {
        let ([offset, length], kind) = (place.map(u64::from), known.iter().find(|kind| kind.number == number));
        let name = kind.map_or_else(|| format!("lump {number:#04X}"), LumpKind::to_string);
        let value = match kind {
            Some(kind) if kind.stride > 1 => {
                format!("{} of {} bytes", count(length / kind.stride as u64, "record"), kind.stride)
            }
            Some(_) => count(length, "byte"),
            None => format!("{}, which a bake does not need", count(length, "byte")),
        };
        let listed = cursor.region(&name, offset, length, |lump| match number == GAME_LUMP.number {
            true => StaticProps::default().read_lump(lump, offset),
            false => lump.described("content", length, |_| value).map(drop),
        });
        outcome = outcome.and(listed);
    }
    outcome
}
