//! The triangles of a map's models.

use std::collections::BTreeMap;

use glam::{DAffine3, Vec2, Vec3};

use super::lumps::{Lump, LumpKind, Lumps, Record};
use crate::titanfall::limits::{PLACED_MESHES, WORLD_TRIANGLES};
use crate::titanfall::surface::{Surface, Triangle, read_name};
use crate::{Error, Result};

const TEXTURE_DATA: LumpKind = LumpKind::new(0x02, "texture data", 36);
const POSITIONS: LumpKind = LumpKind::new(0x03, "positions", 12);
const MODELS: LumpKind = LumpKind::new(0x0E, "models", 32);
const NAMES: LumpKind = LumpKind::new(0x2B, "names", 1);
const NAME_TABLE: LumpKind = LumpKind::new(0x2C, "name table", 4);
const INDICES: LumpKind = LumpKind::new(0x4F, "indices", 2);
const MESHES: LumpKind = LumpKind::new(0x50, "meshes", 28);
const MATERIAL_SORTS: LumpKind = LumpKind::new(0x52, "material sorts", 12);
/// In the order of a mesh's vertex flags.
const VERTICES: [LumpKind; 4] = [
    LumpKind::new(0x48, "flat-lit vertices", 36),
    LumpKind::new(0x49, "bump-lit vertices", 44),
    LumpKind::new(0x47, "unlit vertices", 20),
    LumpKind::new(0x4A, "unlit tangent-space vertices", 28),
];
pub(super) const LUMPS: &[LumpKind] = &[
    TEXTURE_DATA,
    POSITIONS,
    MODELS,
    NAMES,
    NAME_TABLE,
    INDICES,
    MESHES,
    MATERIAL_SORTS,
    VERTICES[0],
    VERTICES[1],
    VERTICES[2],
    VERTICES[3],
];

const SKY_FLAGS: u32 = 0x2 | 0x4;
const TRANSLUCENT_FLAG: u32 = 0x10;
const VERTEX_FLAGS: u32 = 0x600;
const SKIP_FLAG: u32 = 0x2_0000;
const TRIGGER_FLAG: u32 = 0x4_0000;
/// Retail maps are reported to set the top bit of a position's index, for a reason that is not known.
const POSITION_INDEX_MASK: u32 = u32::MAX >> 1;

/// The triangles of each material's name and kind of surface.
pub(super) type Surfaces = BTreeMap<(String, Surface), Vec<Triangle>>;

pub(super) struct Meshes {
    texture_data: Lump,
    positions: Lump,
    models: Lump,
    names: Lump,
    name_table: Lump,
    indices: Lump,
    meshes: Lump,
    material_sorts: Lump,
    vertices: Vec<Lump>,
}

impl Meshes {
    pub fn read(lumps: &Lumps<'_>) -> Result<Self> {
        Ok(Self {
            texture_data: lumps.read(TEXTURE_DATA)?,
            positions: lumps.read(POSITIONS)?,
            models: lumps.read(MODELS)?,
            names: lumps.read(NAMES)?,
            name_table: lumps.read(NAME_TABLE)?,
            indices: lumps.read(INDICES)?,
            meshes: lumps.read(MESHES)?,
            material_sorts: lumps.read(MATERIAL_SORTS)?,
            vertices: VERTICES.into_iter().map(|kind| lumps.read(kind)).collect::<Result<_>>()?,
        })
    }

    /// Whether any vertex has the top bit of its position's index set.
    pub fn has_marked_positions(&self) -> bool {
        self.vertices.iter().flat_map(Lump::records).any(|vertex| vertex.u32(0) > POSITION_INDEX_MASK)
    }

    pub fn model_count(&self) -> u32 {
        self.models.len() as u32
    }

    pub fn meshes_of(&self, model: u32) -> Result<std::ops::Range<i64>> {
        let model = self.models.record(model)?;
        let first = i64::from(model.u32(24));
        Ok(first..first + i64::from(model.u32(28)))
    }

    /// Each model at its place. Their sizes are checked first, since a few bytes can place one many times.
    pub fn place(&self, models: &[(u32, DAffine3)]) -> Result<Surfaces> {
        let (mut placed, mut triangles) = (Vec::new(), 0_u64);
        for (model, place) in models {
            for number in self.meshes_of(*model)? {
                let mesh = self.meshes.record(number).map_err(|error| error.within(format_args!("model {model}")))?;
                triangles += u64::from(mesh.u16(4));
                placed.push((number, mesh, place));
                PLACED_MESHES.check(placed.len())?;
            }
        }
        WORLD_TRIANGLES.check(triangles)?;
        let mut surfaces = Surfaces::new();
        for (number, mesh, place) in placed {
            self.add_mesh(mesh, place, &mut surfaces).map_err(|error| error.within(format_args!("mesh {number}")))?;
        }
        surfaces.values_mut().for_each(Vec::shrink_to_fit);
        Ok(surfaces)
    }

    fn add_mesh(&self, mesh: Record<'_>, place: &DAffine3, surfaces: &mut Surfaces) -> Result<()> {
        let (first_index, triangles, flags) = (i64::from(mesh.u32(0)), i64::from(mesh.u16(4)), mesh.u32(24));
        let flagged = match flags {
            _ if flags & TRIGGER_FLAG != 0 || triangles == 0 => return Ok(()),
            _ if flags & SKY_FLAGS != 0 => Surface::Sky,
            _ if flags & TRANSLUCENT_FLAG != 0 => Surface::Translucent,
            _ => Surface::Opaque,
        };
        let sort = self.material_sorts.record(mesh.u16(22));
        let name = sort.clone().and_then(|sort| self.name(sort.u16(0).cast_signed()));
        // What is not to be drawn may still be clip.
        let is_clip = |name: &String| Surface::of(name, flagged) == Some(Surface::Clip);
        if flags & SKIP_FLAG != 0 && !name.as_ref().is_ok_and(is_clip) {
            return Ok(());
        }
        let (sort, name) = (sort?, name?);
        let Some(surface) = Surface::of(&name, flagged) else { return Ok(()) };

        let vertices = &self.vertices[((flags & VERTEX_FLAGS) >> VERTEX_FLAGS.trailing_zeros()) as usize];
        let first_vertex = i64::from(sort.u32(8).cast_signed());
        let corner = |index: i64| -> Result<(Vec3, Vec2)> {
            let vertex = vertices.record(first_vertex + i64::from(self.indices.record(index)?.u16(0)))?;
            let position = Vec3::from(self.positions.record(vertex.u32(0) & POSITION_INDEX_MASK)?.f32s(0));
            Ok((place.transform_point3(position.as_dvec3()).as_vec3(), Vec2::from(vertex.f32s(8))))
        };
        let list = surfaces.entry((name, surface)).or_default();
        for index in (0..triangles).map(|triangle| first_index + 3 * triangle) {
            list.push(Triangle::from_clockwise([corner(index)?, corner(index + 1)?, corner(index + 2)?]));
        }
        Ok(())
    }

    /// The normal name of a material.
    pub fn name(&self, texture_data: i16) -> Result<String> {
        let offset = self.name_table.record(self.texture_data.record(texture_data)?.u32(12).cast_signed())?.u32(0);
        self.names.record(offset)?;
        let name = read_name(&self.names.bytes[offset as usize..])?;
        match name.is_empty() {
            true => Err(Error::malformed(format!("the material of texture data {texture_data} has no name"))),
            false => Ok(name),
        }
    }
}
