//! What a bake or a merge gives back, and the facts that both tell.

use super::options::Options;
use crate::report::{Summary, byte_size, grouped};
use crate::titanfall::stbsp::StbspFile;
use crate::{Error, Finding, Remedy};

/// What a bake or a merge made.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Baked {
    /// The `.stbsp` file.
    pub bytes: Vec<u8>,
    /// The eye positions that were used. A merge does not know them.
    pub probes: Vec<[f32; 3]>,
    /// How many probes, cells and materials there are.
    pub summary: Summary,
    /// What was left out, and what looks wrong.
    pub findings: Vec<Finding>,
}

pub(super) fn summarise(title: String, file: &StbspFile, probes: u64, size: usize) -> Summary {
    let mut is_seen = vec![false; file.materials().len()];
    for entry in file.cells().flat_map(|cell| cell.entries()) {
        is_seen.get_mut(usize::from(entry.material)).into_iter().for_each(|is_seen| *is_seen = true);
    }
    let (materials, seen) = (is_seen.len(), is_seen.iter().filter(|&&is_seen| is_seen).count());
    let mut summary = Summary::new(title);
    summary.add("stbsp_version", file.version().name());
    summary.add("probes", probes);
    summary.add("cells", file.cells().count());
    summary.say("materials", materials, format!("{} ({} seen)", grouped(materials), grouped(seen)));
    summary.say("materials_seen", seen, "");
    summary.say("size", size, byte_size(size as u64));
    summary
}

pub(super) const FLOOR_HINT: &str = "check that floors face up and have no sky or tool material";
pub(super) const GIVE_PROBES: (Remedy, &str) = (Remedy::option("probes"), "gives eye positions of your own");

pub(super) fn nowhere_to_stand(options: &Options) -> Error {
    let within = if options.bounds.is_some() { " within the bounds" } else { "" };
    if options.probes.is_some() {
        return Error::refused(format!("no probe is given{within}"));
    }
    let error = Error::refused(format!("the level has no floor to stand on and no spawn point{within}")).with_detail(
        "a floor or a ramp slopes by at most 75 degrees, has 64 units of room above it, and is inside the level",
    );
    match options.bounds {
        Some(_) => error.with_hint("bounds are in world units, not in cells"),
        None => error.with_hint(FLOOR_HINT).with_remedy(GIVE_PROBES.0, GIVE_PROBES.1),
    }
}
