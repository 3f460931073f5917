//! Reads a level from glTF 2, as modelling tools export it.

mod data;

use glam::{DAffine3, DMat4, DQuat, DVec2, DVec3, Vec2, Vec3};
use gltf_json::material::AlphaMode;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Material, Node, Root};

use self::data::{Data, item};
use super::limits::{GLTF_BYTES, PLACED_PRIMITIVES, PLACED_VERTICES, TRIANGLES};
use super::scene::{Scene, SceneBuilder, Surface};
use crate::report::count;
use crate::{Context, Error, Finding, Result, Source, json, text};

/// From glTF's y up to the game's z up. This undoes what Blender does on export.
const UPRIGHT: DAffine3 = DAffine3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y, DVec3::ZERO);
/// Extensions without which geometry cannot be found.
const GEOMETRY_EXTENSIONS: [&str; 4] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression", "EXT_mesh_gpu_instancing"];

pub(super) fn may_be_gltf(start: &[u8]) -> bool {
    let first = start.iter().find(|byte| byte.is_ascii_graphic());
    start.starts_with(b"glTF") || first == Some(&b'{')
}

pub(super) fn read(source: &dyn Source, context: Context<'_>) -> Result<Scene> {
    let bytes = source.read_all(GLTF_BYTES)?;
    let export_again = |error: Error| error.with_hint("a level must be a Titanfall 2 .bsp, or glTF 2 as .glb or .gltf");
    let (text, chunk) = data::split(&bytes).map_err(export_again)?;
    let root: Root = json::parse(&text::decode(text)?).map_err(export_again)?;
    if !root.asset.version.starts_with("2.") {
        return Err(Error::unsupported(format!(
            "this is glTF version {:.20}; only version 2 is read",
            root.asset.version
        )));
    }
    let used = |name: &&str| root.extensions_used.iter().chain(&root.extensions_required).any(|used| used == name);
    if let Some(name) = GEOMETRY_EXTENSIONS.into_iter().find(used) {
        return Err(Error::unsupported(format!("the scene uses {name}, which worldkiln does not read"))
            .with_hint("export it again without compression and without GPU instances"));
    }
    let data = Data::load(&root, chunk, context)?;

    let mut scene = SceneBuilder::default();
    let mut placed = Vec::new();
    for (node, place) in placed_nodes(&root)? {
        if node.name.as_deref().is_some_and(SceneBuilder::is_spawn_point) {
            scene.spawn_points.push(place.translation.as_vec3());
        } else if let Some(mesh) = node.mesh {
            let primitives = &item(&root.meshes, mesh, "mesh")?.primitives;
            placed.extend(primitives.iter().map(|primitive| (mesh, primitive, place)));
            PLACED_PRIMITIVES.check(placed.len())?;
        }
    }
    check_size(&root, placed.iter().map(|(_, primitive, _)| *primitive))?;
    for &(mesh, primitive, place) in &placed {
        let added = add_primitive(&root, &data, primitive, place, &mut scene);
        added.map_err(|error| error.within(format_args!("mesh {}", mesh.value())))?;
    }
    let named =
        |primitive: &Primitive| primitive.material.and_then(|material| root.get(material)?.name.as_ref()).is_some();
    let unnamed = placed.iter().filter(|(_, primitive, _)| !named(primitive)).count();
    if unnamed > 0 {
        let message = format!("{} without a named material: baked as `unnamed`", count(unnamed, "mesh part"));
        let fix = "name each material by its path in the game, such as world/dev/dev_white_512";
        scene.notes.push(Finding::warning("unnamed-material", message).with_fix(fix));
    }
    Ok(scene.finish())
}

/// The nodes of the default scene, each with its place in the world.
fn placed_nodes(root: &Root) -> Result<Vec<(&Node, DAffine3)>> {
    let tops: Vec<Index<Node>> = if root.scenes.is_empty() {
        let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
        let children: std::collections::BTreeSet<usize> = children.map(Index::value).collect();
        (0..root.nodes.len()).filter(|node| !children.contains(node)).map(|node| Index::new(node as u32)).collect()
    } else {
        item(&root.scenes, root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone()
    };
    let mut waiting: Vec<_> = tops.into_iter().rev().map(|node| (node, UPRIGHT)).collect();
    let mut visited = vec![false; root.nodes.len()];
    let mut placed = Vec::new();
    while let Some((index, parent)) = waiting.pop() {
        let node = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut visited[index.value()], true) {
            return Err(Error::malformed(format!("node {} has two parents, or is its own ancestor", index.value())));
        }
        let place = parent * own_place(node);
        waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, place)));
        placed.push((node, place));
    }
    Ok(placed)
}

