//! Materials and textures in the document, and the block of their names.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::json::{Text, Wide};
use crate::titanfall::stbsp::file::MaterialRecord;
use crate::titanfall::stbsp::material::{append_name, name_at};
use crate::titanfall::stbsp::{MaterialKind, StbspFile, Suffix};
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MaterialDocument {
    /// Guards against a deleted line, which would silently shift every later material.
    index: Option<usize>,
    name: Option<Text>,
    kind: MaterialKind,
    /// Where it is not the one that the kind stands for in every version: `wld` or `fix`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    suffix: Option<Suffix>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    guid: Option<Wide>,
    #[serde(default, skip_serializing_if = "is_default")]
    texture_range: [u32; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    unknown: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name_offset: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TextureDocument {
    name: Option<Text>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name_offset: Option<u32>,
}

fn implied_suffix(kind: MaterialKind) -> Option<Suffix> {
    [Suffix::Wld, Suffix::Fix].into_iter().find(|suffix| suffix.kind() == kind)
}

/// Where each name of the block first starts.
fn offsets_in(block: &[u8]) -> HashMap<&[u8], u32> {
    let (mut offsets, mut offset) = (HashMap::new(), 0);
    for piece in block.split_inclusive(|&byte| byte == 0) {
        if let Some(name) = piece.strip_suffix(&[0]) {
            offsets.entry(name).or_insert(offset as u32);
        }
        offset += piece.len();
    }
    offsets
}

/// Whether the block is just the names of the materials and then of the textures.
fn has_plain_names(file: &StbspFile) -> bool {
    let mut offsets =
        file.material_records.iter().map(|record| record.name_offset).chain(file.textures.iter().copied());
    let end = offsets.try_fold(0, |reached, offset| {
        name_at(&file.names, offset).filter(|_| offset as usize == reached).map(|name| reached + name.len() + 1)
    });
    end == Some(file.names.len())
}

/// The materials, the textures, and the block of names cut at its NULs if it does not follow from those.
pub(super) fn describe(file: &StbspFile) -> (Vec<MaterialDocument>, Vec<TextureDocument>, Vec<Text>) {
    let (is_plain, usual_offsets) = (has_plain_names(file), offsets_in(&file.names));
    let named = |offset: u32| {
        let name = name_at(&file.names, offset);
        let is_implied = is_plain || name.is_some_and(|name| usual_offsets.get(name) == Some(&offset));
        TextureDocument { name: name.map(|name| Text(name.into())), name_offset: (!is_implied).then_some(offset) }
    };
    let materials = file.material_records.iter().enumerate().map(|(index, record)| {
        let TextureDocument { name, name_offset } = named(record.name_offset);
        let bytes: &[u8] = name.as_ref().map_or(&[], |name| &name.0);
        let kind = MaterialKind::of(bytes, record.guid);
        let suffix = Suffix::of(bytes, record.guid).filter(|&suffix| Some(suffix) != implied_suffix(kind));
        let guid = (kind == MaterialKind::Other).then_some(Wide(record.guid));
        let &MaterialRecord { texture_range, unknown, .. } = record;
        MaterialDocument { index: Some(index), name, kind, suffix, guid, texture_range, unknown, name_offset }
    });
    let block = file.names.split(|&byte| byte == 0).filter(|_| !is_plain).map(|piece| Text(piece.into()));
    (materials.collect(), file.textures.iter().copied().map(named).collect(), block.collect())
}

pub(super) fn restore(
    file: &mut StbspFile,
    materials: &[MaterialDocument],
    textures: &[TextureDocument],
    block: &[Text],
) -> Result<()> {
    let block = block.iter().map(|piece| piece.0.as_slice()).collect::<Vec<_>>().join(&0);
    let (usual_offsets, mut names) = (offsets_in(&block), block.clone());
    let mut place = |name: &Option<Text>, offset: Option<u32>| {
        let Some(Text(name)) = name else { return offset.ok_or_else(|| Error::malformed("\"name\" is missing")) };
        let known = offset.filter(|&offset| name_at(&block, offset) == Some(name));
        known.or_else(|| usual_offsets.get(name.as_slice()).copied()).map_or_else(|| append_name(&mut names, name), Ok)
    };
    for (index, material) in materials.iter().enumerate() {
        let record = place(&material.name, material.name_offset).and_then(|offset| material.record(index, offset));
        file.material_records.push(record.map_err(|error| error.within(format_args!("materials[{index}]")))?);
    }
    for (index, texture) in textures.iter().enumerate() {
        let offset = place(&texture.name, texture.name_offset);
        file.textures.push(offset.map_err(|error| error.within(format_args!("textures[{index}]")))?);
    }
    file.names = names;
    Ok(())
}

impl MaterialDocument {
    fn record(&self, index: usize, name_offset: u32) -> Result<MaterialRecord> {
        if let Some(claimed) = self.index.filter(|&claimed| claimed != index) {
            return Err(Error::refused(format!("material {claimed} stands at place {index} of the list"))
                .with_hint("entries refer to materials by their place; renumber both, or put the material back"));
        }
        if let Some(suffix) = self.suffix.filter(|suffix| suffix.kind() != self.kind) {
            let message = format!("the suffix \"{suffix}\" and the kind \"{}\" do not go together", self.kind.name());
            return Err(Error::refused(message).with_hint(format!("it is of the kind \"{}\"", suffix.kind().name())));
        }
        let name: &[u8] = self.name.as_ref().map_or(&[], |name| &name.0);
        let from_name = self.suffix.or(implied_suffix(self.kind)).map(|suffix| suffix.guid(name));
        let from_name = from_name.or((self.kind == MaterialKind::Vmt).then_some(0));
        let guid = match (from_name, self.guid) {
            (Some(guid), None) | (None, Some(Wide(guid))) => guid,
            (Some(guid), Some(Wide(given))) if guid == given => guid,
            _ => {
                return Err(Error::refused(format!(
                    "the GUID and the kind \"{}\" do not go together",
                    self.kind.name()
                ))
                .with_hint("the kind \"other\" needs a \"guid\"; every other kind works it out from the name"));
            }
        };
        Ok(MaterialRecord { name_offset, unknown: self.unknown, guid, texture_range: self.texture_range })
    }
}
