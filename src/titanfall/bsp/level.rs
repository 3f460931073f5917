//! A map with its models and materials, as plain data.

use std::collections::BTreeSet;

use glam::Vec3;

use super::brushes::clip_triangles;
use super::codes;
use super::lumps::Lumps;
use super::materials::{Finish, Material, Materials};
use super::meshes::Meshes;
use super::models::{Model, ModelFile, Models, Prop};
use super::placement::Placement;
use super::props::StaticProps;
use crate::report::{Value, count};
use crate::titanfall::GameFiles;
use crate::titanfall::game::Search;
use crate::titanfall::surface::{Surface, Triangle};
use crate::{Context, Error, Finding, Result, Source};

pub(crate) struct Level {
    /// Those of the meshes, and of the skins that static props wear.
    pub(crate) materials: Vec<Material>,
    /// The world, the brush models that entities place, and clip brushes.
    pub(crate) meshes: Vec<Mesh>,
    /// Those that were found, and have triangles.
    pub(crate) models: Vec<Model>,
    /// The static props, then the solid models that entities place.
    pub(crate) props: Vec<Prop>,
    /// Where a player's feet are.
    pub(crate) spawn_points: Vec<Vec3>,
    /// The static props that are not among `props` for a fault, or for want of their model.
    pub(crate) props_left_out: u32,
    /// What was left out or guessed.
    pub(crate) notes: Vec<Finding>,
    pub(super) static_props: u32,
    pub(super) model_files: Vec<ModelFile>,
    /// The origins of the props and entities whose model is missing or unreadable.
    pub(super) without_model: Vec<Vec3>,
    pub(super) entities: usize,
    pub(super) entity_files: Vec<String>,
    /// What the map shows about the format, with none of its content.
    pub(super) evidence: Value,
}

/// All the triangles of one finish, in world units. They may be far out, not numbers, or without area.
pub(crate) struct Mesh {
    pub(crate) finish: Finish,
    pub(crate) triangles: Vec<Triangle>,
}

impl Level {
    /// External lumps and `.ent` files are in the context's folder. Models and materials are in its mod, or in `game`.
    pub(crate) fn read(source: &dyn Source, context: Context<'_>, game: &GameFiles) -> Result<Self> {
        let lumps = Lumps::open(source, context)?;
        let stored = Meshes::read(&lumps)?;
        let mut placement = Placement::read(&lumps, &stored, context)?;
        let mut notes = std::mem::take(&mut placement.notes);
        let surfaces = stored.place(&placement.brush_models)?;
        let clip = clip_triangles(&lumps, &stored, &surfaces).unwrap_or_else(|error| {
            let message = format!("clip brushes are left out: {}", Finding::from(&error).message);
            notes.push(codes::UNREADABLE_BRUSHES.finding(message));
            Vec::new()
        });
        let has_marked_positions = stored.has_marked_positions();
        drop(stored);

        let search = &game.search(context);
        let mut materials = Materials::new(search);
        let meshes = surfaces.into_iter();
        let meshes =
            meshes.map(|((name, surface), triangles)| Mesh { finish: materials.on_world(&name, surface), triangles });
        let clip = (!clip.is_empty()).then(|| Mesh { finish: Finish::undrawn(Surface::Clip), triangles: clip });
        let meshes = meshes.chain(clip).collect();

        let mut props = StaticProps::read(&lumps)?;
        let unusable = props.claimed - props.placed.len() as u32;
        props.placed.append(&mut placement.models);
        let models = Models::load(&props.placed, search, &mut materials, context)?;
        let without_model = models.static_props_left_out() as u32;
        notes.extend(props_left_out(&props, unusable, without_model));
        notes.extend(models.findings(search));
        notes.extend(materials.findings());
        notes.extend(unreadable_archives(search));
        let evidence = Value::Map(vec![
            ("has_marked_positions", has_marked_positions.into()),
            ("prop_solid_values", props.solid_values.iter().copied().collect()),
            ("prop_flag_bits", props.flag_bits.into()),
            ("props_are_sound", props.fault.is_none().into()),
            ("findings", notes.iter().map(|note| note.code).collect::<BTreeSet<_>>().into_iter().collect()),
        ]);
        Ok(Self {
            evidence,
            materials: materials.list,
            meshes,
            models: models.models,
            props: models.props,
            spawn_points: placement.spawn_points,
            props_left_out: unusable + without_model,
            notes,
            static_props: props.claimed,
            model_files: models.files,
            without_model: models.left_out,
            entities: placement.entities,
            entity_files: placement.files,
        })
    }

    /// Those of the world that a player sees.
    pub(super) fn drawn_triangles(&self) -> impl Iterator<Item = &Triangle> {
        self.meshes.iter().filter(|mesh| mesh.finish.surface.is_drawn()).flat_map(|mesh| &mesh.triangles)
    }
}

fn props_left_out(props: &StaticProps, unusable: u32, without_model: u32) -> Option<Finding> {
    let fault = props.fault.as_ref().map(|error| Finding::from(error).message);
    let (all, lacking) = (count(unusable + without_model, "static prop"), "for want of a model");
    let message = match (fault, unusable, without_model) {
        (None, _, 0) => return None,
        (None, ..) => format!("{all} left out {lacking}"),
        (Some(fault), 0, _) => format!("any static props are left out, and they cannot be counted: {fault}"),
        (Some(fault), _, 0) => format!("{all} left out: {fault}"),
        (Some(fault), ..) => format!("{all} left out: {without_model} {lacking}, and of the others {fault}"),
    };
    Some(codes::STATIC_PROPS_LEFT_OUT.finding(message).with("props", unusable + without_model))
}

/// A warning for each archive that could not be searched.
pub(crate) fn unreadable_archives(search: &Search<'_>) -> Vec<Finding> {
    let warning = |(name, error): &(String, Error)| {
        let Finding { message, fix, .. } = error.into();
        Finding { fix, ..codes::UNREADABLE_ARCHIVE.finding(format!("{name} is not searched: {message}")) }
    };
    search.unreadable.iter().map(warning).collect()
}
