//! Telling what a file is from its content, also when it is none of ours.

use crate::report::count;
use crate::{Document, Error, ErrorKind, Format, Remedy, Result, text};

/// What to do about a file that is none of ours.
#[derive(Clone, Copy)]
enum Advice {
    Words(&'static str),
    ListFormats,
    Bake,
    Extract,
}

/// How a `._` file of macOS starts.
pub(crate) const APPLE_DOUBLE: [u8; 4] = *b"\0\x05\x16\x07";

const UNPACK: Advice = Advice::Words("unpack it, and open the files inside");

/// Files that people mistake for ours: how each starts, what it is, and what to do.
const STRANGERS: &[(&[u8], &str, Advice)] = &[
    (b"PK\x03\x04", "a zip archive", UNPACK),
    (b"PK\x05\x06", "a zip archive", UNPACK),
    (b"Rar!", "a RAR archive", UNPACK),
    (b"7z\xBC\xAF", "a 7-Zip archive", UNPACK),
    (b"\x1F\x8B", "a gzip archive", UNPACK),
    (
        b"\xFF\xFF\xFF\xFF",
        "a file that starts like a Stronghold map or saved game, but has no preview after that",
        Advice::Words("it is damaged, or belongs to another program"),
    ),
    (b"\x34\x12\xAA\x55", "a VPK archive", Advice::Extract),
    (b"glTF", "a glTF scene", Advice::Bake),
    (b"\x89PNG", "a PNG picture", Advice::ListFormats),
    (b"DDS ", "a DDS texture", Advice::ListFormats),
    (
        &APPLE_DOUBLE,
        "an AppleDouble file, in which macOS keeps notes on another file",
        Advice::Words("open the file of the same name without the ._ in front"),
    ),
    (
        b"version https://git-lfs",
        "a Git LFS pointer, not the file that it stands for",
        Advice::Words("`git lfs pull` fetches the file"),
    ),
];

impl Format {
    /// How much of a file's start is enough for [`Format::recognise`] to refuse it.
    pub(crate) const HEAD_BYTES: usize = 64 << 10;

    /// The format of these bytes, whatever the file is called. The error says what they are instead.
    pub fn recognise(bytes: &[u8]) -> Result<Self> {
        if let Some(format) = Document::recognise_binary(bytes) {
            return Ok(format);
        }
        let head = text::decode_lossy(&bytes[..bytes.len().min(Self::HEAD_BYTES)]);
        // A comment at the top makes it invalid JSON, which the parser explains better than we could here.
        let has_our_key = || head.contains("\"frames\"") || head.contains("\"format\"");
        let commented = head.trim_start().starts_with(['/', '#', '`']) && has_our_key();
        if !head.trim_start().starts_with('{') && !commented {
            return Err(describe_stranger(bytes, &head));
        }
        Ok(Document::recognise_json(bytes).unwrap_or(Self::Json))
    }
}

fn describe_stranger(bytes: &[u8], head: &str) -> Error {
    let advised = |what: &str, advice| {
        let error = Error::new(ErrorKind::Unrecognised, what);
        match advice {
            Advice::Words(hint) => error.with_hint(hint),
            Advice::ListFormats => error.with_hint(format!("worldkiln reads {}", Format::readable())),
            Advice::Bake => error.with_remedy(Remedy::job("stbsp bake"), "makes streaming data from it"),
            Advice::Extract => error.with_remedy(Remedy::job("vpk extract"), "takes the files out of it"),
        }
    };
    let stranger = |what: &str, hint| advised(what, Advice::Words(hint));
    if let Some((_, what, advice)) = STRANGERS.iter().find(|(magic, ..)| bytes.starts_with(magic)) {
        return advised(&format!("this is {what}"), *advice);
    }
    if let Some(error) = crate::titanfall::bsp::other_version(bytes) {
        return advised(error.message(), Advice::Words("exported as glTF, the level can still be baked"));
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
    } else if head.replace('\0', "").trim_start_matches(char::REPLACEMENT_CHARACTER).trim_start().starts_with('{')
        && head.contains("\"\0")
    {
        stranger("this is text with NUL bytes between its letters, not UTF-8", "save it as UTF-8")
    } else if !is_text {
        advised("this is no format that worldkiln knows", Advice::ListFormats)
    } else if line.len() < 260 && !line.contains('\n') && Format::split_name(line).is_some() {
        let hint = "git leaves such a file for a symbolic link on Windows; open the file that it names";
        stranger(&format!("this is a line of text that holds a path: {line}"), hint)
    } else if line.starts_with('<') {
        stranger("this is a web page or XML text", "if it was downloaded, fetch the raw file instead of its page")
    } else if line.starts_with('[') {
        stranger("this is a JSON list or other text", "a castle or a document starts with {")
    } else {
        advised("this is plain text, not game data", Advice::ListFormats)
    }
}
