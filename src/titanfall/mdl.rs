//! The triangles and materials of a Titanfall 2 model (`.mdl` version 53), at its finest level of detail.

use std::cell::Cell;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::surface::{Triangle, read_name};
use crate::report::{count, grouped};
use crate::{Error, ErrorKind, Result};

const VERSION: i32 = 53;
const HEADER_SIZE: usize = 460;
const STATIC_FLAG: i32 = 0x10;
const VERTEX_SIZE: usize = 48;
/// Each folder is tried for each material, and real models have one.
const MOST_FOLDERS: usize = 16;

pub(super) struct Mdl {
    /// Other models are stored in a pose that an animation turns, so which way is up is a guess.
    pub(super) is_static: bool,
    pub(super) materials: Vec<String>,
    /// What may stand in front of a material's name, each with its last slash.
    pub(super) folders: Vec<String>,
    /// For each skin, the index of each slot's material. There is at least one skin.
    pub(super) skins: Vec<Vec<usize>>,
    pub(super) meshes: Vec<Mesh>,
}

pub(super) struct Mesh {
    pub(super) slot: usize,
    pub(super) triangles: Vec<Triangle>,
}

/// A place in the file, with room for the record that lies there. Offsets in a record count from its start.
#[derive(Clone, Copy)]
struct Record<'a> {
    file: &'a [u8],
    start: usize,
}

impl<'a> Record<'a> {
    fn bytes<const N: usize>(self, field: usize) -> [u8; N] {
        let bytes = &self.file[self.start + field..][..N];
        std::array::from_fn(|index| bytes[index])
    }

    fn i32(self, field: usize) -> i32 {
        i32::from_le_bytes(self.bytes(field))
    }

    fn u16(self, field: usize) -> usize {
        u16::from_le_bytes(self.bytes(field)).into()
    }

    fn f32s<const N: usize>(self, field: usize) -> [f32; N] {
        std::array::from_fn(|index| f32::from_le_bytes(self.bytes(field + 4 * index)))
    }

    /// `number` records of `size` bytes, at the offset that `field` holds.
    fn array(self, what: &'static str, number: i64, field: usize, size: usize) -> Result<Records<'a>> {
        let start = if number == 0 { 0 } else { self.start as i64 + i64::from(self.i32(field)) };
        if number < 0 || start < 0 || start.saturating_add(number.saturating_mul(size as i64)) > self.file.len() as i64
        {
            let (number, end) = (count(number, what), self.file.len());
            return Err(Error::malformed(format!("the model has no room for {number} at offset {start:#X}"))
                .with_detail(format!("the file ends at {end:#X}"))
                .at((self.start + field) as u64));
        }
        Ok(Records { what, first: Self { start: start as usize, ..self }, len: number as usize, size })
    }

    /// The records whose number is at `field`, and whose offset follows it.
    fn list(self, what: &'static str, field: usize, size: usize) -> Result<Records<'a>> {
        self.array(what, self.i32(field).into(), field + 4, size)
    }

    /// The one record at the offset that `field` holds.
    fn follow(self, what: &'static str, field: usize, size: usize) -> Result<Self> {
        Ok(self.array(what, 1, field, size)?.first)
    }

    fn name(self) -> Result<String> {
        read_name(&self.file[self.start..])
    }
}

#[derive(Clone, Copy)]
struct Records<'a> {
    what: &'static str,
    first: Record<'a>,
    len: usize,
    size: usize,
}

impl<'a> Records<'a> {
    fn at(self, index: usize) -> Record<'a> {
        Record { start: self.first.start + index * self.size, ..self.first }
    }

    fn iter(self) -> impl Iterator<Item = Record<'a>> {
        (0..self.len).map(move |index| self.at(index))
    }

    fn get(self, index: impl TryInto<i64>) -> Result<Record<'a>> {
        let index = index.try_into().unwrap_or(i64::MAX);
        let found = usize::try_from(index).ok().filter(|&index| index < self.len);
        found.map(|index| self.at(index)).ok_or_else(|| lacks(self.what, index, self.len).at(self.first.start as u64))
    }
}

#[cold]
fn lacks(what: &str, index: i64, len: usize) -> Error {
    Error::malformed(format!("{what} {} is wanted, but the model has {} there", grouped(index), grouped(len)))
}

/// The vertices in the order in which meshes count them.
struct Vertices<'a> {
    stored: Records<'a>,
    /// For each run, the number of its first vertex and where that is stored. Without runs the two are the same.
    runs: Vec<(i64, i64)>,
}

