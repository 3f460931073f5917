//! From a level's file to its scene.

use std::collections::BTreeMap;

use super::geometry::Prop;
use super::gltf;
use super::scene::Scene;
use super::scene::builder::SceneBuilder;
use crate::titanfall::GameFiles;
use crate::titanfall::bsp::{self, Finish, Level};
use crate::titanfall::surface::Surface;
use crate::{Context, Error, ErrorKind, Result, Source};

impl Scene {
    /// Reads a version 37 `.bsp`, a `.gltf` or a `.glb`, whichever the content is.
    ///
    /// External lumps, `.ent` files and glTF buffers are looked for in the context's folder, by the context's name. So
    /// are a map's models and `.vmt` files.
    pub fn read(source: &dyn Source, context: Context<'_>) -> Result<Self> {
        Self::read_with(source, &GameFiles::default(), context)
    }

    /// The same, with models and `.vmt` files from `game`.
    pub fn read_with(source: &dyn Source, game: &GameFiles, context: Context<'_>) -> Result<Self> {
        let start = source.read_range(0, source.size().min(64) as usize)?;
        if bsp::is_some_bsp(&start) {
            Level::read(source, context, game).map(from_level)
        } else if gltf::may_be_gltf(&start) {
            gltf::read(source, game, context)
        } else {
            Err(Error::new(ErrorKind::Unrecognised, "this is neither a .bsp map nor a glTF scene")
                .with_hint("give a Titanfall 2 .bsp, or export the level as .glb or .gltf"))
        }
    }
}

fn from_level(level: Level) -> Scene {
    let mut scene = SceneBuilder::default();
    (scene.materials, scene.spawn_points) = (level.materials, level.spawn_points);
    (scene.props_left_out, scene.notes) = (level.props_left_out, level.notes);
    scene.reserve(level.meshes.iter().map(|mesh| mesh.triangles.len()).sum());
    for mesh in level.meshes {
        scene.add_to_world(mesh.triangles, mesh.finish);
    }

    // For each model, the scene's model and skin for each of its skins, and last for an entity.
    let mut skins_by_model = Vec::new();
    let mut has_entity = vec![false; level.models.len()];
    level.props.iter().for_each(|prop| has_entity[prop.model as usize] |= prop.skin.is_none());
    for (model, has_entity) in level.models.into_iter().zip(has_entity) {
        // Skins share one copy of the triangles, unless they differ in what can be seen through.
        let mut copies = BTreeMap::<Vec<(Surface, bool)>, u32>::new();
        let mut copy_for = |scene: &mut SceneBuilder, finishes: &[Finish]| {
            let kinds = finishes.iter().map(|finish| (finish.surface, finish.two_sided)).collect();
            let parts = model.meshes.iter().map(|mesh| mesh.iter().copied()).zip(finishes.iter().copied());
            *copies.entry(kinds).or_insert_with(|| scene.add_model(parts.collect()))
        };
        let add_skin = |skin: &Vec<Finish>| (copy_for(&mut scene, skin), Some(scene.add_skin(skin.iter().copied())));
        let mut skins: Vec<_> = model.skins.iter().map(add_skin).collect();
        let plain = vec![Finish { material: None, surface: Surface::Opaque, two_sided: false }; model.meshes.len()];
        skins.extend(has_entity.then(|| (copy_for(&mut scene, &plain), None)));
        skins_by_model.push(skins);
    }
    for prop in level.props {
        let skins = &skins_by_model[prop.model as usize];
        let (model, skin) = skins[prop.skin.map_or(skins.len() - 1, |skin| skin as usize)];
        scene.add_prop(Prop {
            model,
            skin,
            origin: prop.origin,
            matrix: prop.rotation * prop.scale,
            is_solid: prop.solid,
        });
    }
    scene.finish()
}
