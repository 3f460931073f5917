//! What can be chosen about a bake.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use crate::titanfall::stbsp::{Conventions, Overrides, StbspFile, Suffixes, Version};
use crate::titanfall::surface::normal_name;
use crate::{Error, Finding, Result};

/// How a level is baked. The default bakes all of it for Titanfall 2, at normal quality.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// How finely each probe looks.
    pub quality: Quality,
    /// Exactly these eye positions, instead of those that the bake would place.
    pub probes: Option<Vec<[f32; 3]>>,
    /// Only the cells that reach into the rectangle between these two `[x, y]` corners.
    pub bounds: Option<[[f32; 2]; 2]>,
    /// Only the places that a pilot is seen to reach from a spawn point, and no scenery.
    pub reachable_only: bool,
    /// Only a share of the columns. The result is a part for [`merge`](super::merge).
    pub shard: Option<Shard>,
    /// Materials to take for `.vmt` files, whatever was found in reading the level. Textures that are named overrule.
    pub vmt_materials: Vec<VmtMaterial>,
    /// The version to write.
    pub version: Version,
    /// The reading of the format's open points to write by.
    pub conventions: Conventions,
    /// What the GUIDs of rpak materials are made with, if not the usual ones of the version.
    pub suffixes: Option<Suffixes>,
}

impl Options {
    /// Takes the version, the conventions and the GUIDs' suffixes from a file, such as one of the game's own.
    ///
    /// It gives the file's [assumptions](StbspFile::assumptions).
    pub fn write_like(&mut self, file: &StbspFile) -> Vec<Finding> {
        (self.version, self.conventions, self.suffixes) = (file.version(), file.conventions(), Some(file.suffixes()));
        file.assumptions()
    }
}

/// How many samples a probe takes on each face of its cube.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Quality {
    /// 16 x 16.
    Draft,
    /// 32 x 32, or 64 x 64 among props or where the view is busy.
    #[default]
    Normal,
    /// 256 x 256: the centre of every nominal pixel.
    Reference,
}

impl fmt::Display for Quality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Draft => "draft",
            Self::Normal => "normal",
            Self::Reference => "reference",
        })
    }
}

/// One of several equal shares of a bake, written `K/N`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Shard {
    pub(super) number: u32,
    pub(super) total: u32,
}

impl Shard {
    /// Share `number` of `total`, counted from 1.
    pub fn new(number: u32, total: u32) -> Result<Self> {
        match (1..=total).contains(&number) {
            true => Ok(Self { number, total }),
            false => Err(Error::refused(format!("there is no shard {number} of {total}: K in K/N runs from 1 to N"))),
        }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
        let (number, total) = numbers.ok_or_else(|| Error::refused("a shard is written K/N, as in 2/8"))?;
        Self::new(number, total)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.total)
    }
}

/// A material that is a `.vmt` file, with the `.vtf` textures that it uses.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(from = "Spelled")]
pub struct VmtMaterial {
    pub(super) name: String,
    pub(super) textures: Vec<String>,
}

impl VmtMaterial {
    /// Letter case, the kind of slash, the extension and any folders up to `materials/` do not matter in the names.
    pub fn new<'a>(name: &str, textures: impl IntoIterator<Item = &'a str>) -> Self {
        Self { name: game_path(name), textures: textures.into_iter().map(game_path).collect() }
    }
}

/// A [`VmtMaterial`] as somebody wrote it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Spelled {
    name: String,
    #[serde(default)]
    textures: Vec<String>,
}

impl From<Spelled> for VmtMaterial {
    fn from(Spelled { name, textures }: Spelled) -> Self {
        Self::new(&name, textures.iter().map(String::as_str))
    }
}

fn game_path(path: &str) -> String {
    let path = format!("/{}", normal_name(path));
    let path = path.split_once("/materials/").map_or(path.as_str(), |(_, inside)| inside).trim_start_matches('/');
    path.strip_suffix(".vmt").or(path.strip_suffix(".vtf")).unwrap_or(path).to_owned()
}

/// The answers that are given, and the defaults for the rest: a new file has no evidence to go by.
impl From<Overrides> for Conventions {
    fn from(given: Overrides) -> Self {
        Self {
            pair_order: given.pair_order.unwrap_or_default(),
            column_order: given.column_order.unwrap_or_default(),
            end_cell: given.end_cell.unwrap_or_default(),
            cell_order: given.cell_order.unwrap_or_default(),
            coverage_unit: given.coverage_unit.unwrap_or_default(),
            extent_form: given.extent_form.unwrap_or_default(),
        }
    }
}
