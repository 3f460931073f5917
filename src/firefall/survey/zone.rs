//! What a `.zone` tells about the game's coordinates.

use crate::binary::FILE_BYTES;
use crate::firefall::minimap::WorldDir;
use crate::firefall::minimap::zone_file::{self, ChunkRange, ZoneFile};
use crate::report::Value;
use crate::{Context, Result, Source};

const MOST_LAYER_IDS: usize = 64;

pub(super) fn evidence(file: &dyn Source, context: &Context<'_>) -> Result<Value> {
    let zone = ZoneFile::read(file)?;
    let range = zone.ranges.first().copied();
    let origin = zone.origin(context.name).ok();
    // If the origin is right, the zone's own bounds lie within this.
    let extent = range.zip(origin).and_then(|(range, origin)| {
        let [first, end] = range.corners().map(|corner| origin.locate(range.face, corner));
        Some([first?, end?])
    });
    let inside = zone.bounds.zip(extent).map(|([min, max], [first, end])| {
        (0..2).all(|axis| first[axis] <= min[axis].into() && f64::from(max[axis]) <= end[axis])
    });
    let strays = range.map(|range| zone.chunks.iter().filter(|&&chunk| !range.contains(chunk)).count());
    let stopped = zone
        .error
        .as_ref()
        .map(|error| Value::Map(vec![("error", error.kind().code().into()), ("offset", error.offset().into())]));
    Ok(Value::Map(vec![
        ("version", zone.version.into()),
        ("layers", zone.layers.keys().take(MOST_LAYER_IDS).map(|id| format!("{id:#X}")).collect()),
        ("unmarked_layers", (zone.layers.values().sum::<usize>() - zone.marked_layers).into()),
        ("stopped", stopped.into()),
        ("ranges", zone.ranges.len().into()),
        ("chunks", zone.chunks.len().into()),
        ("chunks_outside_range", strays.into()),
        ("off_centre", zone_file::off_centre(context.name).is_some().into()),
        ("extent", extent.into()),
        ("bounds", zone.bounds.into()),
        ("bounds_inside_extent", inside.into()),
        ("map_tiles", range.and_then(|range| map_tiles(context, range)).into()),
    ]))
}

/// How many tiles the directory beside the file lists, and how many of them lie over the range.
fn map_tiles(context: &Context<'_>, range: ChunkRange) -> Option<Value> {
    let source = context.folder.open(&zone_file::name_beside(context.name, "worldDir")).ok()??;
    let directory = WorldDir::read(&source.read_all(FILE_BYTES).ok()?).ok()?;
    let zone = directory.zone(&Context::default()).ok()?;
    let over = zone
        .tiles()
        .iter()
        .filter(|tile| tile.position.is_some_and(|at| range.meets(tile.face, tile.zoom, at)))
        .count();
    Some(Value::Map(vec![("listed", zone.tiles().len().into()), ("over_range", over.into())]))
}
