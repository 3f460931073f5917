//! The triangles of a map's models.

use glam::{DAffine3, Vec2, Vec3};

use super::lumps::{Lump, LumpKind, Lumps, Record};
use crate::titanfall::bake::limits::{PLACED_MESHES, TRIANGLES};
use crate::titanfall::bake::scene::{SceneBuilder, Surface};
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

const SKY_FLAGS: u32 = 0x2 | 0x4;
const TRANSLUCENT_FLAG: u32 = 0x10;
const VERTEX_FLAGS: u32 = 0x600;
const SKIP_AND_TRIGGER_FLAGS: u32 = 0x2_0000 | 0x4_0000;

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

    pub fn model_count(&self) -> u32 {
        self.models.len() as u32
    }

    pub fn meshes_of(&self, model: u32) -> Result<std::ops::Range<i64>> {
        let model = self.models.record(model)?;
        let first = i64::from(model.u32(24));
        Ok(first..first + i64::from(model.u32(28)))
    }

    /// Adds each model at its place. Their sizes are checked first, since a few bytes can place one many times.
    pub fn place(&self, models: &[(u32, DAffine3)], scene: &mut SceneBuilder) -> Result<()> {
        let (mut placed, mut triangles) = (Vec::new(), 0_u64);
        for (model, place) in models {
            for number in self.meshes_of(*model)? {
                let mesh = self.meshes.record(number).map_err(|error| error.within(format_args!("model {model}")))?;
                triangles += u64::from(mesh.u16(4));
                placed.push((number, mesh, place));
                PLACED_MESHES.check(placed.len())?;
            }
        }
        TRIANGLES.check(triangles)?;
        placed.into_iter().try_for_each(|(number, mesh, place)| {
            self.add_mesh(mesh, place, scene).map_err(|error| error.within(format_args!("mesh {number}")))
        })
    }

    fn add_mesh(&self, mesh: Record<'_>, place: &DAffine3, scene: &mut SceneBuilder) -> Result<()> {
        let (first_index, triangles, flags) = (i64::from(mesh.u32(0)), i64::from(mesh.u16(4)), mesh.u32(24));
        let flagged = match flags {
            _ if flags & SKIP_AND_TRIGGER_FLAGS != 0 || triangles == 0 => return Ok(()),
            _ if flags & SKY_FLAGS != 0 => Surface::Sky,
            _ if flags & TRANSLUCENT_FLAG != 0 => Surface::Translucent,
            _ => Surface::Opaque,
        };
        let sort = self.material_sorts.record(mesh.u16(22))?;
        let name = String::from_utf8_lossy(self.name(sort.u16(0).cast_signed())?);
        let Some(finish) = scene.finish_of(&name, flagged)? else { return Ok(()) };

        let vertices = &self.vertices[((flags & VERTEX_FLAGS) >> VERTEX_FLAGS.trailing_zeros()) as usize];
        let first_vertex = i64::from(sort.u32(8).cast_signed());
        let corner = |index: i64| -> Result<(Vec3, Vec2)> {
            let vertex = vertices.record(first_vertex + i64::from(self.indices.record(index)?.u16(0)))?;
            let position = Vec3::from(self.positions.record(vertex.u32(0))?.f32s(0));
            Ok((place.transform_point3(position.as_dvec3()).as_vec3(), Vec2::from(vertex.f32s(8))))
        };
        for index in (0..triangles).map(|triangle| first_index + 3 * triangle) {
            // Front faces are stored clockwise.
            let (a, b, c) = (corner(index)?, corner(index + 2)?, corner(index + 1)?);
            scene.add([a.0, b.0, c.0], [a.1, b.1, c.1], finish, false);
        }
        Ok(())
    }

    fn name(&self, texture_data: i16) -> Result<&[u8]> {
        let offset = self.name_table.record(self.texture_data.record(texture_data)?.u32(12).cast_signed())?.u32(0);
        self.names.record(offset)?;
        let name = self.names.bytes[offset as usize..].split(|&byte| byte == 0).next().unwrap_or_default();
        if name.is_empty() {
            return Err(Error::malformed(format!("the material of texture data {texture_data} has no name")));
        }
        Ok(name)
    }
}
