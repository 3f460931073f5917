//! Reads the parts of a Titanfall 2 map (rBSP version 37) that a bake needs.

mod entities;
mod lumps;
mod meshes;

use std::collections::BTreeSet;

use glam::{DAffine3, DMat3};

pub(super) use lumps::is_some_bsp;

use self::entities::Entity;
use self::lumps::{LumpKind, Lumps};
use self::meshes::Meshes;
use super::bake::scene::{Scene, SceneBuilder};
use crate::binary::Cursor;
use crate::report::{count, list};
use crate::titanfall::bake::limits::ENTITY_FILE_BYTES;
use crate::{Context, Error, Finding, Result, Source};

const ENTITIES: LumpKind = LumpKind::new(0x00, "entities", 1);
const GAME_LUMP: LumpKind = LumpKind::new(0x23, "game lump", 1);
const ENTITY_FILES: [&str; 5] = ["env", "fx", "script", "snd", "spawn"];
const WORLD: u32 = 0;

pub(super) fn read(source: &dyn Source, context: Context<'_>) -> Result<Scene> {
    let lumps = Lumps::open(source, context)?;
    let meshes = Meshes::read(&lumps)?;
    let mut scene = SceneBuilder::default();

    let mut placed = vec![(WORLD, DAffine3::IDENTITY)];
    let mut named = BTreeSet::from([WORLD]);
    let mut missing = BTreeSet::new();
    for_each_entity(&lumps, context, |entity| {
        if SceneBuilder::is_spawn_point(&entity.class) {
            scene.spawn_points.push(entity.origin()?.as_vec3());
        }
        let Some(model) = entity.brush_model.filter(|&model| model != WORLD) else { return Ok(()) };
        named.insert(model);
        match entity.class.starts_with("trigger_") {
            true => {}
            false if model >= meshes.model_count() => drop(missing.insert(model)),
            false => placed.push((model, place_of(&entity)?)),
        }
        Ok(())
    })?;
    meshes.place(&placed, &mut scene)?;

    let starred = |models: &BTreeSet<u32>| list(models.iter().map(|model| format!("*{model}")), 5);
    if !missing.is_empty() {
        let message = format!("entities name brush models that the map does not have: {}", starred(&missing));
        scene.notes.push(Finding::note("missing-brush-model", message));
    }
    let has_meshes = |model: u32| meshes.meshes_of(model).is_ok_and(|meshes| !meshes.is_empty());
    let unplaced: BTreeSet<u32> = (0..meshes.model_count()).filter(|m| !named.contains(m) && has_meshes(*m)).collect();
    if !unplaced.is_empty() {
        let message = format!("brush models that no entity places are left out: {}", starred(&unplaced));
        scene
            .notes
            .push(Finding::warning("unplaced-brush-model", message).with_fix("keep the map's .ent files beside it"));
    }
    note_static_props(&lumps, &mut scene);
    Ok(scene.finish())
}

fn for_each_entity(lumps: &Lumps<'_>, context: Context<'_>, mut visit: impl FnMut(Entity) -> Result<()>) -> Result<()> {
    entities::read(&lumps.read(ENTITIES)?.bytes, &mut visit).map_err(|error| error.within(ENTITIES))?;
    let stem = context.name.rsplit_once('.').map_or(context.name, |(stem, _)| stem);
    for name in ENTITY_FILES.map(|part| format!("{stem}_{part}.ent")) {
        if let Some(file) = context.folder.open(&name)? {
            let read = file.read_all(ENTITY_FILE_BYTES).and_then(|bytes| entities::read(&bytes, &mut visit));
            read.map_err(|error| error.within(name))?;
        }
    }
    Ok(())
}

/// Angles are taken as in the Source engine: roll about x, then pitch about y, then yaw about z.
fn place_of(entity: &Entity) -> Result<DAffine3> {
    let [pitch, yaw, roll] = entity.angles()?.to_array().map(f64::to_radians);
    let turn = DMat3::from_rotation_z(yaw) * DMat3::from_rotation_y(pitch) * DMat3::from_rotation_x(roll);
    Ok(DAffine3::from_mat3_translation(turn, entity.origin()?))
}

fn note_static_props(lumps: &Lumps<'_>, scene: &mut SceneBuilder) {
    let message = match count_static_props(lumps) {
        Ok(0) => return,
        Ok(props) => {
            scene.static_props = props;
            format!(
                "{} left out: their geometry is in the game's archives, not in the map",
                count(props, "static prop")
            )
        }
        Err(error) => format!("any static props are left out, and they cannot be counted: {}", error.message()),
    };
    let fix = "to bake them too, export the level with its props as glTF";
    scene
        .notes
        .push(Finding::warning("static-props-left-out", message).with_fix(fix).with("props", scene.static_props));
}

fn count_static_props(lumps: &Lumps<'_>) -> Result<u32> {
    const MODEL_NAME_SIZE: u64 = 128;
    let lump = lumps.read(GAME_LUMP)?;
    if lump.bytes.is_empty() {
        return Ok(0);
    }
    let mut cursor = Cursor::new(&lump.bytes);
    for _ in 0..cursor.u32("the game lump's count")? {
        let id = cursor.bytes("id", 4)?;
        cursor.bytes("flags and version", 4)?;
        let (offset, length) = (cursor.u32("offset")?, cursor.u32("length")?);
        if id == b"prps" && length > 0 {
            // The offset counts from the start of the .bsp, even where the lump is a file of its own.
            let inside = offset.checked_sub(lumps.offset_of(GAME_LUMP)).filter(|&at| (at as usize) < lump.bytes.len());
            let inside = inside.map(u64::from).or((lump.bytes[..4] == [1, 0, 0, 0]).then(|| cursor.offset()));
            let inside = inside.ok_or_else(|| Error::malformed("their offset lies outside the game lump"))?;
            return cursor.region("static props", inside, length.into(), |props| {
                let names = props.u32("model name count")?;
                props.bytes("model names", u64::from(names) * MODEL_NAME_SIZE)?;
                props.u32("prop count")
            });
        }
    }
    Ok(0)
}
