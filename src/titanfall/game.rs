//! Where the models and materials of a level are looked for.

use std::sync::Arc;
use std::{fmt, io};

use rayon::prelude::*;

use super::vpk::{Archive, language_of};
use crate::binary::Limit;
use crate::report::count;
use crate::{Context, Error, Folder, Result, Source};

/// All that is ever asked of an archive. A game has some 80, so the rest of their lists is not kept.
const EXTENSIONS: [&str; 2] = [".mdl", ".vmt"];

/// Folders that hold a game's or a mod's files, loose or in VPK archives. The default is none.
///
/// They are searched in order, after the map's own mod, and the first file found wins.
#[derive(Clone, Default)]
pub struct GameFiles(Vec<(String, Arc<dyn Folder>)>);

impl GameFiles {
    /// Also searches `folder`, which messages call `name`: loose files in it and in its `mod` and `r2`, then the
    /// archives in it and in its `vpk`.
    #[must_use]
    pub fn with_folder(mut self, name: &str, folder: Arc<dyn Folder>) -> Self {
        self.0.push((name.to_owned(), folder));
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Opens the archives for the level that `context` is of.
    pub(crate) fn search<'a>(&self, context: Context<'a>) -> Search<'a> {
        let level = context.name.rsplit_once('.').map_or(context.name, |(stem, _)| stem).to_ascii_lowercase();
        let mut search = Search::of_own_mod(context, &level);
        for (name, folder) in &self.0 {
            search.add_loose(name.clone(), folder.clone());
            let inner = |part| subfolder(name, folder, part);
            ["mod", "r2"].into_iter().filter_map(inner).for_each(|(name, folder)| search.add_loose(name, folder));
            for (name, folder) in [(name.clone(), folder.clone())].into_iter().chain(inner("vpk")) {
                search.add_archives(&name, &folder, &level, false);
            }
        }
        search
    }
}

// Its folders are only read, so a panic leaves nothing half changed. `Options` is promised to be safe to unwind past.
impl std::panic::UnwindSafe for GameFiles {}
impl std::panic::RefUnwindSafe for GameFiles {}

impl fmt::Debug for GameFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(name, _)| name)).finish()
    }
}

/// The places in which one level's files can be, in order.
pub(crate) struct Search<'a> {
    /// The map's folder, with its name.
    beside: (String, &'a dyn Folder),
    places: Vec<Place>,
    /// For people: each folder of loose files, and each folder's archives together.
    pub(super) descriptions: Vec<String>,
    /// The archives that cannot be read, by name.
    pub(super) unreadable: Vec<(String, Error)>,
}

struct Place {
    name: String,
    folder: Arc<dyn Folder>,
    /// An archive of another level, which the game would not load with this one.
    is_borrowed: bool,
}

/// A file that some place has.
pub(super) struct Found<'a> {
    pub(super) place: &'a str,
    pub(super) is_borrowed: bool,
    pub(super) bytes: Result<Vec<u8>>,
}

impl<'a> Search<'a> {
    fn of_own_mod(context: Context<'a>, level: &str) -> Self {
        let beside = (context.folder.location().unwrap_or_else(|| "the map's folder".to_owned()), context.folder);
        let mut search = Self { beside, places: Vec::new(), descriptions: Vec::new(), unreadable: Vec::new() };
        // A folder does not know its own name, but the one above it does.
        let above = |folder: &dyn Folder, path: &str| {
            let has_map = |parent: &Arc<dyn Folder>| matches!(parent.open(&[path, context.name].concat()), Ok(Some(_)));
            folder.parent().filter(has_map)
        };
        let Some(root) = above(context.folder, "maps/") else {
            search.descriptions.push(search.beside.0.clone());
            return search;
        };
        search.add_loose(root.location().unwrap_or_else(|| "the folder above maps".to_owned()), root.clone());
        let archives = above(&*root, "mod/maps/")
            .and_then(|whole| subfolder(&whole.location().unwrap_or_else(|| "the mod".to_owned()), &whole, "vpk"));
        if let Some((name, folder)) = archives {
            search.add_archives(&name, &folder, level, true);
        }
        search
    }

    fn add_loose(&mut self, name: String, folder: Arc<dyn Folder>) {
        self.descriptions.push(name.clone());
        self.places.push(Place { name, folder, is_borrowed: false });
    }

    /// Northstar loads all the archives of a mod, so none of those is borrowed.
    fn add_archives(&mut self, name: &str, folder: &Arc<dyn Folder>, level: &str, is_mod: bool) {
        let files = folder.names_in("").unwrap_or_else(|error| {
            self.unreadable.push((name.to_owned(), error.into()));
            Vec::new()
        });
        let chosen = choose_archives(&files, level);
        let open = |file| Archive::open(file, folder.clone()).map(|archive| archive.with_only(&EXTENSIONS));
        let opened: Vec<_> = chosen.par_iter().map(|(file, _)| open(file)).collect();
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
    }

    pub(super) fn find(&self, path: &str, limit: Limit) -> Option<Found<'_>> {
        let others = self.places.iter().map(|place| (&place.name, &*place.folder, place.is_borrowed));
        [(&self.beside.0, self.beside.1, false)].into_iter().chain(others).find_map(|(place, folder, is_borrowed)| {
            let file = folder.open(path).transpose()?;
            Some(Found { place, is_borrowed, bytes: file.map_err(Error::from).and_then(|file| file.read_all(limit)) })
        })
    }
}

/// The directories to search, each with whether the game loads it for this level.
///
/// The level's own comes first, then `mp_common`, then the others by name. Each is taken in one language, English if
/// it is there, and those of a server are passed over.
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

/// The folder `part` in the folder called `name`, with its own name, if it holds anything.
fn subfolder(name: &str, outer: &Arc<dyn Folder>, part: &'static str) -> Option<(String, Arc<dyn Folder>)> {
    let path = std::path::Path::new(name).join(part).display().to_string();
    let is_empty = outer.names_in(part).is_ok_and(|names| names.is_empty());
    (!is_empty).then(|| (path, Arc::new(Subfolder { outer: outer.clone(), part }) as _))
}

struct Subfolder {
    outer: Arc<dyn Folder>,
    part: &'static str,
}

impl Folder for Subfolder {
    fn open(&self, name: &str) -> io::Result<Option<Arc<dyn Source>>> {
        self.outer.open(&format!("{}/{name}", self.part))
    }

    fn names_in(&self, folder: &str) -> io::Result<Vec<String>> {
        self.outer.names_in(format!("{}/{folder}", self.part).trim_end_matches('/'))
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
