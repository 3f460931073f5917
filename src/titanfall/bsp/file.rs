//! A `.bsp` as a file that can be described, checked, inspected and drawn.

use std::fmt;

use glam::Vec3;

use super::codes;
use super::level::Level;
use super::lumps::{self, Lumps};
use crate::picture::Picture;
use crate::report::{Summary, Table, Value, byte_size, count, grouped, list};
use crate::titanfall::GameFiles;
use crate::titanfall::stbsp::{self, Suffixes, Version};
use crate::titanfall::surface::{Surface, Triangle};
use crate::{Context, Finding, Result};

/// The choices for reading a `.bsp`.
#[derive(Debug, Clone, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// Where its models and materials are. Its own mod is searched first, unasked.
    #[serde(skip)]
    pub game: GameFiles,
}

/// A Titanfall 2 map. It is only read, never written.
///
/// Its external lumps and `.ent` files are taken from the context's folder by each method that needs them.
#[derive(Clone)]
pub struct BspFile {
    bytes: Vec<u8>,
    revision: u32,
}

impl BspFile {
    /// Reads the header. Maps of other games and versions are refused by name.
    pub fn read(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let bytes = bytes.into();
        let revision = Lumps::open(&bytes, Context::default())?.revision;
        Ok(Self { bytes, revision })
    }

    fn level(&self, context: &Context<'_>, options: &Options) -> Result<Level> {
        Level::read(&self.bytes, *context, &options.game)
    }

    /// The level's size, and how many materials, props and entities it has.
    pub fn summary(&self, context: &Context<'_>, options: &Options) -> Result<Summary> {
        let level = self.level(context, options)?;
        let mut summary = Summary::new(format!("Titanfall 2 map, rBSP version {}", lumps::VERSION));
        summary.say("size", self.bytes.len(), byte_size(self.bytes.len() as u64));
        summary.add("revision", self.revision);
        let corners = level.drawn_triangles().flat_map(|triangle| triangle.corners).filter(|corner| corner.is_finite());
        let bounds = corners.map(|corner| [corner; 2]).reduce(|[low, high], [next, _]| [low.min(next), high.max(next)]);
        let span = |[low, high]: [Vec3; 2]| {
            let along = |(axis, name)| format!("{name} {} to {}", low[axis].floor(), high[axis].ceil());
            [(0_usize, 'x'), (1, 'y'), (2, 'z')].map(along).join(", ")
        };
        summary.say("bounds", bounds.map(|bounds| bounds.map(<[f32; 3]>::from)), bounds.map(span).unwrap_or_default());
        summary.add("triangles", level.drawn_triangles().count());
        let clip = level.meshes.iter().filter(|mesh| mesh.finish.surface == Surface::Clip);
        summary.add("clip_triangles", clip.map(|mesh| mesh.triangles.len()).sum::<usize>());

        let (materials, vmts) =
            (level.materials.len(), level.materials.iter().filter(|found| found.vmt.is_some()).count());
        summary.say("materials", materials, format!("{}: {} found as .vmt", grouped(materials), grouped(vmts)));
        summary.say("vmt_materials", vmts, "");
        let placed =
            level.props.iter().filter(|prop| prop.skin.is_some()).map(|prop| &level.models[prop.model as usize]);
        let triangles: u64 = placed.map(|model| model.triangles as u64).sum();
        let text = format!(
            "{}, with {}; {} left out",
            grouped(level.static_props),
            count(triangles, "triangle"),
            grouped(level.props_left_out)
        );
        summary.say("static_props", level.static_props, if level.static_props > 0 { text } else { "0".into() });
        summary.say("prop_triangles", triangles, "");
        summary.say("static_props_left_out", level.props_left_out, "");
        let (models, read) = (level.model_files.len(), level.model_files.iter().filter(|file| file.is_read()).count());
        let text = if models > 0 { format!("{}: {} read", grouped(models), grouped(read)) } else { "0".into() };
        summary.say("models", models, text);
        summary.say("models_read", read, "");
        summary.add("entities", level.entities);
        summary.add("spawn_points", level.spawn_points.len());
        summary.say("entity_files", level.entity_files.clone(), list(&level.entity_files, usize::MAX));
        summary.say("evidence_contents", level.evidence, "");
        Ok(summary)
    }

