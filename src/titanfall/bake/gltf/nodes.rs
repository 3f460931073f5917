//! Where a glTF scene places its meshes.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DMat4, DQuat, DVec3, Vec3, Vec4};

use super::data::{Data, item};
use super::schema::{InstanceAttributes, Node, Root};
use crate::titanfall::bake::codes::NO_DEFAULT_SCENE;
use crate::titanfall::bake::limits::PLACED_PRIMITIVES;
use crate::titanfall::bake::scene::builder::SceneBuilder;
use crate::titanfall::surface::is_spawn_point;
use crate::{Error, Result};

/// From glTF's y up to the game's z up. This undoes what Blender does on export.
const UPRIGHT: DAffine3 = DAffine3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y, DVec3::ZERO);

/// The places of each mesh. Spawn points go into `scene`.
pub(super) fn places(root: &Root, data: &Data<'_>, scene: &mut SceneBuilder) -> Result<BTreeMap<usize, Vec<DAffine3>>> {
    let mut waiting: Vec<_> = tops(root, scene)?.into_iter().rev().map(|node| (node, UPRIGHT)).collect();
    let mut visited = vec![false; root.nodes.len()];
    let (mut places, mut primitives) = (BTreeMap::<usize, Vec<DAffine3>>::new(), 0_u64);
    while let Some((index, parent)) = waiting.pop() {
        let node = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut visited[index], true) {
            return Err(Error::malformed(format!("node {index} has two parents, or is its own ancestor")));
        }
        let place = parent * own_place(node);
        waiting.extend(node.children.iter().rev().map(|&child| (child, place)));
        if node.name.as_deref().is_some_and(is_spawn_point) {
            scene.spawn_points.push(place.translation.as_vec3());
        } else if let Some(mesh) = node.mesh {
            let parts = item(&root.meshes, mesh, "mesh")?.primitives.len().max(1) as u64;
            let copies = match node.extensions.as_ref().and_then(|extensions| extensions.instancing.as_ref()) {
                Some(instancing) => instances(&instancing.attributes, root, data)?,
                None => vec![DAffine3::IDENTITY],
            };
            primitives += parts * copies.len() as u64;
            PLACED_PRIMITIVES.check(primitives)?;
            places.entry(mesh).or_default().extend(copies.into_iter().map(|copy| place * copy));
        }
    }
    Ok(places)
}

/// The nodes of the default scene. Without a default, those of the first scene that has any.
fn tops(root: &Root, builder: &mut SceneBuilder) -> Result<Vec<usize>> {
    if let Some(default) = root.scene.filter(|_| !root.scenes.is_empty()) {
        return Ok(item(&root.scenes, default, "scene")?.nodes.clone());
    }
    let Some((index, scene)) = root.scenes.iter().enumerate().find(|(_, scene)| !scene.nodes.is_empty()) else {
        let children: BTreeSet<usize> = root.nodes.iter().flat_map(|node| &node.children).copied().collect();
        return Ok((0..root.nodes.len()).filter(|node| !children.contains(node)).collect());
    };
    if root.scenes.len() > 1 {
        let name = scene.name.as_ref().map_or(String::new(), |name| format!(" (`{name:.80}`)"));
        let message =
            format!("the file names no default scene: scene {index}{name} is baked, the first with any nodes");
        builder.notes.push(NO_DEFAULT_SCENE.finding(message).with("scene", index));
    }
    Ok(scene.nodes.clone())
}

fn own_place(node: &Node) -> DAffine3 {
    match node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(&matrix.map(f64::from))),
        None => compose(node.translation, node.rotation, node.scale),
    }
}

fn compose(translation: Option<[f32; 3]>, rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> DAffine3 {
    let vector = |parts: Option<[f32; 3]>, default| parts.map_or(default, |parts| Vec3::from(parts).as_dvec3());
    let rotation = rotation.map_or(DQuat::IDENTITY, |turn| DQuat::from_vec4(Vec4::from(turn).as_dvec4()).normalize());
    DAffine3::from_scale_rotation_translation(vector(scale, DVec3::ONE), rotation, vector(translation, DVec3::ZERO))
}

/// Those of `EXT_mesh_gpu_instancing`, within their node.
fn instances(attributes: &InstanceAttributes, root: &Root, data: &Data<'_>) -> Result<Vec<DAffine3>> {
    fn read<const N: usize>(accessor: Option<usize>, root: &Root, data: &Data<'_>) -> Result<Vec<[f32; N]>> {
        let Some(accessor) = accessor else { return Ok(Vec::new()) };
        PLACED_PRIMITIVES.check(item(&root.accessors, accessor, "accessor")?.count)?;
        data.read(accessor, |part| part as f32)
    }
    let (translations, scales) = (read(attributes.translation, root, data)?, read(attributes.scale, root, data)?);
    let rotations = read(attributes.rotation, root, data)?;
    let instance = |n: usize| compose(translations.get(n).copied(), rotations.get(n).copied(), scales.get(n).copied());
    Ok((0..translations.len().max(rotations.len()).max(scales.len())).map(instance).collect())
}