impl<'a> Vertices<'a> {
    fn read(data: Record<'a>) -> Result<Self> {
        if data.bytes(0) != *b"IDSV" {
            return Err(Error::malformed("the model's vertex data does not start with IDSV").at(data.start as u64));
        }
        let stored = data.array("vertex record", data.i32(16).into(), 56, VERTEX_SIZE)?;
        let mut next = 0;
        let run = |run: Record<'_>| {
            let first = next;
            next += i64::from(run.i32(8).max(0));
            (first, run.i32(4).into())
        };
        Ok(Self { stored, runs: data.list("vertex run", 48, 12)?.iter().map(run).collect() })
    }

    fn get(&self, number: i64) -> Result<(Vec3, Vec2)> {
        let run = self.runs[..self.runs.partition_point(|&(first, _)| first <= number)].last();
        let vertex = self.stored.get(run.map_or(number, |(first, stored)| stored + number - first))?;
        Ok((vertex.f32s(16).into(), vertex.f32s(40).into()))
    }
}

impl Mdl {
    /// `may_hold` is asked before each group of triangles is made, with their number. Those that it refuses are left out.
    pub(super) fn read(file: &[u8], may_hold: &dyn Fn(usize) -> bool) -> Result<Self> {
        let header = read_header(file)?;
        let materials = header.list("material", 208, 44)?.iter().map(|material| material.follow("name", 0, 1)?.name());
        let materials = materials.collect::<Result<Vec<_>>>()?;
        let mut folders = Vec::new();
        for offset in header.list("material folder", 216, 4)?.iter().take(MOST_FOLDERS) {
            let folder = header.follow("name", offset.start, 1)?.name()?;
            folders
                .extend(Some(folder.trim_matches('/')).filter(|name| !name.is_empty()).map(|name| format!("{name}/")));
        }
        let skins = read_skins(header, materials.len())?;
        let mut meshes = read_meshes(header, skins[0].len(), may_hold)?;
        let is_static = header.i32(156) & STATIC_FLAG != 0;
        if !is_static {
            stand_upright(&mut meshes, [108, 120].map(|field| header.f32s(field).into()));
        }
        Ok(Self { is_static, materials, folders, skins, meshes })
    }
}

fn read_header(file: &[u8]) -> Result<Record<'_>> {
    let header = Record { file, start: 0 };
    if file.is_empty() {
        Err(Error::truncated("the file is empty"))
    } else if !file.starts_with(b"IDST") {
        Err(Error::new(ErrorKind::Unrecognised, "the file is no model: it does not start with IDST"))
    } else if file.len() >= 8 && header.i32(4) != VERSION {
        let version = header.i32(4);
        let game = match version {
            44..=49 => ", of the Source engine",
            52 => ", of the first Titanfall",
            54 => ", of Apex Legends",
            _ => "",
        };
        Err(Error::unsupported(format!("the model has version {version}{game}; only version {VERSION} is read")))
    } else if file.len() < HEADER_SIZE {
        Err(Error::truncated(format!("the model's header is cut off after {}", count(file.len(), "byte"))))
    } else {
        Ok(header)
    }
}

fn read_skins(header: Record<'_>, materials: usize) -> Result<Vec<Vec<usize>>> {
    let [slots, skins] = [224, 228].map(|field| i64::from(header.i32(field).max(0)));
    let table = header.array("skin entry", slots * skins, 232, 2)?;
    let material = |entry: Record<'_>| match entry.u16(0) {
        index if index < materials => Ok(index),
        index => Err(lacks("material", index as i64, materials).at(entry.start as u64)),
    };
    let table = table.iter().map(material).collect::<Result<Vec<_>>>()?;
    Ok(if table.is_empty() { vec![Vec::new()] } else { table.chunks(slots as usize).map(<[_]>::to_vec).collect() })
}

