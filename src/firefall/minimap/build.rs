//! Making a directory from tiles.

use std::collections::{BTreeMap, HashMap};

use super::check::{about_tile, check_name};
use super::codes;
use super::directory::{Entry, Offsets};
use super::layers::RawString;
use super::limits::{DIRECTORY_BYTES, ENTRIES};
use super::quadtree;
use super::zone::earlier_twins;
use super::{WorldDir, WorldMap};
use crate::report::{count, list};
use crate::{Error, ErrorKind, Finding, Remedy, Result, Severity};

/// Makes a [`WorldDir`] from tiles. Its entries are in the order of their names.
#[derive(Debug, Clone)]
pub struct Builder {
    /// The directory without entries.
    directory: WorldDir,
    /// The entries of the directory to follow, with their ranks, under their names in lower case.
    earlier: HashMap<String, (usize, Entry)>,
    /// Each entry with its rank and, if it is to be embedded, its tile.
    tiles: BTreeMap<String, (usize, Entry, Vec<u8>)>,
    embedded_bytes: usize,
    findings: Vec<Finding>,
}

impl Builder {
    /// A builder of a directory that holds its tiles if `embedded`, and otherwise only names them.
    pub fn new(embedded: bool) -> Self {
        let directory =
            WorldDir { embedded_flag: embedded.into(), path: RawString::new("world"), ..WorldDir::default() };
        Self { directory, earlier: HashMap::new(), tiles: BTreeMap::new(), embedded_bytes: 0, findings: Vec::new() }
    }

    /// Takes from `original` what tiles do not hold: its path, the order and the faces of its entries, and its unknown
    /// layers and bytes. Call it before [`Builder::add`].
    #[must_use]
    pub fn like(mut self, original: &WorldDir) -> Self {
        self.directory.path = original.path.clone();
        self.directory.header_extra = original.header_extra.clone();
        self.directory.layers_after = original.layers_after.clone();
        self.directory.padding = original.padding.clone();
        let entries = original.entries.iter().cloned().enumerate().rev();
        self.earlier = entries.map(|(rank, entry)| (entry.name.text().to_lowercase(), (rank, entry))).collect();
        self
    }

    /// Adds a tile, unless it is damaged. A tile does not hold its cube face: `face` is for a name that gives none.
    pub fn add(&mut self, name: &str, tile: WorldMap, face: Option<u32>) -> Result<()> {
        let key = name.to_lowercase();
        if !quadtree::is_plain_name(name) {
            return Err(Error::refused(format!("\"{name}\" cannot be a tile's name")).with_hint("rename it"));
        }
        if self.tiles.contains_key(&key) {
            return Err(Error::refused(format!("another tile is called {name} too")).with_hint("leave one of them out"));
        }
        ENTRIES.check(self.tiles.len() + 1)?;
        tile.payload()?;
        let frame = tile.shell.frame;
        let earlier = self.earlier.get(&key);
        let named_face = quadtree::parse_name(name).map(|[face, ..]| face);
        let face = earlier.map(|(_, entry)| entry.face).or(named_face).or(face).ok_or_else(|| {
            Error::refused("the name does not say which cube face the tile lies on")
                .with_hint(format!("name it like {}", quadtree::name_for(0, frame.zoom, frame.entry_id)))
                .with_remedy(Remedy::option("face").with_value("N"), "gives the face instead")
        })?;
        let is_embedded = self.directory.is_embedded();
        if is_embedded {
            self.embedded_bytes = DIRECTORY_BYTES.check(self.embedded_bytes + tile.bytes.len())?;
        }
        let (rank, entry) =
            self.earlier.remove(&key).unwrap_or((usize::MAX, Entry { name: RawString::new(name), ..Entry::default() }));
        let entry = Entry { offset: 0, length: tile.bytes.len() as u32, face, frame, ..entry };
        let mismatch = check_name(name, Some(face), &frame).map(|finding| finding.with_severity(Severity::Warning));
        self.findings.extend(mismatch.map(|finding| about_tile(name, finding)));
        self.tiles.insert(key, (rank, entry, if is_embedded { tile.bytes } else { Vec::new() }));
        Ok(())
    }

    /// The directory, and warnings about its tiles.
    ///
    /// A tile of the original that was not added is an error unless `allow_loss`.
    pub fn finish(mut self, allow_loss: bool) -> Result<(WorldDir, Vec<Finding>)> {
        let mut dropped: Vec<String> = self.earlier.values().map(|(_, entry)| entry.name.text()).collect();
        dropped.sort();
        if !dropped.is_empty() {
            let message = format!("this drops {} of the original: {}", count(dropped.len(), "tile"), list(&dropped, 3));
            if !allow_loss {
                let refusal = Error::new(ErrorKind::Loss, message).with_hint("add them");
                return Err(refusal.with_remedy(Remedy::ALLOW_LOSS, "leaves them out"));
            }
            self.findings.push(codes::TILES_DROPPED.finding(message).with("tiles", dropped.len()));
        }
        let mut tiles: Vec<_> = self.tiles.into_values().collect();
        tiles.sort_by_key(|(rank, ..)| *rank);
        let (entries, files): (Vec<_>, Vec<_>) = tiles.into_iter().map(|(_, entry, bytes)| (entry, bytes)).unzip();
        let twins = earlier_twins(entries.iter().map(|entry| (entry.face, entry.frame.zoom, entry.frame.entry_id)));
        for (entry, first) in entries.iter().zip(twins).filter_map(|(entry, first)| Some((entry, &entries[first?]))) {
            let finding = codes::DUPLICATE_TILE
                .finding(format!("it has the same place as {}", first.name.text()))
                .with_severity(Severity::Warning);
            self.findings.push(about_tile(&entry.name.text(), finding));
        }
        let mut directory = WorldDir { entries, ..self.directory };
        if directory.is_embedded() {
            let size = directory.size();
            for (index, tile) in files.into_iter().enumerate() {
                directory.embed(index, &tile, Offsets::FileStart, size)?;
            }
        }
        Ok((directory, self.findings))
    }
}
