//! Firefall names an asset by a number, and its files refer to it by a hash of the path that the number gives.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use crate::{Error, Result, text};

/// A folder holds a thousand assets.
const FOLDER_SIZE: u32 = 1000;
const FOLDERS: u32 = 100_000;
const ROTATION: u32 = 7;

/// The number of an asset, from 0 to 99,999,999.
///
/// ```
/// use worldkiln::firefall::AssetId;
///
/// let asset = AssetId::new(113_473).unwrap();
/// assert_eq!(asset.path(), r"00113000\00113473");
/// assert_eq!(asset.path_hash(), 4_264_839_707);
/// assert_eq!(AssetId::from_path_hash(4_264_839_707), Some(asset));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct AssetId(u32);

impl AssetId {
    /// Returns `None` for a number of more than eight digits.
    pub const fn new(number: u32) -> Option<Self> {
        if number < FOLDERS * FOLDER_SIZE { Some(Self(number)) } else { None }
    }

    /// The asset's number.
    pub const fn number(self) -> u32 {
        self.0
    }

    /// The path that is hashed: the folder, a backslash and the number.
    pub fn path(self) -> String {
        format!("{:08}\\{:08}", self.0 - self.0 % FOLDER_SIZE, self.0)
    }

    /// The hash of [`Self::path`]. No two assets share one.
    pub fn path_hash(self) -> u32 {
        absorb(folder_state(self.0 / FOLDER_SIZE), &digits::<3>(self.0))
    }

    /// The asset whose path has this hash, if there is one.
    ///
    /// Each step of the hash can be undone, so this tries a thousand endings, not a hundred million ids.
    pub fn from_path_hash(hash: u32) -> Option<Self> {
        static STATES: LazyLock<FolderStates> = LazyLock::new(FolderStates::new);
        let states = &*STATES;
        let undo = |hash: u32, digit: u32| hash.wrapping_sub(u32::from(b'0') + digit).rotate_right(ROTATION);
        for ones in 0..10 {
            for tens in 0..10 {
                let state = undo(undo(hash, ones), tens);
                for hundreds in 0..10 {
                    if let Some(folder) = states.folder(undo(state, hundreds)) {
                        return Some(Self(folder * FOLDER_SIZE + hundreds * 100 + tens * 10 + ones));
                    }
                }
            }
        }
        None
    }
}

impl fmt::Display for AssetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for AssetId {
    type Err = Error;

    /// Takes the number, or a path or file name that ends in it, such as `00113000\00113473.dds`.
    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().rsplit(['/', '\\']).next().unwrap_or_default();
        let is_extension = |end: &str| end.starts_with(|c: char| c.is_ascii_alphabetic());
        let number = name.split_once('.').filter(|(_, end)| is_extension(end)).map_or(name, |(stem, _)| stem);
        number.parse().ok().and_then(Self::new).ok_or_else(|| {
            Error::refused(format!("`{text}` is not an asset id"))
                .with_hint("an id is a number of up to eight digits, such as 113473")
        })
    }
}

/// The assets in a list that someone typed, with spaces or line ends between them.
pub fn read_assets(list: &[u8]) -> Result<Vec<AssetId>> {
    read_list(list, str::parse)
}

/// The hashes in a list that someone typed: decimal, signed as some tools show them, or hexadecimal after `0x`.
pub fn read_hashes(list: &[u8]) -> Result<Vec<u32>> {
    read_list(list, |word| {
        let hash = match word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")) {
            Some(digits) => u32::from_str_radix(digits, 16).ok(),
            None => word.parse().ok().or_else(|| word.parse().ok().map(i32::cast_unsigned)),
        };
        hash.ok_or_else(|| {
            Error::refused(format!("`{word}` is not a hash"))
                .with_hint("a hash is a 32-bit number, such as 4264839707 or 0xFE344A1B")
        })
    })
}

