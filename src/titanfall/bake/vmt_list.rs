//! A list of `.vmt` materials, as people type it.

use super::options::VmtMaterial;
use crate::text::{decode_lossy, rows};
use crate::{Error, Result};

/// Reads a list of `.vmt` materials: on each line a name, and after it those of its `.vtf` textures, if any.
///
/// Letter case, the kind of slash, the extension and a folder up to `materials/` do not matter.
/// A name with a space stands in quotes, and a word that starts with `#` or `//` starts a comment.
pub fn read_vmt_list(bytes: &[u8]) -> Result<Vec<VmtMaterial>> {
    let text = decode_lossy(bytes);
    let bare: String = text.lines().flat_map(|line| [without_comment(line), "\n"]).collect();
    let mut materials = Vec::new();
    for row in rows(if text.contains('\0') { bytes } else { bare.as_bytes() })? {
        let cells = (0..row.cells.len()).map(|column| row.text(column)).collect::<Result<Vec<_>>>()?;
        // Lines differ in length, so the separator that most lines have may be none.
        let words = cells.into_iter().flat_map(|cell| cell.split(SEPARATORS));
        let mut names = words.map(|word| word.trim().trim_matches('"')).filter(|name| !name.is_empty());
        materials.extend(names.next().map(|name| VmtMaterial::new(name, names)));
    }
    if materials.is_empty() {
        return Err(
            Error::malformed("there is no material in the list").with_hint("write one name a line, or give no list")
        );
    }
    Ok(materials)
}

const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];

fn without_comment(line: &str) -> &str {
    let (mut is_quoted, mut starts_word) = (false, true);
    for (at, letter) in line.char_indices() {
        if starts_word && !is_quoted && (letter == '#' || line[at..].starts_with("//")) {
            return &line[..at];
        }
        is_quoted ^= letter == '"';
        starts_word = letter.is_whitespace() || SEPARATORS.contains(&letter);
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vmt_names_are_brought_to_the_stored_form() {
        let list =
            read_vmt_list(b"C:\\mod\\Materials\\World\\Sign.VMT, world/sign_col.vtf\r\nworld/a\r\nworld/b").unwrap();
        assert_eq!(list[0], VmtMaterial::new("world/sign", ["world/sign_col"]));
        assert_eq!((list.len(), list[2].name.as_str()), (3, "world/b"));
        assert!(read_vmt_list(b"# none\n").is_err());
    }

    #[test]
    fn comments_and_quotes_make_no_names() {
        let expected = [VmtMaterial::new("world/wall", ["world/old brick#2"]), VmtMaterial::new("world/floor", [])];
        for text in [
            &b"world/wall \"world/old brick#2\" # red, old\nworld/floor // caf\xE9; tiles"[..],
            b"\"world/wall\" \"world/old brick#2\"\r\n\"C:\\My #1 Mod\\materials\\world\\floor.vmt\"",
            b"world/wall;world/old brick#2;# the bricks\nworld/floor;;",
        ] {
            assert_eq!(read_vmt_list(text).unwrap(), expected, "{}", text.escape_ascii());
        }
        assert_eq!(read_vmt_list(b"world/a\nworld/caf\xE9").unwrap_err().line(), Some(2));
    }
}
