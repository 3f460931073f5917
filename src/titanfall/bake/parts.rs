//! The parts of a sharded bake, and joining them.
//!
//! A part is a valid `.stbsp` with only some of the columns. Its header's reserved bytes say which bake it is from.

use std::collections::BTreeMap;

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::geometry::{Geometry, Prop, Triangle};
use super::hash::hash_of;
use super::options::{Options, Shard};
use super::scene::Scene;
use super::summary::{Baked, nowhere_to_stand, summarise};
use crate::report::{grouped, list};
use crate::titanfall::stbsp::{
    self, Builder, Conventions, CoverageUnit, EncodedColumn, EndCell, ExtentForm, GridOrder, PairOrder, StbspFile,
};
use crate::{Error, Remedy, Result};

/// Raised when the same level bakes to other bytes, so that parts of two methods are not joined.
const METHOD: u32 = 2;
const MARK: [u8; 16] = *b"worldkiln part\0\0";

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(super) struct Stamp {
    mark: [u8; 16],
    number: U32,
    total: U32,
    /// The same in all parts of one bake.
    fingerprint: U64,
    probes: U64,
    /// Of the whole file, with zeros here.
    crc: U32,
    /// A part may be too small to show them.
    conventions: [u8; 6],
    unused: [u8; 78],
}

impl Stamp {
    pub fn new(scene: &Scene, options: &Options, shard: Shard, probes: usize) -> Self {
        fn place<T: PartialEq>(all: &[T], chosen: T) -> u8 {
            all.iter().take_while(|&choice| *choice != chosen).count() as u8
        }
        let chosen = options.conventions;
        Self {
            mark: MARK,
            number: shard.number.into(),
            total: shard.total.into(),
            fingerprint: fingerprint(scene, options).into(),
            probes: (probes as u64).into(),
            crc: U32::ZERO,
            conventions: [
                place(PairOrder::ALL, chosen.pair_order),
                place(GridOrder::ALL, chosen.column_order),
                place(EndCell::ALL, chosen.end_cell),
                place(GridOrder::ALL, chosen.cell_order),
                place(CoverageUnit::ALL, chosen.coverage_unit),
                place(ExtentForm::ALL, chosen.extent_form),
            ],
            unused: [0; _],
        }
    }

    fn conventions(&self) -> Option<Conventions> {
        let places = self.conventions.map(usize::from);
        Some(Conventions {
            pair_order: *PairOrder::ALL.get(places[0])?,
            column_order: *GridOrder::ALL.get(places[1])?,
            end_cell: *EndCell::ALL.get(places[2])?,
            cell_order: *GridOrder::ALL.get(places[3])?,
            coverage_unit: *CoverageUnit::ALL.get(places[4])?,
            extent_form: *ExtentForm::ALL.get(places[5])?,
        })
    }

    /// The bytes of `file` as a part.
    pub fn seal(mut self, file: &mut StbspFile) -> Result<Vec<u8>> {
        self.crc = U32::ZERO;
        file.set_reserved(zerocopy::transmute!(self));
        self.crc = crc32fast::hash(&file.to_bytes()?).into();
        file.set_reserved(zerocopy::transmute!(self));
        file.to_bytes()
    }
}

/// Of everything that decides the result, this release included.
fn fingerprint(scene: &Scene, options: &Options) -> u64 {
    let triangle = |triangle: &Triangle| {
        let numbers =
            triangle.corners.iter().flat_map(|at| at.to_array()).chain(triangle.uv.iter().flat_map(|at| at.to_array()));
        let kind = [triangle.material, triangle.surface as u32, triangle.is_reverse.into()];
        hash_of(numbers.map(f32::to_bits).chain(kind))
    };
    let prop = |&Prop { model, skin, origin, matrix, is_solid }: &Prop| {
        let numbers = origin.to_array().into_iter().chain(matrix.to_cols_array()).map(f32::to_bits);
        hash_of(numbers.chain([model, skin.unwrap_or(u32::MAX), is_solid.into()]))
    };
    let Geometry { world, models, skins, props } = &scene.geometry;
    let shapes = [world].into_iter().chain(models).map(|triangles| hash_of(triangles.iter().map(triangle)));
    let Options { quality, probes, bounds, reachable_only, shard: _, vmt_materials, version, conventions, suffixes } =
        options;
    let form = (env!("CARGO_PKG_VERSION"), METHOD, version, conventions, suffixes);
    let rest = (form, &scene.materials, skins, quality, bounds, reachable_only, vmt_materials);
    let spawn_points = scene.spawn_points.iter().map(|point| point.to_array());
    let points = spawn_points.chain(probes.iter().flatten().copied()).flatten().map(f32::to_bits);
    hash_of([hash_of(shapes), hash_of(props.iter().map(prop)), hash_of(points), hash_of(format!("{rest:?}").bytes())])
}