fn read_list<T>(list: &[u8], parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let text = text::decode(list)?;
    let words = text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split_whitespace());
    words.map(|word| word.trim_matches([',', ';', '"'])).filter(|word| !word.is_empty()).map(parse).collect()
}

/// The last `N` decimal digits, in ASCII.
fn digits<const N: usize>(number: u32) -> [u8; N] {
    std::array::from_fn(|place| b'0' + (number / 10_u32.pow((N - 1 - place) as u32) % 10) as u8)
}

fn absorb(hash: u32, bytes: &[u8]) -> u32 {
    bytes.iter().fold(hash, |hash, &byte| hash.rotate_left(ROTATION).wrapping_add(byte.into()))
}

/// The hash of all that the paths in a folder share: everything but the last three digits.
fn folder_state(folder: u32) -> u32 {
    let digits = digits::<5>(folder);
    absorb(absorb(absorb(0, &digits), b"000\\"), &digits)
}

/// Finds a folder by its [`folder_state`].
struct FolderStates {
    /// One bit for each bucket of states. It fits in the cache and turns away 97 of 100 searches.
    occupied: Vec<u64>,
    sorted: Vec<(u32, u32)>,
}

impl FolderStates {
    const BUCKET_BITS: u32 = 22;

    fn new() -> Self {
        let mut sorted: Vec<_> = (0..FOLDERS).map(|folder| (folder_state(folder), folder)).collect();
        sorted.sort_unstable();
        let mut occupied = vec![0; (1 << Self::BUCKET_BITS) / 64];
        for bucket in sorted.iter().map(|&(state, _)| Self::bucket(state)) {
            occupied[bucket / 64] |= 1 << (bucket % 64);
        }
        Self { occupied, sorted }
    }

    fn bucket(state: u32) -> usize {
        (state.wrapping_mul(0x9E37_79B1) >> (u32::BITS - Self::BUCKET_BITS)) as usize
    }

    fn folder(&self, state: u32) -> Option<u32> {
        let bucket = Self::bucket(state);
        if self.occupied[bucket / 64] >> (bucket % 64) & 1 == 0 {
            return None;
        }
        let found = self.sorted.binary_search_by_key(&state, |&(state, _)| state).ok()?;
        Some(self.sorted[found].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn published_hashes_go_both_ways() {
        let published =
            [(113_473, 4_264_839_707), (113_475, 4_264_839_709), (7, 3_852_682_899), (999_999, 3_210_054_530)];
        for (number, hash) in published {
            assert_eq!(AssetId(number).path_hash(), hash);
            assert_eq!(AssetId::from_path_hash(hash), Some(AssetId(number)));
        }
    }

    #[test]
    fn ids_across_the_whole_range_come_back() {
        for asset in (0..100_000_000).step_by(49_999).chain([99_999_999]).map(AssetId) {
            let hash = absorb(0, asset.path().as_bytes());
            assert_eq!((asset.path_hash(), AssetId::from_path_hash(hash)), (hash, Some(asset)));
        }
    }

    #[test]
    fn the_hash_of_an_unused_layer_names_no_asset() {
        assert_eq!(AssetId::from_path_hash(0), None);
    }

    #[test]
    fn hashes_are_read_as_tools_show_them() {
        assert_eq!(
            read_hashes(b"\xEF\xBB\xBF4264839707,\r\n0xFE344A1B -30127589 # one hash"),
            Ok(vec![4_264_839_707; 3])
        );
        assert!(read_hashes(b"4294967296").is_err());
    }

    #[test]
    fn ids_are_read_as_people_write_them() {
        for text in ["113473", " 00113473\r", r"00113000\00113473.dds", "out/113473.png"] {
            assert_eq!(text.parse(), Ok(AssetId(113_473)), "{text}");
        }
        for text in ["", "100000000", "-1", "113.473", "rock"] {
            assert!(text.parse::<AssetId>().is_err(), "{text}");
        }
    }
}
