//! Materials, their names and their GUIDs.

use serde::{Deserialize, Serialize};

use super::file::MaterialRecord;
use super::limits::NAME_BYTES;
use super::{StbspFile, Suffix, Version};
use crate::{Error, Remedy, Result};

/// Where the game finds a material, as its GUID tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MaterialKind {
    /// In an rpak, for world surfaces: the GUID is that of `material/NAME_wld.rpak`, or of a like [`Suffix`].
    World,
    /// In an rpak, for props: the GUID is that of `material/NAME_fix.rpak`, or of a like [`Suffix`].
    Prop,
    /// In a `.vmt` file: the GUID is 0.
    Vmt,
    /// The GUID does not follow from the name.
    Other,
}

impl MaterialKind {
    /// The name in JSON and in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::World => "world",
            Self::Prop => "prop",
            Self::Vmt => "vmt",
            Self::Other => "other",
        }
    }

    pub(super) fn of(name: &[u8], guid: u64) -> Self {
        if guid == 0 { Self::Vmt } else { Suffix::of(name, guid).map_or(Self::Other, Suffix::kind) }
    }
}

impl Suffix {
    /// The suffix that gives this name this GUID.
    pub(super) fn of(name: &[u8], guid: u64) -> Option<Self> {
        Self::ALL.iter().copied().find(|suffix| suffix.guid(name) == guid)
    }

    pub(super) fn guid(self, name: &[u8]) -> u64 {
        hash_path(&[b"material/", name, b"_", self.name().as_bytes(), b".rpak"].concat())
    }

    pub(super) fn kind(self) -> MaterialKind {
        if matches!(self, Self::Wld | Self::Wldc | Self::Wldu) { MaterialKind::World } else { MaterialKind::Prop }
    }
}

/// The suffixes from which a file's GUIDs are made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Suffixes {
    /// That of the materials of world surfaces.
    pub world: Suffix,
    /// That of the materials of static props.
    pub prop: Suffix,
}

impl Suffixes {
    /// Those that the game of this version gives to such materials in its rpaks.
    pub fn of(version: Version) -> Self {
        match version {
            Version::Titanfall2 => Self { world: Suffix::Wld, prop: Suffix::Fix },
            Version::Apex => Self { world: Suffix::Wldc, prop: Suffix::Rgdp },
        }
    }
}

/// A material that histograms refer to by its place in the list.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Material {
    /// The name, such as `world/concrete/plates`.
    pub name: String,
    /// The GUID, which is 0 for a `.vmt` material.
    pub guid: u64,
    /// The `.vtf` textures of a `.vmt` material.
    pub textures: Vec<String>,
}

impl Material {
    /// A material in an rpak. Here and below, names are put in lower case with forward slashes.
    pub fn in_rpak(name: &str, suffix: Suffix) -> Self {
        let name = normal_name(name);
        Self { guid: suffix.guid(name.as_bytes()), name, textures: Vec::new() }
    }

    /// An rpak material of world surfaces in Titanfall 2.
    pub fn world(name: &str) -> Self {
        Self::in_rpak(name, Suffix::Wld)
    }

    /// An rpak material of static props in Titanfall 2.
    pub fn prop(name: &str) -> Self {
        Self::in_rpak(name, Suffix::Fix)
    }

    /// A `.vmt` material and its `.vtf` textures.
    pub fn vmt(name: &str, textures: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let textures = textures.into_iter().map(|texture| normal_name(texture.as_ref())).collect();
        Self { name: normal_name(name), guid: 0, textures }
    }

    /// The suffix with which the name gives the GUID, if any does.
    pub fn suffix(&self) -> Option<Suffix> {
        Suffix::of(self.name.as_bytes(), self.guid)
    }

    /// What the GUID says about the material.
    pub fn kind(&self) -> MaterialKind {
        MaterialKind::of(self.name.as_bytes(), self.guid)
    }
}

pub(super) fn normal_name(name: &str) -> String {
    name.to_ascii_lowercase().replace('\\', "/")
}

/// The GUID of an asset's path, in any letter case and with either slash.
///
/// ```
/// use worldkiln::titanfall::stbsp::guid;
/// assert_eq!(guid("material/code_private/depth_vsm_fix.rpak"), 0x43A9_D8D4_2969_8B9F);
/// ```
pub fn guid(path: &str) -> u64 {
    hash_path(path.as_bytes())
}

fn hash_path(path: &[u8]) -> u64 {
    let byte = |at: usize| path.get(at).map_or(0, |&byte| if byte == b'\\' { b'/' } else { byte });
    let mut mixed = 0_u64;
    for start in (0..=path.len()).step_by(4) {
        let word = u32::from_le_bytes(std::array::from_fn(|at| byte(start + at))) & 0xDFDF_DFDF;
        let carried = (mixed ^ (mixed >> 61)).wrapping_mul(0x633_D5F1);
        mixed = carried.wrapping_add(u64::from(word).wrapping_mul(0xFB8_C4D9_6501) >> 24);
    }
    mixed.wrapping_sub((path.len() as u64).wrapping_mul(0xAE_5028_12AA_7333))
}

/// The name that starts at `offset` of the block of names, if one does and it ends in time.
pub(super) fn name_at(names: &[u8], offset: u32) -> Option<&[u8]> {
    let rest = names.get(offset as usize..)?;
    let length = rest.iter().take(NAME_BYTES.max as usize + 1).position(|&byte| byte == 0)?;
    Some(&rest[..length])
}

