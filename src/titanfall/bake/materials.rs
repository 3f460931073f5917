//! The file's list of materials.

use std::collections::{BTreeMap, BTreeSet};

use super::codes::UNUSED_VMT;
use super::options::Options;
use super::scene::Scene;
use crate::Finding;
use crate::report::list;
use crate::titanfall::stbsp::{Material, Suffixes};

pub(super) struct Records {
    pub materials: Vec<Material>,
    /// For each of the scene's materials, its place among those.
    pub places: Vec<u32>,
    /// The scene's, but that of two materials which are one record only the first is worn.
    pub skins: Vec<Vec<u32>>,
}

impl Records {
    /// A `.vmt` material is one record wherever it is used. An rpak material has one for the world and one for props.
    pub fn new(scene: &Scene, options: &Options, findings: &mut Vec<Finding>) -> Self {
        let mut listed = BTreeMap::<&str, BTreeSet<&str>>::new();
        for material in &options.vmt_materials {
            listed.entry(&material.name).or_default().extend(material.textures.iter().map(String::as_str));
        }
        let suffixes = options.suffixes.unwrap_or(Suffixes::of(options.version));
        let (mut materials, mut places) = (Vec::new(), Vec::new());
        for same_name in scene.materials.chunk_by(|a, b| a.name == b.name) {
            let (name, first) = (same_name[0].name.as_str(), materials.len() as u32);
            match (listed.remove(name), &same_name[0].vmt) {
                (Some(textures), found) if found.is_none() || !textures.is_empty() => {
                    materials.push(Material::vmt(name, textures));
                }
                (_, Some(textures)) => materials.push(Material::vmt(name, textures)),
                (_, None) => materials.extend(same_name.iter().map(|material| {
                    Material::in_rpak(name, if material.on_prop { suffixes.prop } else { suffixes.world })
                })),
            }
            places.extend((first..).take(same_name.len()).map(|place| place.min(materials.len() as u32 - 1)));
        }
        if !listed.is_empty() {
            let names = list(listed.keys(), 5);
            findings.push(UNUSED_VMT.finding(format!("listed as .vmt, but not on any surface of the level: {names}")));
        }
        let first_alike = |&material: &u32| match places.get(material as usize) {
            Some(place) => places.partition_point(|other| other < place) as u32,
            None => material,
        };
        let skins = scene.geometry.skins.iter().map(|skin| skin.iter().map(first_alike).collect()).collect();
        Self { materials, places, skins }
    }
}