    /// What a bake of the map would leave out, guess or refuse.
    pub fn check(&self, context: &Context<'_>, options: &Options) -> Result<Vec<Finding>> {
        let level = self.level(context, options)?;
        let mut findings = level.notes.clone();
        let (materials, most) = (level.materials.len(), Version::Titanfall2.most_materials());
        let has_uv_area = |triangle: &Triangle| crate::titanfall::surface::has_uv_area(triangle.uv);
        let on_props =
            level.models.iter().filter(|model| !model.skins.is_empty()).flat_map(|model| &model.meshes).flatten();
        if materials == 0 {
            findings
                .push(codes::NO_MATERIAL.finding("the level has only sky and tool surfaces, so nothing is seen in it"));
        } else if !level.drawn_triangles().chain(on_props).any(has_uv_area) {
            let message = "no triangle has any UV area, so a bake cannot tell which mips are needed";
            findings.push(codes::NO_UV_AREA.finding(message).with_fix("compile the level with its UVs"));
        }
        if materials > most {
            let message = format!(
                "there are {}, and streaming data for Titanfall 2 holds {}",
                count(materials, "material"),
                grouped(most)
            );
            let fix = "use fewer; an rpak material counts twice if it is on both the world and props";
            findings.push(codes::OVER_MATERIAL_LIMIT.finding(message).with_fix(fix).with("materials", materials));
        }
        let in_rpaks = level.materials.iter().filter(|material| material.vmt.is_none()).count();
        if in_rpaks > 0 && options.game.is_empty() {
            let message = format!(
                "{} taken to be in rpaks, as the map's own files have no .vmt of the name",
                count(in_rpaks, "material")
            );
            let finding = codes::NO_GAME_FOLDER.finding(message).with("materials", in_rpaks);
            findings.push(finding.with_remedy(codes::GAME, "looks among the game's files too"));
        }
        if level.spawn_points.is_empty() {
            let message = "there is no spawn point, so a bake cannot tell where pilots go from scenery";
            findings.push(codes::NO_SPAWN_POINT.finding(message).with_fix("keep the map's .ent files beside it"));
        }
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        Ok(findings)
    }

    /// The level from above, coloured by height, with its props and spawn points.
    pub fn render(&self, context: &Context<'_>, options: &Options) -> Result<Picture> {
        self.level(context, options)?.draw(context.name)
    }

    /// Each model that the level places, by path, and what else reading the level has to say.
    ///
    /// The columns are `model`, `state` (`read`, `missing` or `unreadable`), `static_props`, `entities`, `triangles`
    /// and `found_in`.
    pub fn models(&self, context: &Context<'_>, options: &Options) -> Result<(Table, Vec<Finding>)> {
        let level = self.level(context, options)?;
        let mut table = Table::new(&["model", "state", "static_props", "entities", "triangles", "found_in"]);
        for file in level.model_files {
            let (state, triangles, place) = match file.found {
                Some((place, Ok(triangles))) => ("read", Some(triangles), Some(place)),
                Some((place, Err(_))) => ("unreadable", None, Some(place)),
                None => ("missing", None, None),
            };
            let counts = [file.static_props, file.entities].map(Value::from);
            table.push([[file.path.into(), state.into()], counts, [triangles.into(), place.into()]].concat());
        }
        Ok((table, level.notes))
    }

    /// Each material that a bake for Titanfall 2 lists, by name, and what else reading the level has to say.
    ///
    /// The columns are `material`, `kind`, `translucent`, `two_sided`, `guid` and `textures`.
    pub fn materials(&self, context: &Context<'_>, options: &Options) -> Result<(Table, Vec<Finding>)> {
        let level = self.level(context, options)?;
        let mut looks = vec![[false; 2]; level.materials.len()];
        let on_props = level.models.iter().flat_map(|model| &model.skins).flatten();
        for finish in level.meshes.iter().map(|mesh| &mesh.finish).chain(on_props) {
            if let Some([translucent, two_sided]) = finish.material.map(|index| &mut looks[index as usize]) {
                *translucent |= finish.surface == Surface::Translucent;
                *two_sided |= finish.two_sided;
            }
        }
        let mut rows: Vec<_> = level.materials.iter().zip(looks).collect();
        rows.sort_by_key(|(material, _)| (&material.name, material.on_prop));
        let mut table = Table::new(&["material", "kind", "translucent", "two_sided", "guid", "textures"]);
        let Suffixes { world, prop } = Suffixes::of(Version::Titanfall2);
        for (material, looks) in rows {
            let listed = match &material.vmt {
                Some(textures) => stbsp::Material::vmt(&material.name, textures),
                None => stbsp::Material::in_rpak(&material.name, if material.on_prop { prop } else { world }),
            };
            let (kind, guid) = (listed.kind().name(), format!("{:#018X}", listed.guid));
            table.push(
                [[listed.name.into(), kind.into()], looks.map(Value::from), [guid.into(), listed.textures.into()]]
                    .concat(),
            );
        }
        Ok((table, level.notes))
    }
}

impl fmt::Debug for BspFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BspFile").field("size", &self.bytes.len()).field("revision", &self.revision).finish()
    }
}
