//! A bake from start to end.

use std::collections::{BTreeMap, BTreeSet};

use fearless_simd::Level;
use rayon::prelude::*;

use super::grid::{CellProbes, ColumnAt};
use super::options::Options;
use super::parts::Stamp;
use super::probes::{Area, Plan};
use super::sampling::Samplers;
use super::scene::{Scene, Triangle};
use super::tree::{BINS, Trees};
use crate::report::{Summary, byte_size, count, grouped, list};
use crate::titanfall::stbsp::{Builder, EncodedColumn, Entry, Material, StbspFile};
use crate::{Error, Finding, Progress, Result};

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

/// Bakes a level on all threads of the current rayon pool. `progress` counts probes.
pub fn bake(scene: &Scene, options: &Options, progress: Progress<'_>) -> Result<Baked> {
    let mut findings = scene.notes().to_vec();
    let builder = Builder::new(options.version, options.conventions, &materials(scene, options, &mut findings))?;
    let (area, trees) =
        rayon::join(|| Area::of(scene, options), || Trees::new(&scene.triangles, scene.materials.len()));
    let area = area?.ok_or_else(|| nowhere_to_stand(options))?;
    findings.extend(doubts_about(scene, options));

    let level = Level::new();
    let plan = if options.probes.is_some() { area.into_given() } else { area.place(scene, &trees, level) };
    let cells = || plan.iter().flat_map(|(_, cells)| cells);
    let probes: Vec<[f32; 3]> = cells().flat_map(|cell| &cell.eyes).map(|eye| eye.to_array()).collect();
    if probes.is_empty() && options.shard.is_none() {
        return Err(nowhere_to_stand(options));
    }
    let columns = sample_all(&plan, &Samplers::new(&trees, options.quality, level, probes.len(), progress), &builder)?;
    let probed_cells = cells().count();
    let mut file = rayon::join(|| builder.finish(columns), move || drop((trees, plan))).0?;
    let blind = probed_cells - file.cells().count();
    if blind > 0 {
        let message = format!("the probes of {} see only sky or nothing", count(blind, "cell"));
        findings.push(Finding::warning("nothing-seen", message).with("cells", blind));
    }
    let bytes = match options.shard {
        Some(shard) => Stamp::new(scene, options, shard, probes.len()).seal(&mut file)?,
        None => file.to_bytes()?,
    };
    let title = options.shard.map_or("streaming data".into(), |shard| format!("shard {shard} of the streaming data"));
    let mut summary = summarise(title, &file, probes.len() as u64, bytes.len());
    summary.add("quality", options.quality.to_string());
    summary.add("triangles", scene.triangles.iter().filter(|triangle| !triangle.is_reverse).count());
    let props = scene.static_props;
    summary.say("static_props_left_out", props, if props > 0 { grouped(props) } else { String::new() });
    summary.say("shard", options.shard.map(|shard| shard.to_string()), "");
    Ok(Baked { bytes, probes, summary, findings })
}

/// The columns from which anything is seen.
fn sample_all(plan: &Plan, samplers: &Samplers<'_>, builder: &Builder) -> Result<Vec<EncodedColumn>> {
    let entry =
        |(key, coverage): (u32, f32)| Entry { material: (key / BINS) as u16, bin: (key % BINS) as u8, coverage };
    let sample = |(column, probes): &(ColumnAt, Vec<CellProbes>)| {
        let sample_cell = |cell: [i32; 2]| match probes.iter().find(|probes| probes.cell == cell) {
            Some(probes) => samplers.cell(&probes.eyes).into_iter().map(entry).collect(),
            None => Vec::new(),
        };
        let cells: Vec<Vec<Entry>> = column.cells().collect::<Vec<_>>().into_par_iter().map(sample_cell).collect();
        cells.iter().any(|cell| !cell.is_empty()).then(|| builder.encode(column.first_cell(), &cells))
    };
    plan.par_iter().with_max_len(1).filter_map(sample).collect()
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

fn materials(scene: &Scene, options: &Options, findings: &mut Vec<Finding>) -> Vec<Material> {
    let mut listed = BTreeMap::<&str, BTreeSet<&str>>::new();
    for material in &options.vmt_materials {
        listed.entry(&material.name).or_default().extend(material.textures.iter().map(String::as_str));
    }
    let material = |name: &String| match listed.remove(name.as_str()) {
        Some(textures) => Material::vmt(name, textures),
        None => Material::world(name),
    };
    let materials = scene.materials.iter().map(material).collect();
    if !listed.is_empty() {
        let message = format!("listed as .vmt, but not on any surface of the level: {}", list(listed.keys(), 5));
        findings.push(Finding::warning("unused-vmt", message));
    }
    materials
}

fn doubts_about(scene: &Scene, options: &Options) -> Vec<Finding> {
    let mut findings = Vec::new();
    let has_uv_area = |triangle: &Triangle| {
        let [a, b, c] = triangle.uv;
        triangle.surface.is_counted() && (b - a).perp_dot(c - a).abs() > 0.0
    };
    if !scene.materials.is_empty() && !scene.triangles.iter().any(has_uv_area) {
        let message = "no triangle has any UV area, so the bins say little: where UVs do not change, the bin is 15";
        findings.push(Finding::warning("no-uv-area", message).with_fix("compile or export the level with its UVs"));
    }
    if options.probes.is_none() && !scene.triangles.iter().any(Triangle::is_floor) {
        let message = "the level has no floor, so only the cells with spawn points are baked";
        findings.push(Finding::warning("no-floor", message).with_fix(FLOOR_HINT));
    }
    findings
}

const FLOOR_HINT: &str =
    "check that floors face up and have no sky or tool material, or give eye positions with --probes";

pub(super) fn nowhere_to_stand(options: &Options) -> Error {
    let within = if options.bounds.is_some() { " within the bounds" } else { "" };
    match options.probes {
        Some(_) => Error::refused(format!("no probe is given{within}")),
        None => Error::refused(format!("the level has no floor to stand on and no spawn point{within}"))
            .with_detail("a floor slopes by at most 43 degrees, has 64 units of room above it, and is inside the level")
            .with_hint(if options.bounds.is_some() { "bounds are in world units, not in cells" } else { FLOOR_HINT }),
    }
}
