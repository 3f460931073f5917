//! Reads a level from glTF 2, as modelling tools export it.

mod data;
mod meshes;
mod nodes;
mod schema;

use glam::{DAffine3, DVec3};
use serde_json::Value;

use self::data::Data;
use self::meshes::Meshes;
use self::schema::{Preamble, Primitive, Root};
use super::codes::{NEWER_GLTF, UNKNOWN_EXTENSION, UNNAMED_MATERIAL};
use super::geometry::{Extent, Prop, is_within_reach};
use super::limits::{GLTF_BYTES, PLACED_VERTICES, TRIANGLES};
use super::scene::Scene;
use super::scene::builder::SceneBuilder;
use crate::report::{count, list};
use crate::titanfall::GameFiles;
use crate::titanfall::bsp::Finish;
use crate::titanfall::surface::Triangle;
use crate::{Context, Error, Finding, Result, Source, json, text};

/// Extensions without which geometry cannot be found.
const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];
/// How the names of those extensions start that are read, or that change only shading, images or animation.
const HARMLESS_EXTENSIONS: [&str; 13] = [
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "MSFT_packing_",
    "ADOBE_materials_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_techniques_",
    "KHR_animation_",
    "KHR_xmp",
];
/// A mesh of no more triangles than this is quicker to draw as a part of the world than as a prop.
const SIMPLE_MESH: usize = 16;
/// So is one that is wider than this, while the world has room.
const WIDE_MESH: f32 = 1024.0;
const ROOM_FOR_COPIES: u64 = 250_000;

type Parts = [(Vec<Triangle>, Finish)];

pub(super) fn may_be_gltf(start: &[u8]) -> bool {
    let first = start.iter().find(|byte| byte.is_ascii_graphic());
    start.starts_with(b"glTF") || first == Some(&b'{')
}

pub(super) fn read(source: &dyn Source, game: &GameFiles, context: Context<'_>) -> Result<Scene> {
    let bytes = source.read_all(GLTF_BYTES)?;
    let export_again = |error: Error| error.with_hint("a level must be a Titanfall 2 .bsp, or glTF 2 as .glb or .gltf");
    let (text, chunk) = data::split(&bytes).map_err(export_again)?;
    let text = text::decode(text)?;
    let mut scene = SceneBuilder::default();
    let preamble: Preamble = json::parse(&text).map_err(export_again)?;
    check_version(&preamble, &mut scene.notes).map_err(export_again)?;
    let root: Root = json::parse(&text).map_err(export_again)?;
    check_extensions(&preamble, &root, &mut scene.notes)?;
    let data = Data::load(&root, chunk, context)?;
    let places = nodes::places(&root, &data, &mut scene)?;

    // Meshes can share their data, so the total is checked before any is read.
    let sizes = places.keys().map(|&mesh| meshes::size(&root, &root.meshes[mesh]));
    let [vertices, mut triangles] = sizes.fold([0_u64; 2], |all, own| [0, 1].map(|at| all[at].saturating_add(own[at])));
    TRIANGLES.check(triangles).and(PLACED_VERTICES.check(vertices))?;

    let game = game.search(context);
    scene.notes.extend(crate::titanfall::bsp::unreadable_archives(&game));
    let (mut meshes, mut room, mut unnamed) = (Meshes::new(&root, &data, &game), ROOM_FOR_COPIES, 0);
    for (&index, places) in &places {
        let mesh = &root.meshes[index];
        let parts = meshes.read(mesh).map_err(|error| error.within(format_args!("mesh {index}")))?;
        let (size, extent) = (meshes::size(&root, mesh)[1], extent_of(&parts));
        let is_model = places.len() > 1
            && parts.iter().all(|(_, finish)| finish.surface.is_drawn())
            && parts.iter().map(|(triangles, _)| triangles.len()).sum::<usize>() > SIMPLE_MESH
            && is_within_reach(extent.size());
        // As the mesh is, and mirrored.
        let mut models = [None; 2];
        for (number, &place) in places.iter().enumerate() {
            let (origin, matrix) = (place.translation.as_vec3(), place.matrix3.as_mat3());
            let is_wide = size <= room && extent.placed(origin, matrix).size().max_element() > WIDE_MESH;
            if is_model && !is_wide && Prop::is_regular(matrix) {
                add_prop(&mut scene, &parts, place, &mut models);
                continue;
            }
            room -= if is_model && is_wide { size } else { 0 };
            triangles += if number > 0 { size } else { 0 };
            TRIANGLES.check(triangles)?;
            parts.iter().for_each(|(triangles, finish)| scene.add_to_world(placed(triangles, place), *finish));
        }
        let name = |primitive: &Primitive| meshes::game_name(root.materials.get(primitive.material?)?);
        unnamed += mesh.primitives.iter().filter(|primitive| name(primitive).is_none()).count() * places.len();
    }
    if unnamed > 0 {
        let message = format!("{} without a named material: baked as `unnamed`", count(unnamed, "mesh part"));
        let fix = "name each material by its path in the game, such as world/dev/dev_white_512";
        scene.notes.push(UNNAMED_MATERIAL.finding(message).with_fix(fix));
    }
    scene.materials = meshes.materials;
    Ok(scene.finish())
}

