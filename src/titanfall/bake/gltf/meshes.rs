//! The triangles and materials of glTF meshes.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2, Vec3};
use serde_json::Value;

use super::data::{Data, item};
use super::schema::{Material, Mesh, Primitive, Root};
use crate::titanfall::bsp::{self, Finish};
use crate::titanfall::game::Search;
use crate::titanfall::limits::NAME_BYTES;
use crate::titanfall::surface::{Surface, Triangle, normal_name};
use crate::titanfall::vmt;
use crate::{Error, Result};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// How many vertices and triangles a mesh claims to have. Both sides of a triangle count.
pub(super) fn size(root: &Root, mesh: &Mesh) -> [u64; 2] {
    let length = |accessor: usize| root.accessors.get(accessor).map_or(0, |accessor| accessor.count);
    mesh.primitives.iter().fold([0; 2], |[vertices, triangles]: [u64; 2], primitive| {
        let own = primitive.attributes.values().copied().map(length).max().unwrap_or(0);
        let corners = primitive.indices.map_or(own, length);
        let material = primitive.material.and_then(|index| root.materials.get(index));
        let sides = 1 + u64::from(material.is_some_and(|material| material.double_sided));
        let fronts = if primitive.mode.unwrap_or(TRIANGLES) == TRIANGLES { corners / 3 } else { corners };
        [vertices.saturating_add(own), triangles.saturating_add(fronts.saturating_mul(sides))]
    })
}

pub(super) struct Meshes<'a> {
    root: &'a Root,
    data: &'a Data<'a>,
    game: &'a Search<'a>,
    /// Each name's number, and what its `.vmt` says: whether it hides, and whether it has two sides.
    known: BTreeMap<String, (u32, bool, bool)>,
    pub materials: Vec<bsp::Material>,
}

impl<'a> Meshes<'a> {
    pub fn new(root: &'a Root, data: &'a Data<'a>, game: &'a Search<'a>) -> Self {
        Self { root, data, game, known: BTreeMap::new(), materials: Vec::new() }
    }

    /// The parts of a mesh, in its own coordinates.
    pub fn read(&mut self, mesh: &Mesh) -> Result<Vec<(Vec<Triangle>, Finish)>> {
        mesh.primitives.iter().filter_map(|primitive| self.part(primitive).transpose()).collect()
    }

    fn part(&mut self, primitive: &Primitive) -> Result<Option<(Vec<Triangle>, Finish)>> {
        let mode @ (TRIANGLES | STRIP | FAN) = primitive.mode.unwrap_or(TRIANGLES) else { return Ok(None) };
        let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(None) };
        let plain = Material::default();
        let material = primitive.material.map_or(Ok(&plain), |index| item(&self.root.materials, index, "material"))?;
        let Some(finish) = self.finish(material)? else { return Ok(None) };