/// Adds a name to the block of names and gives its offset.
pub(super) fn append_name(names: &mut Vec<u8>, name: &[u8]) -> Result<u32> {
    NAME_BYTES.check(name.len())?;
    if name.contains(&0) {
        return Err(Error::refused(format!("the name `{}` has a NUL in it", String::from_utf8_lossy(name))));
    }
    let offset = super::limits::NAME_BLOCK_BYTES.check(names.len())? as u32;
    names.extend(name.iter().chain(&[0]));
    Ok(offset)
}

/// What stands for a name that the file lacks.
fn unnamed(index: usize) -> String {
    format!("#{index}")
}

/// The name of the material that an entry refers to, which a faulty file may not have.
pub(super) fn name_of(materials: &[Material], index: u16) -> String {
    materials.get(usize::from(index)).map_or_else(|| unnamed(index.into()), |material| material.name.clone())
}

impl StbspFile {
    /// The index of the material that has this name, else of the only one whose name contains it. `#7` is index 7.
    pub fn find_material(&self, wanted: &str) -> Result<u16> {
        let (materials, wanted) = (self.materials(), normal_name(wanted.trim()));
        let names = || (0..=u16::MAX).zip(materials.iter().map(|material| normal_name(&material.name)));
        if let Some((index, _)) = names().find(|(index, name)| *name == wanted || unnamed((*index).into()) == wanted) {
            return Ok(index);
        }
        match names().filter(|(_, name)| name.contains(&wanted)).collect::<Vec<_>>().as_slice() {
            [(index, _)] => Ok(*index),
            [] => Err(Error::refused(format!("no material has `{wanted}` in its name"))
                .with_remedy(Remedy::job("stbsp materials"), "lists them")),
            several => Err(Error::refused(format!("`{wanted}` could be any of {} materials", several.len()))
                .with_detail(crate::report::list(several.iter().map(|(_, name)| name), 5))
                .with_hint("give more of the name")),
        }
    }

    /// The materials, in the order in which entries refer to them. One whose name is missing is called `#INDEX`.
    pub fn materials(&self) -> Vec<Material> {
        let name = |offset: u32, index: usize| {
            name_at(&self.names, offset).map_or_else(|| unnamed(index), |name| String::from_utf8_lossy(name).into())
        };
        let texture = |&index: &u16| {
            let index = usize::from(index);
            self.textures.get(index).map_or_else(|| unnamed(index), |&offset| name(offset, index))
        };
        let material = |(index, record): (usize, &MaterialRecord)| Material {
            name: name(record.name_offset, index),
            guid: record.guid,
            textures: self.textures_used_by(record).unwrap_or_default().iter().map(texture).collect(),
        };
        self.material_records.iter().enumerate().map(material).collect()
    }

    /// The suffixes that most of the file's GUIDs are made from. Where it has none of a kind, that of its version.
    pub fn suffixes(&self) -> Suffixes {
        let counts = self.suffix_counts();
        let commonest = |usual: Suffix| {
            let of_kind = counts.iter().filter(|(suffix, _)| suffix.kind() == usual.kind());
            of_kind.max_by_key(|&&(suffix, found)| (found, suffix == usual)).map_or(usual, |&(suffix, _)| suffix)
        };
        let Suffixes { world, prop } = Suffixes::of(self.version);
        Suffixes { world: commonest(world), prop: commonest(prop) }
    }

    /// Each suffix that occurs, with the number of its materials.
    pub(super) fn suffix_counts(&self) -> Vec<(Suffix, usize)> {
        let suffix = |record: &MaterialRecord| Suffix::of(name_at(&self.names, record.name_offset)?, record.guid);
        let found: Vec<Suffix> = self.material_records.iter().filter_map(suffix).collect();
        let counted = |&wanted: &Suffix| (wanted, found.iter().filter(|&&suffix| suffix == wanted).count());
        Suffix::ALL.iter().map(counted).filter(|&(_, found)| found > 0).collect()
    }

    /// Gives `None` if the material's range is not within the list.
    pub(super) fn textures_used_by(&self, record: &MaterialRecord) -> Option<&[u16]> {
        let [first, end] = record.texture_range.map(|index| index as usize);
        if record.guid == 0 && first != end { self.texture_uses.get(first..end) } else { Some(&[]) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn published_guids_are_reproduced() {
        assert_eq!(Material::world("world/concrete/concrete_plates_plain_wet_bm").guid, 0x3C9A_F4B3_C2D1_E723);
        assert_eq!(Material::world("Code_Private\\Depth_Shadow").guid, 0x7EB9_E904_C412_E925);
        assert_eq!(Material::prop("code_private/depth_vsm").guid, 0x43A9_D8D4_2969_8B9F);
        let apex = Suffixes::of(Version::Apex);
        let concrete = Material::in_rpak("world/concrete/dam_concrete_02_stained_bm", apex.world);
        assert_eq!((concrete.guid, concrete.kind()), (0xE779_D0F2_7376_1152, MaterialKind::World));
        assert_eq!(Material::in_rpak("code_private/depth_shadow", apex.prop).guid, 0x251F_BE09_EFFE_8AB1);
        assert_eq!(guid("MATERIAL\\code_private\\depth_vsm_fix.rpak"), 0x43A9_D8D4_2969_8B9F);
    }
}
