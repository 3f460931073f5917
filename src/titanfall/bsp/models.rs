//! The models that a level places: each is looked for and read once.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Mat3, Vec3};
use rayon::prelude::*;

use super::codes;
use super::materials::{Finish, Materials};
use super::props::Placed;
use super::rotation::rotation;
use crate::report::{count, list};
use crate::titanfall::game::Search;
use crate::titanfall::limits::{MODEL_BYTES, MODEL_TRIANGLES};
use crate::titanfall::mdl::Mdl;
use crate::titanfall::surface::Triangle;
use crate::{Context, Error, Finding, Result};

/// How many models a finding's message names. Its details have them all.
const MOST_NAMED: usize = 20;

pub(crate) struct Model {
    pub(crate) meshes: Vec<Vec<Triangle>>,
    /// Of all the meshes.
    pub(super) triangles: usize,
    /// For each skin that a static prop wears, the finish of each mesh.
    pub(crate) skins: Vec<Vec<Finish>>,
}

/// A model's point `p` lies at `origin + scale * (rotation * p)`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Prop {
    pub(crate) model: u32,
    /// An index into the model's skins, or `None` if an entity places it: it then has floors and walls, but is not seen.
    pub(crate) skin: Option<u32>,
    pub(crate) origin: Vec3,
    pub(crate) rotation: Mat3,
    pub(crate) scale: f32,
    pub(crate) solid: bool,
}

/// What became of the search for a model.
pub(super) struct ModelFile {
    pub path: String,
    pub static_props: usize,
    pub entities: usize,
    /// Where it was found, and its triangles.
    pub found: Option<(String, Result<usize, Error>)>,
    /// Whether it is made to be animated, so that which way is up had to be guessed.
    is_animated: bool,
}

impl ModelFile {
    pub fn is_read(&self) -> bool {
        matches!(self.found, Some((_, Ok(_))))
    }
}

#[derive(Default)]
pub(super) struct Models {
    pub models: Vec<Model>,
    pub props: Vec<Prop>,
    /// Where the props are whose model is missing or unreadable.
    pub left_out: Vec<Vec3>,
    /// By path.
    pub files: Vec<ModelFile>,
}