        let positions = self.data.read(positions, |part| part as f32)?;
        let (uv_set, tiling) = uv_mapping(material);
        let uvs = match primitive.attributes.get(&format!("TEXCOORD_{uv_set}")) {
            Some(&uvs) => self.data.read(uvs, |part| part as f32)?,
            None => vec![[0.0; 2]; positions.len()],
        };
        let indices: Vec<[u32; 1]> = match primitive.indices {
            Some(indices) => self.data.read(indices, |index| index as u32)?,
            None => (0..positions.len() as u32).map(|index| [index]).collect(),
        };
        let corner = |at: usize| -> Result<(Vec3, Vec2)> {
            let index = indices[at][0] as usize;
            let (position, uv) = positions.get(index).zip(uvs.get(index)).ok_or_else(|| {
                Error::malformed(format!("vertex {index} is wanted, but there are {}", positions.len().min(uvs.len())))
            })?;
            Ok((Vec3::from(*position), (tiling * Vec2::from(*uv).as_dvec2()).as_vec2()))
        };
        let triangle = |n: usize| {
            let [a, b, c] = match mode {
                STRIP => [n, n + 1 + n % 2, n + 2 - n % 2],
                FAN => [0, n + 1, n + 2],
                _ => [3 * n, 3 * n + 1, 3 * n + 2],
            };
            let (a, b, c) = (corner(a)?, corner(b)?, corner(c)?);
            Ok(Triangle { corners: [a.0, b.0, c.0], uv: [a.1, b.1, c.1] })
        };
        let triangles = if mode == TRIANGLES { indices.len() / 3 } else { indices.len().saturating_sub(2) };
        Ok(Some(((0..triangles).map(triangle).collect::<Result<_>>()?, finish)))
    }

    /// `None` for a tool surface that plays no part.
    fn finish(&mut self, material: &Material) -> Result<Option<Finish>> {
        let name = game_name(material).unwrap_or("unnamed");
        NAME_BYTES.check(name.len())?;
        let name = normal_name(name);
        let is_opaque = !matches!(material.alpha_mode.as_deref(), Some("BLEND" | "MASK"));
        let surface = match Surface::of(&name, if is_opaque { Surface::Opaque } else { Surface::Translucent }) {
            Some(surface) if surface.is_drawn() => surface,
            undrawn => {
                return Ok(undrawn.map(|surface| Finish { material: None, surface, two_sided: material.double_sided }));
            }
        };
        if !self.known.contains_key(&name) {
            let vmt =
                vmt::find(&name, self.game).map_err(|error| error.within(format_args!("materials/{name}.vmt")))?;
            let (hides, two_sided) = vmt.as_ref().map_or((true, false), |vmt| (vmt.hides, vmt.two_sided));
            self.known.insert(name.clone(), (self.materials.len() as u32, hides, two_sided));
            // A scene does not say what will be a prop in the map, but the world has no materials in this folder.
            let on_prop = vmt.is_none() && name.starts_with("models/");
            self.materials.push(bsp::Material { name: name.clone(), on_prop, vmt: vmt.map(|vmt| vmt.textures) });
        }
        let (number, hides, two_sided) = self.known[&name];
        let surface = if hides { surface } else { Surface::Translucent };
        Ok(Some(Finish { material: Some(number), surface, two_sided: two_sided || material.double_sided }))
    }
}

/// The material's name without the `.001` that Blender gives to a copy.
pub(super) fn game_name(material: &Material) -> Option<&str> {
    let name = material.name.as_deref().map(str::trim).filter(|name| !name.is_empty())?;
    Some(match name.rsplit_once('.') {
        Some((stem, copy)) if !stem.is_empty() && copy.len() == 3 && copy.bytes().all(|c| c.is_ascii_digit()) => stem,
        _ => name,
    })
}

/// The UV set of the base colour, or else of the first other texture, and its tiling.
///
/// Turning or shifting UVs changes no mip, so only the scale is taken.
fn uv_mapping(material: &Material) -> (u64, DVec2) {
    let Material { pbr_metallic_roughness: pbr, extensions, .. } = material;
    let known = [
        &pbr["baseColorTexture"],
        &extensions["KHR_materials_pbrSpecularGlossiness"]["diffuseTexture"],
        &material.normal_texture,
        &pbr["metallicRoughnessTexture"],
        &material.emissive_texture,
        &material.occlusion_texture,
    ];
    let added = extensions.as_object().into_iter().flatten().filter_map(|(_, extension)| extension.as_object());
    let added = added.flatten().filter(|(key, _)| key.ends_with("Texture")).map(|(_, texture)| texture);
    let texture = known.into_iter().chain(added).find(|texture| texture.is_object()).unwrap_or(&Value::Null);
    let transform = &texture["extensions"]["KHR_texture_transform"];
    let scale = [0, 1].map(|axis| f64::from(transform["scale"][axis].as_f64().unwrap_or(1.0) as f32));
    (transform["texCoord"].as_u64().or(texture["texCoord"].as_u64()).unwrap_or(0), scale.into())
}