fn own_place(node: &Node) -> DAffine3 {
    if let Some(matrix) = node.matrix {
        return DAffine3::from_mat4(DMat4::from_cols_array(&matrix.map(f64::from)));
    }
    let vector = |parts: Option<[f32; 3]>, default| parts.map_or(default, |parts| Vec3::from(parts).as_dvec3());
    let rotation = node.rotation.map_or(DQuat::IDENTITY, |turn| DQuat::from_array(turn.0.map(f64::from)).normalize());
    DAffine3::from_scale_rotation_translation(
        vector(node.scale, DVec3::ONE),
        rotation,
        vector(node.translation, DVec3::ZERO),
    )
}

/// A small file can place a large mesh many times, so the total is checked before any is read.
fn check_size<'a>(root: &Root, primitives: impl Iterator<Item = &'a Primitive>) -> Result<()> {
    let length = |accessor| root.get(accessor).map_or(0, |accessor: &gltf_json::Accessor| accessor.count.0);
    let (mut vertices, mut triangles) = (0_u64, 0_u64);
    for primitive in primitives {
        let own = primitive.attributes.values().copied().map(length).max().unwrap_or(0);
        let corners = primitive.indices.map_or(own, length);
        let sides = 1 + u64::from(primitive.material.and_then(|index| root.get(index)).is_some_and(|m| m.double_sided));
        vertices = vertices.saturating_add(own);
        let fronts = if primitive.mode == Valid(Mode::Triangles) { corners / 3 } else { corners };
        triangles = triangles.saturating_add(fronts.saturating_mul(sides));
    }
    TRIANGLES.check(triangles).and(PLACED_VERTICES.check(vertices)).map(drop)
}

fn add_primitive(
    root: &Root,
    data: &Data<'_>,
    primitive: &Primitive,
    place: DAffine3,
    scene: &mut SceneBuilder,
) -> Result<()> {
    let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = primitive.mode else {
        return Ok(());
    };
    let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(()) };
    let plain = Material::default();
    let material = primitive.material.map_or(Ok(&plain), |index| item(&root.materials, index, "material"))?;
    let is_opaque = !matches!(material.alpha_mode, Valid(AlphaMode::Blend | AlphaMode::Mask));
    let flagged = if is_opaque { Surface::Opaque } else { Surface::Translucent };
    let Some(finish) = scene.finish_of(game_name(material), flagged)? else { return Ok(()) };

    let positions = data.read(positions, |part| part as f32)?;
    let (uv_set, tiling) = uv_mapping(material);
    let uvs = match primitive.attributes.get(&Valid(Semantic::TexCoords(uv_set))) {
        Some(&uvs) => data.read(uvs, |part| part as f32)?,
        None => vec![[0.0; 2]; positions.len()],
    };
    let indices: Vec<[u32; 1]> = match primitive.indices {
        Some(indices) => data.read(indices, |index| index as u32)?,
        None => (0..positions.len() as u32).map(|index| [index]).collect(),
    };
    let corner = |at: usize| -> Result<(Vec3, Vec2)> {
        let index = indices[at][0] as usize;
        let (position, uv) = positions.get(index).zip(uvs.get(index)).ok_or_else(|| {
            Error::malformed(format!("vertex {index} is wanted, but there are {}", positions.len().min(uvs.len())))
        })?;
        let uv = tiling * Vec2::from(*uv).as_dvec2();
        Ok((place.transform_point3(Vec3::from(*position).as_dvec3()).as_vec3(), uv.as_vec2()))
    };
    let is_mirrored = place.matrix3.determinant() < 0.0;
    let triangles = if mode == Mode::Triangles { indices.len() / 3 } else { indices.len().saturating_sub(2) };
    for n in 0..triangles {
        let [a, b, c] = match mode {
            Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Mode::TriangleFan => [0, n + 1, n + 2],
            _ => [3 * n, 3 * n + 1, 3 * n + 2],
        };
        let (b, c) = if is_mirrored { (c, b) } else { (b, c) };
        let (a, b, c) = (corner(a)?, corner(b)?, corner(c)?);
        scene.add([a.0, b.0, c.0], [a.1, b.1, c.1], finish, material.double_sided);
    }
    Ok(())
}

/// The material's name without the `.001` that Blender gives to a copy.
fn game_name(material: &Material) -> &str {
    let name = material.name.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or("unnamed");
    match name.rsplit_once('.') {
        Some((stem, copy)) if !stem.is_empty() && copy.len() == 3 && copy.bytes().all(|c| c.is_ascii_digit()) => stem,
        _ => name,
    }
}

/// The UV set of the base colour, and its tiling. Turning or shifting UVs changes no mip, so only the scale is taken.
fn uv_mapping(material: &Material) -> (u32, DVec2) {
    let Some(texture) = &material.pbr_metallic_roughness.base_color_texture else { return (0, DVec2::ONE) };
    let transform = texture.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref());
    let scale = transform.map_or(DVec2::ONE, |transform| Vec2::from(transform.scale.0).as_dvec2());
    (transform.and_then(|transform| transform.tex_coord).unwrap_or(texture.tex_coord), scale)
}