impl Models {
    pub fn load<'a>(
        placed: &[Placed],
        search: &'a Search<'a>,
        materials: &mut Materials<'a>,
        context: Context<'_>,
    ) -> Result<Self> {
        let mut by_path = BTreeMap::<&str, Vec<&Placed>>::new();
        placed.iter().for_each(|placed| by_path.entry(&placed.path).or_default().push(placed));
        let by_path: Vec<_> = by_path.into_iter().collect();
        // Past the limit, triangles are only counted.
        let triangles = AtomicU64::new(0);
        let may_hold =
            |more: usize| triangles.fetch_add(more as u64, Ordering::Relaxed) + more as u64 <= MODEL_TRIANGLES.max;
        let read = |path: &str| {
            let found = search.find(path, MODEL_BYTES)?;
            Some((found.place, found.is_borrowed, found.bytes.and_then(|bytes| Mdl::read(&bytes, &may_hold))))
        };
        let results = by_path.par_iter().map(|(path, _)| context.check_cancelled().map(|()| read(path)));
        let results = results.collect::<Result<Vec<_>>>()?;
        MODEL_TRIANGLES.check(triangles.into_inner())?;

        let mut loaded = Self::default();
        for ((path, uses), result) in by_path.into_iter().zip(results) {
            let static_props = uses.iter().filter(|placed| placed.skin.is_some()).count();
            let (path, entities) = (path.to_owned(), uses.len() - static_props);
            let mut file = ModelFile { path, static_props, entities, found: None, is_animated: false };
            if let Some((place, is_borrowed, mdl)) = result {
                materials.borrowed.extend(is_borrowed.then_some(place));
                file.is_animated = mdl.as_ref().is_ok_and(|mdl| !mdl.is_static);
                file.found = Some((place.to_owned(), mdl.map(|mdl| loaded.add(mdl, &uses, materials))));
            }
            if !file.is_read() {
                loaded.left_out.extend(uses.iter().map(|placed| placed.origin));
            }
            loaded.files.push(file);
        }
        loaded.props.sort_by_key(|prop| prop.skin.is_none());
        Ok(loaded)
    }

    /// Gives the number of the model's triangles.
    fn add(&mut self, mdl: Mdl, uses: &[&Placed], materials: &mut Materials<'_>) -> usize {
        // Meshes of one slot look alike in every skin.
        let mut by_slot = BTreeMap::<usize, Vec<Triangle>>::new();
        for mesh in mdl.meshes.into_iter().filter(|mesh| !mesh.triangles.is_empty()) {
            by_slot.entry(mesh.slot).or_default().extend(mesh.triangles);
        }
        if by_slot.is_empty() {
            return 0;
        }
        let (model, mut skins) = (self.models.len() as u32, Vec::new());
        let (mut skin_numbers, mut finishes) = (HashMap::new(), vec![None; mdl.materials.len()]);
        for &&Placed { skin, origin, angles, scale, solid, .. } in uses {
            // A skin that the model lacks is its first.
            let skin = skin.map(usize::from).map(|skin| if skin < mdl.skins.len() { skin } else { 0 });
            let skin = skin.map(|skin| {
                *skin_numbers.entry(skin).or_insert_with(|| {
                    let finish = |&slot: &usize| {
                        let material: usize = mdl.skins[skin][slot];
                        *finishes[material]
                            .get_or_insert_with(|| materials.on_prop(&mdl.materials[material], &mdl.folders))
                    };
                    skins.push(by_slot.keys().map(finish).collect());
                    skins.len() as u32 - 1
                })
            });
            self.props.push(Prop { model, skin, origin, rotation: rotation(angles).as_mat3(), scale, solid });
        }
        by_slot.values_mut().for_each(Vec::shrink_to_fit);
        let triangles = by_slot.values().map(Vec::len).sum();
        self.models.push(Model { meshes: by_slot.into_values().collect(), triangles, skins });
        triangles
    }

    /// The static props whose model is missing or unreadable.
    pub fn static_props_left_out(&self) -> usize {
        self.files.iter().filter(|file| !file.is_read()).map(|file| file.static_props).sum()
    }

    pub fn findings(&self, search: &Search<'_>) -> Vec<Finding> {
        let paths = |is_wanted: fn(&&ModelFile) -> bool| -> Vec<&str> {
            self.files.iter().filter(is_wanted).map(|file| file.path.as_str()).collect()
        };
        let (mut findings, missing) = (Vec::new(), paths(|file| file.found.is_none()));
        if !missing.is_empty() {
            let (models, places) = (count(missing.len(), "model"), search.descriptions.clone());
            let (names, searched) = (list(&missing, MOST_NAMED), list(&places, usize::MAX));
            let finding = codes::MISSING_MODEL.finding(format!("{models} not found: {names}; looked in {searched}"));
            let finding = finding.with_remedy(codes::GAME, "names the game's folder, or that of a mod that has them");
            findings.push(finding.with("models", missing).with("searched", places));
        }
        for file in &self.files {
            if let Some((place, Err(error))) = &file.found {
                let Finding { message, fix, .. } = error.into();
                let message = format!("{} in {place} is left out: {message}", file.path);
                findings
                    .push(Finding { fix, ..codes::UNREADABLE_MODEL.finding(message).with("path", file.path.as_str()) });
            }
        }
        let animated = paths(|file| file.is_animated && file.static_props > 0);
        if !animated.is_empty() {
            let names = list(&animated, MOST_NAMED);
            let message =
                format!("static props have animated models, which are stood up as best fits their hull: {names}");
            findings.push(codes::ANIMATED_MODEL.finding(message).with("models", animated));
        }
        findings
    }
}
