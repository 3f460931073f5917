//! A level's world meshes as a scene.

use super::Level;
use crate::titanfall::bake::scene::{self, Scene, SceneBuilder};
use crate::titanfall::{GameFiles, surface::Surface};
use crate::{Context, Result, Source};

pub(crate) fn read(source: &dyn Source, context: Context<'_>) -> Result<Scene> {
    let level = Level::read(source, context, &GameFiles::default())?;
    let mut scene = SceneBuilder::default();
    for mesh in &level.meshes {
        let surface = match mesh.finish.surface {
            Surface::Opaque => scene::Surface::Opaque,
            Surface::Translucent => scene::Surface::Translucent,
            Surface::Sky => scene::Surface::Sky,
            Surface::Caulk => scene::Surface::Caulk,
            Surface::Clip => continue,
        };
        let name = mesh.finish.material.map_or("", |material| &level.materials[material as usize].name);
        if let Some(finish) = scene.finish_of(name, surface)? {
            mesh.triangles.iter().for_each(|triangle| scene.add(triangle.corners, triangle.uv, finish, false));
        }
    }
    (scene.spawn_points, scene.static_props, scene.notes) = (level.spawn_points, level.props_left_out, level.notes);
    Ok(scene.finish())
}
