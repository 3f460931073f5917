//! The JSON document. It leaves out whatever follows from the rest, so that an edit cannot leave it stale.

mod columns;
mod names;

use serde::{Deserialize, Serialize};

use self::columns::{ColumnDocument, DataGap};
use self::names::{MaterialDocument, TextureDocument};
use super::file::Header;
use super::layout::{Block, Layout};
use super::{Conventions, StbspFile, Version};
use crate::json::{self, Float, Hex, Text, inline, lines};
use crate::{Error, Finding, Format, Result, Severity};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    stbsp_version: Version,
    #[serde(default)]
    conventions: Conventions,
    /// The codes of the errors that the file already had. Any other error comes from an edit, and is refused.
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "inline")]
    faults: Vec<String>,
    header: HeaderDocument,
    #[serde(serialize_with = "lines")]
    materials: Vec<MaterialDocument>,
    #[serde(default, serialize_with = "lines")]
    textures: Vec<TextureDocument>,
    #[serde(default, serialize_with = "inline")]
    texture_uses: Vec<u16>,
    #[serde(serialize_with = "columns::write")]
    columns: Vec<ColumnDocument>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "lines")]
    name_block: Vec<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", serialize_with = "lines")]
    data_gaps: Vec<DataGap>,
    #[serde(default, skip_serializing_if = "is_default")]
    layout: Layout,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct HeaderDocument {
    column_side: u32,
    #[serde(serialize_with = "inline")]
    cell_size: [Float; 2],
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "inline")]
    lowest_cell: Option<[i32; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "inline")]
    extent: Option<[i32; 2]>,
    #[serde(default, skip_serializing_if = "Hex::is_empty")]
    reserved_before: Hex,
    #[serde(default, skip_serializing_if = "Hex::is_empty")]
    reserved_after: Hex,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl StbspFile {
    /// The file as a JSON document, which [`Self::from_json`] turns back into the same bytes.
    pub fn to_json(&self) -> Result<String> {
        let (header, grid) = (&self.header, self.grid());
        let unless_zero =
            |bytes: &[u8]| Hex(if bytes.iter().any(|&byte| byte != 0) { bytes.into() } else { Vec::new() });
        let (materials, textures, name_block) = names::describe(self);
        let (columns, data_gaps) = columns::describe(self);
        let document = Document {
            stbsp_version: self.version,
            conventions: self.conventions,
            faults: self.errors().map(|finding| finding.code.to_owned()).collect(),
            header: HeaderDocument {
                column_side: header.column_side,
                cell_size: header.cell_size.map(Float),
                lowest_cell: Some(header.lowest_cell).filter(|&lowest| lowest != grid.lowest),
                extent: Some(header.extent).filter(|&extent| extent != self.conventions.extent_form.of(grid)),
                reserved_before: unless_zero(&header.reserved_before),
                reserved_after: unless_zero(&header.reserved_after),
            },
            materials,
            textures,
            texture_uses: self.texture_uses.clone(),
            columns,
            name_block,
            data_gaps,
            layout: self.layout.clone(),
        };
        json::write_document(Format::Stbsp, &document)
    }

    /// Reads a JSON document. Offsets, GUIDs and the order of entries follow its edits; one that breaks the file is refused.
    pub fn from_json(text: &str) -> Result<Self> {
        let document: Document = json::read_document(Format::Stbsp, text)?;
        let blocks = &document.layout.blocks;
        if blocks.len() != 6 || !Block::ALL.iter().all(|&block| blocks.iter().any(|placed| placed.block == block)) {
            return Err(Error::malformed("the layout must have each of the six blocks once")
                .with_hint("without \"layout\", the blocks get the retail order")
                .within("layout.blocks"));
        }
        let mut file = Self {
            version: document.stbsp_version,
            conventions: document.conventions,
            texture_uses: document.texture_uses,
            layout: document.layout,
            ..Self::default()
        };
        names::restore(&mut file, &document.materials, &document.textures, &document.name_block)?;
        columns::restore(&mut file, document.columns, &document.data_gaps)?;
        let (header, grid) = (document.header, file.grid());
        file.header = Header {
            lowest_cell: header.lowest_cell.unwrap_or(grid.lowest),
            extent: header.extent.unwrap_or(document.conventions.extent_form.of(grid)),
            column_side: header.column_side,
            cell_size: header.cell_size.map(|size| size.0),
            reserved_before: reserved(&header.reserved_before, "header.reserved_before")?,
            reserved_after: reserved(&header.reserved_after, "header.reserved_after")?,
        };
        let file = file.completed(&document.conventions.into())?;
        match file.errors().find(|finding| !document.faults.iter().any(|code| code == finding.code)) {
            Some(Finding { code, message, .. }) => Err(Error::refused(format!(
                "the document gives a faulty file: {message}"
            ))
            .with_hint(format!("put that right, or add \"{code}\" to the list \"faults\" to write it as it is"))),
            None => Ok(file),
        }
    }

    fn errors(&self) -> impl Iterator<Item = Finding> + use<> {
        self.findings().into_iter().filter(|finding| finding.severity == Severity::Error)
    }
}

fn reserved<const N: usize>(bytes: &Hex, field: &str) -> Result<[u8; N]> {
    match bytes.0.as_slice() {
        [] => Ok([0; N]),
        given => given
            .try_into()
            .map_err(|_| Error::malformed(format!("this must be {N} bytes, not {}", given.len())).within(field)),
    }
}