/// Every body part in its first choice.
fn read_meshes(header: Record<'_>, slots: usize, may_hold: &dyn Fn(usize) -> bool) -> Result<Vec<Mesh>> {
    if header.i32(444) == 0 || header.i32(448) == 0 {
        return Ok(Vec::new());
    }
    let strip_parts = header.follow("strip header", 428, 36)?.list("body part", 28, 8)?;
    let vertices = Vertices::read(header.follow("vertex header", 432, 60)?)?;
    // Lists that share their records could make a small file describe any number of triangles.
    let unread = Cell::new(header.file.len());
    let spend = |records: Records<'_>| match unread.get().checked_sub(records.len * records.size) {
        Some(left) => {
            unread.set(left);
            Ok(())
        }
        None => Err(Error::malformed("the model's meshes overlap: together they are larger than the file")),
    };
    let mut meshes = Vec::new();
    for (number, part) in header.list("body part", 236, 16)?.iter().enumerate().filter(|(_, part)| part.i32(4) > 0) {
        let choice = part.follow("choice", 12, 148)?;
        let described = choice.list("mesh", 72, 116)?;
        if described.len == 0 {
            continue;
        }
        spend(described)?;
        let finest = strip_parts.get(number)?.list("choice", 0, 8)?.get(0)?.list("level of detail", 0, 12)?.get(0)?;
        for (number, mesh) in described.iter().enumerate() {
            let slot = usize::try_from(mesh.i32(0)).ok().filter(|&slot| slot < slots);
            let slot = slot.ok_or_else(|| lacks("skin slot", mesh.i32(0).into(), slots).at(mesh.start as u64))?;
            let first_vertex = i64::from(choice.i32(84)) / VERTEX_SIZE as i64 + i64::from(mesh.i32(12));
            let groups = finest.list("mesh", 0, 9)?.get(number)?.list("strip group", 0, 33)?;
            spend(groups)?;
            let mut triangles = Vec::new();
            for group in groups.iter() {
                let (corners, indices) = (group.list("corner", 0, 9)?, group.list("index record", 8, 2)?);
                spend(indices)?;
                if !may_hold(indices.len / 3) {
                    continue;
                }
                let corner = |at: usize| vertices.get(first_vertex + corners.get(indices.at(at).u16(0))?.u16(4) as i64);
                triangles.reserve(indices.len / 3);
                for at in (0..indices.len / 3).map(|triangle| 3 * triangle) {
                    triangles.push(Triangle::from_clockwise([corner(at)?, corner(at + 1)?, corner(at + 2)?]));
                }
            }
            meshes.push(Mesh { slot, triangles });
        }
    }
    Ok(meshes)
}

/// Many animated models are stored with y up. They are turned if they then fit their hull better.
fn stand_upright(meshes: &mut [Mesh], [hull_low, hull_high]: [Vec3; 2]) {
    let corners = meshes.iter().flat_map(|mesh| &mesh.triangles).flat_map(|triangle| triangle.corners);
    let (low, high) = corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), corner| (low.min(corner), high.max(corner)));
    let misfit = |low: Vec3, high: Vec3| ((low - hull_low).abs() + (high - hull_high).abs()).element_sum();
    if misfit(low.zxy(), high.zxy()) < misfit(low, high) {
        for triangle in meshes.iter_mut().flat_map(|mesh| &mut mesh.triangles) {
            triangle.corners = triangle.corners.map(Vec3::zxy);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    #[ignore = "needs WORLDKILN_CORPUS"]
    fn real_models_equal_their_listing() {
        let corpus = Path::new(&std::env::var_os("WORLDKILN_CORPUS").unwrap()).join("titanfall");
        let mut listing = csv::Reader::from_path(corpus.join("expected/models.csv")).unwrap();
        let rows: Vec<_> = listing.records().map(Result::unwrap).filter(|row| !row[0].contains(':')).collect();
        let models: Vec<_> = rows.chunk_by(|a, b| a[0] == b[0]).collect();
        assert_eq!(models.len(), 6);
        for rows in models {
            let mut file = std::fs::read(corpus.join(&rows[0][0])).unwrap();
            assert_eq!(Mdl::read(&file, &|_| true).unwrap().is_static, &rows[0][1] == "1");
            // The listing has the positions as they are stored.
            file[156] |= STATIC_FLAG as u8;
            let model = Mdl::read(&file, &|_| true).unwrap();
            assert_eq!(model.meshes.len(), rows.len());
            for (mesh, row) in model.meshes.iter().zip(rows) {
                let numbers =
                    |column: usize| row[column].split(' ').map(|word| word.parse().unwrap()).collect::<Vec<f32>>();
                let names: Vec<&str> = model.skins.iter().map(|skin| &*model.materials[skin[mesh.slot]]).collect();
                assert_eq!((&*names.join(" "), &*mesh.triangles.len().to_string()), (&row[2], &row[3]));
                let corners = || mesh.triangles.iter().flat_map(|triangle| triangle.corners);
                assert!(
                    corners().fold(Vec3::MAX, Vec3::min).abs_diff_eq(Vec3::from_slice(&numbers(4)), 0.011),
                    "{row:?}"
                );
                assert!(
                    corners().fold(Vec3::MIN, Vec3::max).abs_diff_eq(Vec3::from_slice(&numbers(5)), 0.011),
                    "{row:?}"
                );
                let area =
                    mesh.triangles.iter().map(|&Triangle { corners: [a, b, c], .. }| (b - a).cross(c - a).length());
                let uv_area =
                    mesh.triangles.iter().map(|&Triangle { uv: [a, b, c], .. }| (b - a).perp_dot(c - a).abs());
                assert!((area.sum::<f32>() / 2.0 - numbers(6)[0]).abs() <= 0.1 + numbers(6)[0] * 1e-4, "{row:?}");
                assert!((uv_area.sum::<f32>() / 2.0 - numbers(7)[0]).abs() <= 1e-4 + numbers(7)[0] * 1e-4, "{row:?}");
            }
        }
    }
}
