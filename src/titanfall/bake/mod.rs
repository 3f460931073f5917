//! Bakes streaming data from a level.
//!
//! A [`Scene`] is read from a `.bsp` or from glTF. [`bake`] places probes wherever a pilot can be, looks around from
//! each, and writes what they see as a `.stbsp`. The bytes are the same on any CPU and for any number of threads, so
//! a bake can be spread over machines as [`Shard`]s and joined with [`merge`].
//!
//! ```
//! use worldkiln::titanfall::bake::{self, Options, Scene};
//! use worldkiln::{Context, MemoryFolder};
//!
//! let files = bake::sample()?;
//! let (name, map) = &files[0];
//! let folder = MemoryFolder::from_iter(files.clone());
//! let scene = Scene::read(map, Context::new(name, &folder))?;
//! let baked = bake::bake(&scene, &Options::default(), &|_done, _total| {})?;
//! assert!(baked.probes.len() > 700);
//! # Ok::<(), worldkiln::Error>(())
//! ```

pub(crate) mod codes;
mod geometry;
mod gltf;
mod grid;
mod hash;
mod lanes;
mod limits;
mod lists;
mod materials;
mod options;
mod parts;
mod probes;
mod read;
mod run;
mod sample;
mod sampling;
mod scene;
mod shape;
mod slivers;
mod stage;
mod summary;
mod tree;
mod vmt_list;

pub use lists::{read_probes, write_probes};
pub use options::{Options, Quality, Shard, VmtMaterial};
pub use parts::merge;
pub use run::{bake, bake_with};
pub use sample::sample;
pub(crate) use sample::unbaked_sample;
pub use scene::Scene;
pub use summary::Baked;
pub use vmt_list::read_vmt_list;
