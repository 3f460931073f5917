//! A bake from start to end.

use fearless_simd::Level;
use glam::Vec3;
use rayon::prelude::*;

use super::codes::{NO_FLOOR, NO_UV_AREA, NOTHING_SEEN, REACH_UNKNOWN};
use super::geometry::{Footing, Geometry, Triangle};
use super::grid::{CellProbes, ColumnAt};
use super::materials::Records;
use super::options::Options;
use super::parts::Stamp;
use super::probes::{self, Plan};
use super::sampling::{BINS, Histogram, Portraits, Samplers};
use super::scene::Scene;
use super::stage::Stage;
use super::summary::{Baked, FLOOR_HINT, GIVE_PROBES, nowhere_to_stand, summarise};
use crate::report::{Summary, count, grouped};
use crate::titanfall::stbsp::{Builder, EncodedColumn, Entry};
use crate::titanfall::surface;
use crate::{Context, Finding, Progress, Remedy, Result};

/// Bakes a level on all threads of the current rayon pool. `progress` counts probes.
pub fn bake(scene: &Scene, options: &Options, progress: Progress<'_>) -> Result<Baked> {
    bake_with(scene, options, Context::default().with_progress(progress))
}

/// The same, with a context that hears of the progress and can cancel the work.
pub fn bake_with(scene: &Scene, options: &Options, context: Context<'_>) -> Result<Baked> {
    let mut findings = scene.notes().to_vec();
    let records = Records::new(scene, options, &mut findings);
    let builder = Builder::new(options.version, options.conventions, &records.materials)?;
    let (stage, level) = (Stage::new(&scene.geometry, &records.skins, scene.materials.len()), Level::new());
    context.check_cancelled()?;
    let plan = match &options.probes {
        Some(given) => probes::given(given, options)?,
        None => probes::place(scene, &stage, options, level, context)?,
    };
    let Plan { columns, scenery_cells } = plan.ok_or_else(|| nowhere_to_stand(options))?;
    findings.extend(doubts_about(scene, options, scenery_cells));

    let cells = || columns.iter().flat_map(|(_, cells)| cells);
    let probes: Vec<[f32; 3]> = cells().flat_map(|cell| &cell.eyes).map(|eye| eye.to_array()).collect();
    if probes.is_empty() && options.shard.is_none() {
        return Err(nowhere_to_stand(options));
    }
    let probed_cells = cells().count();
    let portraits = Portraits::of_models(&stage);
    let samplers = Samplers::new(&stage, &portraits, options.quality, level, probes.len(), context);
    let encoded = sample_all(&columns, &samplers, &records.places, &builder)?;
    drop(samplers);
    drop(portraits);
    let mut file = rayon::join(|| builder.finish(encoded), move || drop((stage, columns))).0?;
    let blind = probed_cells - file.cells().count();
    if blind > 0 {
        let message = format!("the probes of {} see only sky or nothing", count(blind, "cell"));
        findings.push(NOTHING_SEEN.finding(message).with("cells", blind));
    }
    let bytes = match options.shard {
        Some(shard) => Stamp::new(scene, options, shard, probes.len()).seal(&mut file)?,
        None => file.to_bytes()?,
    };
    let title = options.shard.map_or("streaming data".into(), |shard| format!("shard {shard} of the streaming data"));
    let mut summary = summarise(title, &file, probes.len() as u64, bytes.len());
    summary.add("quality", options.quality.to_string());
    describe_level(&mut summary, scene);
    describe_scenery(&mut summary, scenery_cells, probed_cells, options.reachable_only);
    summary.say("shard", options.shard.map(|shard| shard.to_string()), "");
    Ok(Baked { bytes, probes, summary, findings })
}

