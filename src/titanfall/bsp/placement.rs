//! What a map's entities put where, from the files that the game loads.

use std::collections::BTreeSet;

use glam::{DAffine3, Vec3};

use super::codes;
use super::entities::{self, Entity};
use super::lumps::{LumpKind, Lumps};
use super::meshes::Meshes;
use super::props::Placed;
use super::rotation::rotation;
use crate::report::{count, list};
use crate::titanfall::limits::{ENTITY_FILE_BYTES, PROPS};
use crate::titanfall::surface::{is_spawn_point, until_nul};
use crate::{Context, Error, Finding, Result};

const ENTITIES: LumpKind = LumpKind::new(0x00, "entities", 1);
const ENTITY_FILES: LumpKind = LumpKind::new(0x18, "entity files", 1);
pub(super) const LUMPS: [LumpKind; 2] = [ENTITIES, ENTITY_FILES];
const USUAL_FILES: [&str; 5] = ["env", "fx", "script", "snd", "spawn"];
const MOST_FILES: usize = 64;
const WORLD: u32 = 0;

#[derive(Default)]
pub(super) struct Placement {
    /// The world first.
    pub brush_models: Vec<(u32, DAffine3)>,
    /// Only those that are solid: the others are nothing to a bake.
    pub models: Vec<Placed>,
    pub spawn_points: Vec<Vec3>,
    pub entities: usize,
    /// The `.ent` files that were read.
    pub files: Vec<String>,
    pub notes: Vec<Finding>,
    named_brush_models: BTreeSet<u32>,
    /// The first entity that has no place, and how many there are.
    misplaced: Option<(Error, usize)>,
}

impl Placement {
    pub fn read(lumps: &Lumps<'_>, meshes: &Meshes, context: Context<'_>) -> Result<Self> {
        let mut placement = Self { brush_models: vec![(WORLD, DAffine3::IDENTITY)], ..Self::default() };
        placement.read_text(&ENTITIES.to_string(), lumps.read(ENTITIES).map(|lump| lump.bytes)?)?;
        placement.read_files(lumps, context)?;
        placement.check_brush_models(meshes);
        if let Some((error, entities)) = placement.misplaced.take() {
            let (entities, first) = (count(entities, "entity"), Finding::from(&error));
            let message = format!("{entities} left out: {}", first.message);
            placement.notes.push(Finding { fix: first.fix, ..codes::MISPLACED_ENTITY.finding(message) });
        }
        Ok(placement)
    }

    fn read_files(&mut self, lumps: &Lumps<'_>, context: Context<'_>) -> Result<()> {
        let stem = context.name.rsplit_once('.').map_or(context.name, |(stem, _)| stem);
        let file_of = |part: &str| format!("{stem}_{part}.ent");
        let listed = String::from_utf8_lossy(until_nul(&lumps.read(ENTITY_FILES)?.bytes)).to_ascii_lowercase();
        // A word such as `01*` stands for the lump of entities.
        let parts = listed.split_whitespace().filter(|part| !part.ends_with('*')).take(MOST_FILES);
        let parts: BTreeSet<&str> = if listed.is_empty() { USUAL_FILES.into() } else { parts.collect() };

        let mut missing = Vec::new();
        for name in parts.iter().map(|part| file_of(part)) {
            match context.folder.open(&name)? {
                Some(file) => {
                    self.read_text(&name, file.read_all(ENTITY_FILE_BYTES).map_err(|error| error.within(&name))?)?;
                    self.files.push(name);
                }
                None if listed.is_empty() => {}
                None => missing.push(name),
            }
        }
        if !missing.is_empty() {
            let message = format!("the map lists entity files that are not beside it: {}", list(&missing, 5));
            let fix = "put them there; spawn points and placed models are in them";
            self.notes.push(codes::MISSING_ENTITY_FILE.finding(message).with_fix(fix).with("files", missing));
        }
        let unlisted = USUAL_FILES.into_iter().filter(|part| !parts.contains(part)).map(file_of);
        let ignored: Vec<String> = unlisted.filter(|name| matches!(context.folder.open(name), Ok(Some(_)))).collect();
        if !ignored.is_empty() {
            let message = format!("entity files that the map does not list are not read: {}", list(&ignored, 5));
            self.notes.push(codes::UNLISTED_ENTITY_FILE.finding(message).with("files", ignored));
        }
        Ok(())
    }

    fn read_text(&mut self, name: &str, bytes: Vec<u8>) -> Result<()> {
        entities::read(&bytes, |entity| self.add(entity, name)).map_err(|error| error.within(name))
    }

    fn add(&mut self, entity: Entity, file: &str) -> Result<()> {
        self.entities += 1;
        if let Err(error) = self.place(entity) {
            self.misplaced.get_or_insert_with(|| (error.within(file), 0)).1 += 1;
        }
        PROPS.check(self.models.len()).map(drop)
    }

    fn place(&mut self, mut entity: Entity) -> Result<()> {
        if is_spawn_point(&entity.class) {
            self.spawn_points.push(entity.origin()?.as_vec3());
        }
        if let Some(model) = entity.brush_model.filter(|&model| model != WORLD) {
            self.named_brush_models.insert(model);
            if !entity.class.starts_with("trigger_") {
                let place = DAffine3::from_mat3_translation(rotation(entity.angles()?), entity.origin()?);
                self.brush_models.push((model, place));
            }
        }
        // Other classes name a model only for the editor to show, or one that moves about.
        if let Some(path) = entity.model.take().filter(|_| entity.class.starts_with("prop_") && !entity.is_passable) {
            let (origin, angles) = (entity.origin()?.as_vec3(), entity.angles()?);
            // An entity's scale is reported to leave its collision as it is.
            self.models.push(Placed { path, skin: None, origin, angles, scale: 1.0, solid: true });
        }
        Ok(())
    }

    fn check_brush_models(&mut self, meshes: &Meshes) {
        let starred = |models: &BTreeSet<u32>| list(models.iter().map(|model| format!("*{model}")), 5);
        let is_missing = |&mut (model, _): &mut (u32, _)| model != WORLD && model >= meshes.model_count();
        let missing: BTreeSet<u32> = self.brush_models.extract_if(.., is_missing).map(|(model, _)| model).collect();
        if !missing.is_empty() {
            let message = format!("entities name brush models that the map does not have: {}", starred(&missing));
            self.notes.push(codes::MISSING_BRUSH_MODEL.finding(message));
        }
        let is_unplaced = |model: &u32| {
            !self.named_brush_models.contains(model) && meshes.meshes_of(*model).is_ok_and(|meshes| !meshes.is_empty())
        };
        let unplaced: BTreeSet<u32> = (1..meshes.model_count()).filter(is_unplaced).collect();
        if !unplaced.is_empty() {
            let message = format!("brush models that no entity places are left out: {}", starred(&unplaced));
            let fix = "keep the map's .ent files beside it";
            self.notes.push(codes::UNPLACED_BRUSH_MODEL.finding(message).with_fix(fix));
        }
    }
}