fn check_version(Preamble { asset, .. }: &Preamble, notes: &mut Vec<Finding>) -> Result<()> {
    let text = |version: &Value| version.as_str().map_or_else(|| version.to_string(), |text| text.trim().to_owned());
    let version = text(&asset.version);
    if version.split('.').next() != Some("2") {
        return Err(Error::unsupported(format!("this is glTF version {version:.20}; only version 2 is read")));
    }
    if let Some(least) = asset.min_version.as_ref().map(text).filter(|least| !["2", "2.0"].contains(&least.as_str())) {
        let message =
            format!("the file asks for a reader of glTF {least:.20}, and is read as 2.0: parts may be missing");
        notes.push(NEWER_GLTF.finding(message).with_fix("export it as glTF 2.0"));
    }
    Ok(())
}

fn check_extensions(preamble: &Preamble, root: &Root, notes: &mut Vec<Finding>) -> Result<()> {
    // A compression that is not required comes with a plain copy of the data, if the exporter kept to the rules.
    let lacks_data = root.accessors.iter().any(|accessor| accessor.buffer_view.is_none() && accessor.sparse.is_none())
        || root.buffers.iter().skip(1).any(|buffer| buffer.uri.is_none());
    let mut needed = preamble.extensions_required.iter().chain(preamble.extensions_used.iter().filter(|_| lacks_data));
    if let Some(name) = needed.find(|name| COMPRESSIONS.contains(&name.as_str())) {
        return Err(Error::unsupported(format!("the scene uses {name}, which worldkiln does not read"))
            .with_hint("export it again without compression"));
    }
    let is_unknown = |name: &&String| !HARMLESS_EXTENSIONS.iter().any(|start| name.starts_with(start));
    let unknown: Vec<String> =
        preamble.extensions_required.iter().filter(is_unknown).map(|name| format!("{name:.80}")).collect();
    if !unknown.is_empty() {
        let message =
            format!("the scene requires {}, which worldkiln does not know: it may be misread", list(&unknown, 5));
        notes.push(UNKNOWN_EXTENSION.finding(message).with_fix("export it again without"));
    }
    Ok(())
}

fn extent_of(parts: &Parts) -> Extent {
    let triangles = parts.iter().flat_map(|(triangles, _)| triangles);
    triangles.fold(Extent::EMPTY, |all, triangle| all.join(Extent::around(triangle.corners)))
}

fn placed(triangles: &[Triangle], place: DAffine3) -> impl ExactSizeIterator<Item = Triangle> {
    let order = if place.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    triangles.iter().map(move |Triangle { corners, uv }| Triangle {
        corners: order.map(|corner| place.transform_point3(corners[corner].as_dvec3()).as_vec3()),
        uv: order.map(|corner| uv[corner]),
    })
}

/// A place that mirrors takes a mirrored copy of the model, so that no prop turns its triangles inside out.
fn add_prop(scene: &mut SceneBuilder, parts: &Parts, place: DAffine3, models: &mut [Option<(u32, u32)>; 2]) {
    let is_mirrored = place.matrix3.determinant() < 0.0;
    let mirror = DAffine3::from_scale(DVec3::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0));
    let (model, skin) = *models[usize::from(is_mirrored)].get_or_insert_with(|| {
        let model =
            scene.add_model(parts.iter().map(|(triangles, finish)| (placed(triangles, mirror), *finish)).collect());
        (model, scene.add_skin(parts.iter().map(|&(_, finish)| finish)))
    });
    let (origin, matrix) = (place.translation.as_vec3(), (place * mirror).matrix3.as_mat3());
    scene.add_prop(Prop { model, skin: Some(skin), origin, matrix, is_solid: true });
}
