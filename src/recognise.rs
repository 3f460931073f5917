//! Telling what a file is from its content, also when it is none of ours.

use crate::firefall::minimap::{WorldDir, WorldMap};
use crate::firefall::vtex::Index;
use crate::report::count;
use crate::stronghold::{AivFile, AivJsonFile};
use crate::titanfall::stbsp::StbspFile;
use crate::{Error, ErrorKind, Format, Result, text};

/// Files that people mistake for ours: how each starts, what it is, and what to do.
const STRANGERS: &[(&[u8], &str, &str)] = &[
    (b"PK\x03\x04", "a zip archive", UNPACK),
    (b"PK\x05\x06", "a zip archive", UNPACK),
    (b"Rar!", "a RAR archive", UNPACK),
    (b"7z\xBC\xAF", "a 7-Zip archive", UNPACK),
    (b"\x1F\x8B", "a gzip archive", UNPACK),
    (
        b"\xFF\xFF\xFF\xFF",
        "a Stronghold map or saved game (.map, .sav or .msv), not a castle plan",
        "castle plans are the .aiv files in the game's aiv folder",
    ),
    (b"rBSP", "a Titanfall map (.bsp)", "`worldkiln stbsp bake` makes streaming data from it"),
    (b"glTF", "a glTF scene", "`worldkiln stbsp bake` makes streaming data from it"),
    (b"\x89PNG", "a PNG picture", READS),
    (b"DDS ", "a DDS texture", READS),
    (
        b"version https://git-lfs",
        "a Git LFS pointer, not the file that it stands for",
        "`git lfs pull` fetches the file",
    ),
];
const UNPACK: &str = "unpack it, and open the files inside";
const READS: &str =
    "worldkiln reads .aiv, .aivjson, .vtex_idx, .worldDir, .worldMap, .stbsp and its own .json documents";

impl Format {
    /// How much of a file's start is enough for [`Format::recognise`] to refuse it.
    pub(crate) const HEAD_BYTES: usize = 64 << 10;

    /// The format of these bytes, whatever the file is called. The error says what they are instead.
    pub fn recognise(bytes: &[u8]) -> Result<Self> {
        type Test = fn(&[u8]) -> bool;
        const BINARY: [(Test, Format); 5] = [
            (AivFile::recognise, Format::Aiv),
            (WorldDir::recognise, Format::WorldDir),
            (WorldMap::recognise, Format::WorldMap),
            (StbspFile::recognise, Format::Stbsp),
            (Index::recognise, Format::VtexIndex),
        ];
        if let Some((_, format)) = BINARY.iter().find(|(test, _)| test(bytes)) {
            return Ok(*format);
        }
        let head = text::decode(&bytes[..bytes.len().min(Self::HEAD_BYTES)])?;
        // A comment at the top makes it invalid JSON, which the parser explains better than we could here.
        let has_our_key = || head.contains("\"frames\"") || head.contains("\"format\"");
        let commented = head.trim_start().starts_with(['/', '#', '`']) && has_our_key();
        if !head.trim_start().starts_with('{') && !commented {
            return Err(describe_stranger(bytes, &head));
        }
        Ok(if AivJsonFile::recognise(bytes) { Self::AivJson } else { Self::Json })
    }
}

fn describe_stranger(bytes: &[u8], head: &str) -> Error {
    let stranger = |what: &str, hint: &str| Error::new(ErrorKind::Unrecognised, what).with_hint(hint);
    if let Some((_, what, hint)) = STRANGERS.iter().find(|(magic, ..)| bytes.starts_with(magic)) {
        return stranger(&format!("this is {what}"), hint);
    }
    let line = head.trim();
    let is_text = !head.contains(|c: char| c.is_control() && !c.is_whitespace());
    if bytes.iter().all(|&byte| byte == 0) || (is_text && line.is_empty()) {
        let blank = if bytes.iter().all(|&byte| byte == 0) { "zeros" } else { "white space" };
        let what =
            if bytes.is_empty() { "the file is empty".into() } else { format!("the file is empty but for {blank}") };
        stranger(&what, "a download or a save may have failed")
    } else if bytes.len() < 16 && !is_text {
        let what = format!("the file is cut off: it has only {}", count(bytes.len(), "byte"));
        Error::truncated(what).with_hint("the download may be incomplete")
    } else if !is_text {
        stranger("this is no format that worldkiln knows", READS)
    } else if line.len() < 260 && !line.contains('\n') && Format::split_name(line).is_some() {
        let hint = "git leaves such a file for a symbolic link on Windows; open the file that it names";
        stranger(&format!("this is a line of text that holds a path: {line}"), hint)
    } else if line.starts_with('<') {
        stranger("this is a web page or XML text", "if it was downloaded, fetch the raw file instead of its page")
    } else if line.starts_with('[') {
        stranger("this is a JSON list or other text", "a castle or a document starts with {")
    } else {
        stranger("this is plain text, not game data", READS)
    }
}
