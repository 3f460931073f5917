//! Where the models and materials of a level are looked for.

use std::sync::Arc;
use std::{fmt, io};

use rayon::prelude::*;

use super::vpk::{Archive, language_of};
use crate::binary::Limit;
use crate::report::count;
use crate::{Error, Folder, Result, Source};

/// Folders of loose files and VPK archives, in the order in which they are searched. The first file found wins.
///
/// The default is nowhere. `fs::game_files` makes one for a map on a disk.
#[derive(Clone, Default)]
pub struct GameFiles {
    places: Vec<Place>,
    /// For people: each folder of loose files, and each folder's archives together.
    descriptions: Vec<String>,
    /// The archives that cannot be read, by name.
    pub(super) unreadable: Vec<(String, Error)>,
}

#[derive(Clone)]
pub(super) struct Place {
    pub(super) name: String,
    folder: Arc<dyn Folder>,
    /// An archive of another level, which the game would not load with this one.
    pub(super) is_borrowed: bool,
}

impl GameFiles {
    /// Also searches a folder of loose files, such as `models/crate.mdl`. Messages call it `name`.
    #[must_use]
    pub fn with_folder(mut self, name: &str, folder: Arc<dyn Folder>) -> Self {
        self.places.push(Place { name: name.to_owned(), folder, is_borrowed: false });
        self.descriptions.push(name.to_owned());
        self
    }

    /// Also searches the archives among the `files` of a folder, for the level called `level`, such as `mp_lobby`.
    ///
    /// The level's own comes first, then `mp_common`, then the others by name. Each is taken in one language,
    /// English if it is there, and those of a server are passed over.
    #[must_use]
    pub fn with_archives(self, name: &str, folder: Arc<dyn Folder>, files: &[String], level: &str) -> Self {
        self.with_archives_of(name, &folder, files, level, false)
    }

    /// Northstar loads all the archives of a mod, so none of those is borrowed.
    pub(crate) fn with_archives_of(
        mut self,
        name: &str,
        folder: &Arc<dyn Folder>,
        files: &[String],
        level: &str,
        is_mod: bool,
    ) -> Self {
        let chosen = choose_archives(files, &level.to_ascii_lowercase());
        let opened: Vec<_> = chosen.par_iter().map(|(file, _)| Archive::open(file, folder.clone())).collect();
        let before = self.places.len();
        for ((file, is_loaded), archive) in chosen.into_iter().zip(opened) {
            let (name, is_borrowed) = (file.to_owned(), !is_loaded && !is_mod);
            match archive {
                Ok(archive) => self.places.push(Place { name, folder: Arc::new(archive), is_borrowed }),
                Err(error) => self.unreadable.push((name, error)),
            }
        }
        match &self.places[before..] {
            [] => {}
            [only] => self.descriptions.push(format!("{} in {name}", only.name)),
            added => self.descriptions.push(format!("{} in {name}", count(added.len(), "archive"))),
        }
        self
    }

    /// Where files are looked for, in words and in order.
    pub fn places(&self) -> &[String] {
        &self.descriptions
    }
}

/// The directories to search, in order, each with whether the game loads it for this level.
fn choose_archives<'a>(files: &'a [String], level: &str) -> Vec<(&'a str, bool)> {
    let describe = |file: &'a String| {
        let lower = file.to_ascii_lowercase();
        let stem = lower.strip_suffix("_dir.vpk").filter(|stem| !stem.starts_with("._"))?;
        let language = language_of(stem).unwrap_or_default();
        let unit = &stem[language.len()..];
        let its_level = unit.trim_start_matches("client_").split(".bsp").next().unwrap_or_default();
        let rank = [level, "mp_common"].iter().position(|&first| first == its_level).unwrap_or(2);
        (!unit.starts_with("server_")).then(|| (rank, unit.to_owned(), language != "english", file.as_str()))
    };
    let mut archives: Vec<_> = files.iter().filter_map(describe).collect();
    archives.sort();
    archives.dedup_by(|later, kept| later.1 == kept.1);
    archives.into_iter().map(|(rank, _, _, file)| (file, rank < 2)).collect()
}

impl Folder for GameFiles {
    fn open(&self, name: &str) -> io::Result<Option<Arc<dyn Source>>> {
        self.places.iter().find_map(|place| place.folder.open(name).transpose()).transpose()
    }
}

impl fmt::Debug for GameFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GameFiles").field(&self.descriptions).finish()
    }
}

/// A file that some place has.
pub(super) struct Found<'a> {
    pub(super) place: &'a str,
    pub(super) is_borrowed: bool,
    pub(super) bytes: Result<Vec<u8>>,
}

/// The game's files, or else the folder of the map.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub(crate) game: &'a GameFiles,
    pub(crate) beside: &'a dyn Folder,
}

impl<'a> Search<'a> {
    const BESIDE: &'static str = "the map's folder";

    pub(super) fn find(self, path: &str, limit: Limit) -> Option<Found<'a>> {
        let look = |place: &'a str, folder: &dyn Folder, is_borrowed| {
            let file = folder.open(path).transpose()?;
            Some(Found { place, is_borrowed, bytes: file.map_err(Error::from).and_then(|file| file.read_all(limit)) })
        };
        match self.game.places.as_slice() {
            [] => look(Self::BESIDE, self.beside, false),
            places => places.iter().find_map(|place| look(&place.name, &*place.folder, place.is_borrowed)),
        }
    }

    pub(super) fn places(self) -> Vec<String> {
        if self.game.places.is_empty() { vec![Self::BESIDE.to_owned()] } else { self.game.descriptions.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_s_own_archive_comes_first_and_each_in_one_language() {
        let name = |start: &str| format!("{start}.bsp.pak000_dir.vpk");
        let starts = [
            "englishclient_mp_angel_city",
            "englishclient_mp_common",
            "englishserver_mp_rise",
            "frenchclient_mp_common",
            "GermanClient_MP_Rise",
            "._englishclient_mp_rise",
        ];
        let files = [starts.map(name).as_slice(), &["client_mp_rise.bsp.pak000_000.vpk".to_owned()]].concat();
        let expected = [(files[4].as_str(), true), (&files[1], true), (&files[0], false)];
        assert_eq!(choose_archives(&files, "mp_rise"), expected);
    }
}