/// The columns from which anything is seen. `places` has the file's material for each of the scene's.
fn sample_all(
    columns: &[(ColumnAt, Vec<CellProbes>)],
    samplers: &Samplers<'_>,
    places: &[u32],
    builder: &Builder,
) -> Result<Vec<EncodedColumn>> {
    let entry = |(key, coverage): (u32, f32)| Entry {
        material: places[(key / BINS) as usize] as u16,
        bin: (key % BINS) as u8,
        coverage,
    };
    let sample = |(column, probes): &(ColumnAt, Vec<CellProbes>)| {
        let eyes_of = |cell| probes.iter().find(|probes| probes.cell == cell).map_or(&[][..], |probes| &probes.eyes);
        let eyes: Vec<&[Vec3]> = column.cells().map(eyes_of).collect();
        let entries = |histogram: Histogram| histogram.into_iter().map(entry).collect();
        let cells: Vec<Vec<Entry>> = samplers.cells(&eyes)?.into_iter().map(entries).collect();
        cells.iter().any(|cell| !cell.is_empty()).then(|| builder.encode(column.first_cell(), &cells)).transpose()
    };
    columns.par_iter().with_max_len(1).filter_map(|column| sample(column).transpose()).collect()
}

fn describe_level(summary: &mut Summary, scene: &Scene) {
    let Geometry { world, models, props, .. } = &scene.geometry;
    let fronts = |triangles: &Vec<Triangle>| triangles.iter().filter(|triangle| !triangle.is_reverse).count() as u64;
    let sizes: Vec<u64> = models.iter().map(fronts).collect();
    let seen = props.iter().filter(|prop| prop.skin.is_some());
    summary.add("triangles", fronts(world) + seen.clone().map(|prop| sizes[prop.model as usize]).sum::<u64>());
    let seen = seen.count() as u64;
    let left_out = u64::from(scene.props_left_out);
    for (key, number) in
        [("static_props", seen), ("static_props_left_out", left_out), ("entity_models", props.len() as u64 - seen)]
    {
        summary.say(key, number, if number > 0 { grouped(number) } else { String::new() });
    }
}

fn describe_scenery(summary: &mut Summary, scenery: Option<usize>, baked: usize, is_left_out: bool) {
    let text = match scenery {
        None | Some(0) => String::new(),
        Some(cells) if is_left_out => format!("{} left out", grouped(cells)),
        Some(cells) => format!(
            "{} ({:.0}%) that no pilot is seen to reach from a spawn point; {} leaves them out",
            grouped(cells),
            100.0 * cells as f64 / baked as f64,
            Remedy::option("reachable_only"),
        ),
    };
    summary.say("scenery_cells", scenery, text);
}

fn doubts_about(scene: &Scene, options: &Options, scenery_cells: Option<usize>) -> Vec<Finding> {
    let Geometry { world, models, props, .. } = &scene.geometry;
    let mut findings = Vec::new();
    let has_uv_area = |triangle: &Triangle| triangle.surface.is_drawn() && surface::has_uv_area(triangle.uv);
    if !scene.materials.is_empty() && !world.iter().chain(models.iter().flatten()).any(has_uv_area) {
        let message = "no triangle has any UV area, so the bins say little: where UVs do not change, the bin is 15";
        findings.push(NO_UV_AREA.finding(message).with_fix("compile or export the level with its UVs"));
    }
    let carries = |triangle: &Triangle| triangle.footing().is_some_and(|footing| footing != Footing::Wall);
    if options.probes.is_none() && !world.iter().any(carries) && !props.iter().any(|prop| prop.is_solid) {
        let message = "the level has no floor, so only the cells around spawn points are baked";
        findings.push(NO_FLOOR.finding(message).with_fix(FLOOR_HINT).with_remedy(GIVE_PROBES.0, GIVE_PROBES.1));
    }
    if options.reachable_only && options.probes.is_none() && scenery_cells.is_none() {
        let message = "without a spawn point nothing tells what can be reached, so every floor is baked";
        findings
            .push(REACH_UNKNOWN.finding(message).with_fix("add a spawn point, or keep the map's .ent files beside it"));
    }
    findings
}
