//! Finding the games on this computer, in the folders where their shops usually put them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use serde::{Serialize, Serializer};
use steamlocate::SteamDir;

use super::paths::{name_of, real_path};
use crate::report::Table;

/// Under a Windows user's own folder.
const CUSTOM_LORDS: &str = "AppData/LocalLow/Firefly Studios/Stronghold Crusader Definitive Edition/CustomLords";

/// Each shop's usual folders: the variable that names where they start, and the rest of the path.
const SHOP_FOLDERS: [(&str, &str, &str); 9] = [
    ("GOG", "ProgramFiles(x86)", "GOG Galaxy/Games"),
    ("GOG", "ProgramFiles", "GOG Galaxy/Games"),
    ("GOG", "ProgramFiles(x86)", "GOG.com"),
    ("GOG", "SystemDrive", "GOG Games"),
    ("GOG", "HOME", "GOG Games"),
    ("EA", "ProgramFiles", "EA Games"),
    ("EA", "ProgramFiles(x86)", "EA Games"),
    ("EA", "ProgramFiles", "Origin Games"),
    ("EA", "ProgramFiles(x86)", "Origin Games"),
];

/// What an [`Install`] holds. It displays as its title.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Game {
    /// The classic Stronghold Crusader, with Extreme and HD.
    Crusader,
    /// Its Definitive Edition.
    CrusaderDefinitive,
    /// The folder in which the Definitive Edition is reported to look for lords.
    CustomLords,
    /// Firefall.
    Firefall,
    /// Titanfall 2.
    Titanfall2,
    /// Apex Legends.
    Apex,
}

impl Game {
    /// Shops differ in the spaces and signs of a folder's name.
    fn of_folder(name: &str) -> Option<Self> {
        let letters: String = name.to_ascii_lowercase().chars().filter(char::is_ascii_alphanumeric).collect();
        match (letters.as_str(), letters.strip_prefix("strongholdcrusader")) {
            (_, Some("" | "hd" | "extreme" | "extremehd")) => Some(Self::Crusader),
            (_, Some("definitiveedition")) => Some(Self::CrusaderDefinitive),
            ("firefall", _) => Some(Self::Firefall),
            ("titanfall2", _) => Some(Self::Titanfall2),
            ("apex" | "apexlegends", _) => Some(Self::Apex),
            _ => None,
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Crusader => "Stronghold Crusader",
            Self::CrusaderDefinitive => "Stronghold Crusader: Definitive Edition",
            Self::CustomLords => "Custom lords of the Definitive Edition",
            Self::Firefall => "Firefall",
            Self::Titanfall2 => "Titanfall 2",
            Self::Apex => "Apex Legends",
        })
    }
}

/// A game's folder on this computer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Install {
    /// Where it is.
    #[serde(serialize_with = "as_text")]
    pub path: PathBuf,
    /// What it holds, to judge by its name.
    pub game: Game,
    /// The game's title.
    pub name: String,
    /// Among whose folders it was found: `Steam`, `GOG`, `EA` or `user`.
    pub source: &'static str,
}

fn as_text<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

/// The games in Steam's libraries and in GOG's and EA's usual folders, and the Definitive Edition's custom lords.
pub fn find_installs() -> Vec<Install> {
    let steam = steam_libraries();
    let shops = SHOP_FOLDERS.iter().filter_map(|(source, start, rest)| Some((*source, under(&variable(start)?, rest))));
    let shops = steam.iter().map(|library| ("Steam", under(library, "steamapps/common"))).chain(shops);
    let mut found = Vec::new();
    for (source, shop) in shops {
        // Removing a game can leave its empty folder.
        let games = entries(&shop).filter_map(|path| Some((Game::of_folder(&name_of(&path))?, path)));
        found.extend(games.filter(|(_, path)| entries(path).next().is_some()).map(|(game, path)| (game, source, path)));
    }
    // On Linux, Steam gives each game a Windows user of its own.
    let prefixes = steam.iter().flat_map(|library| entries(&under(library, "steamapps/compatdata")));
    let users = variable("USERPROFILE").into_iter().chain(prefixes.map(|it| under(&it, "pfx/drive_c/users/steamuser")));
    let lords = users.map(|user| under(&user, CUSTOM_LORDS)).filter(|path| path.is_dir());
    found.extend(lords.map(|path| (Game::CustomLords, "user", path)));

    let mut seen = HashSet::new();
    found.retain(|(.., path)| seen.insert(real_path(path)));
    found.sort();
    found.into_iter().map(|(game, source, path)| Install { path, game, name: game.to_string(), source }).collect()
}

/// Installs as a row each.
pub fn install_table(installs: &[Install]) -> Table {
    let mut table = Table::new(&["name", "source", "path"]);
    for Install { path, name, source, .. } in installs {
        table.push(vec![name.as_str().into(), (*source).into(), path.display().to_string().into()]);
    }
    table
}

fn steam_libraries() -> Vec<PathBuf> {
    let usual = ["ProgramFiles(x86)", "ProgramFiles"].into_iter().filter_map(variable);
    let usual = usual.filter_map(|start| SteamDir::from_dir(&start.join("Steam")).ok());
    let libraries =
        |steam: SteamDir| [vec![steam.path().to_owned()], steam.library_paths().unwrap_or_default()].concat();
    steamlocate::locate_all().unwrap_or_default().into_iter().chain(usual).flat_map(libraries).collect()
}

/// It ends in a separator, without which `C:` would mean that drive's current folder.
fn variable(name: &str) -> Option<PathBuf> {
    let mut value = env::var_os(name).filter(|value| !value.is_empty())?;
    value.push(std::path::MAIN_SEPARATOR_STR);
    Some(Path::new(&value).components().collect())
}

fn under(folder: &Path, rest: &str) -> PathBuf {
    rest.split('/').fold(folder.to_owned(), |path, part| path.join(part))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