struct Part<'a> {
    name: &'a str,
    stamp: Stamp,
    file: StbspFile,
}

impl<'a> Part<'a> {
    fn read(name: &'a str, bytes: &[u8]) -> Result<Self> {
        let not_a_part = || {
            Error::refused(format!("{name} is not a part of a sharded bake"))
                .with_remedy(Remedy::job("stbsp bake").with_option("shard").with_value("K/N"), "makes parts")
        };
        let changed =
            || Error::malformed(format!("{name} has changed since it was baked")).with_hint("copy or bake it again");
        if !StbspFile::recognise(bytes) {
            return Err(not_a_part());
        }
        let read = |options| StbspFile::read(bytes, &options).map_err(|error| changed().with_detail(error.message()));
        let stamp: Stamp = zerocopy::transmute!(*read(stbsp::Options::default())?.reserved());
        if stamp.mark != MARK {
            return Err(not_a_part());
        }
        let overrides = stamp.conventions().ok_or_else(changed)?.into();
        let mut file = read(stbsp::Options { overrides, ..Default::default() })?;
        if stamp.seal(&mut file)? != bytes || Shard::new(stamp.number.get(), stamp.total.get()).is_err() {
            return Err(changed());
        }
        Ok(Self { name, stamp, file })
    }
}

/// Joins all parts of a sharded bake, given in any order as names and bytes, into the file that a single run makes.
///
/// A part that is missing, repeated, damaged or from another bake is an error. The names serve only for messages.
pub fn merge<'a>(parts: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<Baked> {
    let parts = parts.into_iter().map(|(name, bytes)| Part::read(name, bytes)).collect::<Result<Vec<_>>>()?;
    let first = parts.first().ok_or_else(|| Error::refused("there are no parts to merge"))?;
    check_complete(first, &parts)?;
    let probes = parts.iter().fold(0, |sum: u64, part| sum.saturating_add(part.stamp.probes.get()));
    if probes == 0 {
        return Err(nowhere_to_stand(&Options::default()));
    }
    let builder = Builder::new(first.file.version(), first.file.conventions(), &first.file.materials())?;
    let columns = parts.iter().flat_map(|part| part.file.columns()).filter(|column| !column.is_empty());
    let file = builder.finish(columns.map(EncodedColumn::from))?;
    let bytes = file.to_bytes()?;
    let mut summary = summarise("streaming data".into(), &file, probes, bytes.len());
    summary.add("parts", parts.len());
    Ok(Baked { bytes, probes: Vec::new(), summary, findings: Vec::new() })
}

fn check_complete(first: &Part<'_>, parts: &[Part<'_>]) -> Result<()> {
    let total = first.stamp.total.get();
    let mut names = BTreeMap::new();
    for Part { name, stamp, .. } in parts {
        let foreign = Error::refused(format!("{name} is from another bake than {}", first.name))
            .with_hint("bake all parts from the same files, with the same options and the same worldkiln");
        if stamp.total != total {
            return Err(foreign.with_detail(format!("it is one of {} shards, not of {total}", stamp.total)));
        }
        if stamp.fingerprint != first.stamp.fingerprint {
            return Err(foreign.with_detail("the level, an option or the release of worldkiln differs"));
        }
        if let Some(twin) = names.insert(stamp.number.get(), name) {
            let message = format!("{twin} and {name} are both shard {}/{total}", stamp.number);
            return Err(Error::refused(message).with_hint("give each part once"));
        }
    }
    let missing = (1..=total).filter(|number| !names.contains_key(number)).map(|number| format!("{number}/{total}"));
    let message = match total as usize - names.len() {
        0 => return Ok(()),
        1 => format!("shard {} is missing", list(missing.take(1), 1)),
        some @ ..=8 => format!("shards {} are missing", list(missing.take(some), some)),
        many => format!("{} shards are missing, among them {}", grouped(many), list(missing.take(4), 4)),
    };
    Err(Error::refused(message)
        .with_hint("merge all parts at once")
        .with_remedy(Remedy::job("stbsp bake").with_option("shard").with_value("K/N"), "makes one"))
}
