//! Where unsaved castles wait on a disk: in the user's own folder for such state, never among the game's files.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::{Error, ErrorKind, Result};

/// A folder with one file a draft. Each starts with a line that holds the path of its castle, as JSON text.
#[derive(Debug)]
pub(super) struct DraftFolder(Option<PathBuf>);

impl DraftFolder {
    /// `WORLDKILN_DRAFTS`, or else the usual place on this system.
    pub(super) fn of_user() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let state = if cfg!(windows) {
            variable("LOCALAPPDATA")
        } else if cfg!(target_os = "macos") {
            env::home_dir().map(|home| home.join("Library/Application Support"))
        } else {
            variable("XDG_STATE_HOME").or_else(|| Some(env::home_dir()?.join(".local/state")))
        };
        Self(variable("WORLDKILN_DRAFTS").or_else(|| Some(state?.join("worldkiln").join("drafts"))))
    }

    /// Each draft whose key starts with `prefix`, under the rest of its key.
    pub(super) fn read(&self, prefix: &str) -> Vec<(String, Vec<u8>)> {
        let entries = self.0.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let read = |path: PathBuf| {
            let mut bytes = fs::read(path).ok()?;
            let draft = bytes.split_off(bytes.iter().position(|&byte| byte == b'\n')? + 1);
            Some((serde_json::from_slice::<String>(&bytes).ok()?.strip_prefix(prefix)?.to_owned(), draft))
        };
        entries.filter(|path| path.extension().is_some_and(|it| it == "draft")).filter_map(read).collect()
    }

    pub(super) fn write(&self, key: &str, draft: Option<&[u8]>) -> Result<()> {
        let Some(folder) = &self.0 else {
            let homeless = Error::new(ErrorKind::Io, "there is no folder for drafts; WORLDKILN_DRAFTS can name one");
            return draft.map_or(Ok(()), |_| Err(homeless));
        };
        // FNV-1a, which unlike the standard library's hash stays the same from release to release.
        let hash = key
            .bytes()
            .fold(0xCBF2_9CE4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
        let path = folder.join(format!("{hash:016x}.draft"));
        let done = match draft {
            Some(draft) => replace(&path, &[format!("{}\n", serde_json::Value::from(key)).as_bytes(), draft].concat()),
            None => fs::remove_file(&path).or_else(|error| if path.exists() { Err(error) } else { Ok(()) }),
        };
        done.map_err(|error| Error::new(ErrorKind::Io, format!("cannot write to {}: {error}", folder.display())))
    }
}

/// Every edit waits for this, so it does not wait for the disk: it is proof against a kill, not against a power cut.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let temporary = path.with_extension("new");
    fs::write(&temporary, bytes).or_else(|_| {
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(&temporary, bytes)
    })?;
    fs::rename(temporary, path)
}
