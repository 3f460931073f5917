//! A pack of lords on a disk: checking it, and porting it.

use std::path::{Path, PathBuf};

use crate::fs::paths::{About, unreadable};
use crate::fs::{DiskFolder, Output, folder_of, inside, name_of, real_path};
use crate::report::list;
use crate::stronghold::Options;
use crate::stronghold::lord::file_of;
use crate::stronghold::lord::{Choice, Lord, Pack, codes};
use crate::{Context, Error, Finding, Folder, Result};

/// A [`Pack`] with the folder that it was read from.
#[derive(Debug)]
pub struct PackFolder {
    pack: Pack,
    root: PathBuf,
    name: String,
    folder: DiskFolder,
}

/// What became of a lord in a port.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PortedLord {
    /// Its new folder, unless nothing was written.
    pub output: Option<PathBuf>,
    /// The files that were written there.
    pub files: Vec<PathBuf>,
    /// As in [`Ported`](crate::stronghold::lord::Ported). A file that could not be written is an error among them.
    pub findings: Vec<Finding>,
}

impl PackFolder {
    /// Reads the lords in a folder, or in one file of personalities. Having none is an error.
    pub fn open(path: &Path, choice: &Choice) -> Result<Self> {
        let is_folder = path.metadata().map_err(|error| unreadable(path, &error))?.is_dir();
        let root = if is_folder { path } else { path.parent().unwrap_or(Path::new("")) }.to_owned();
        let (name, folder) =
            (name_of(&real_path(path)), DiskFolder::new(if is_folder { path } else { folder_of(path) }));
        let names = if is_folder { folder.list().about(path)? } else { vec![name_of(path)] };
        let pack = Pack::read_listed(&Context::new(&name, &folder), &names, choice).about(path)?;
        if pack.lords().is_empty() {
            let error = pack.findings().iter().fold(Error::refused("there is no lord here"), |error, finding| {
                error.with_detail(format!("{}: {}", file_of(finding), finding.message))
            });
            let hint = "name the unpacked folder of a pack for UCP3 or UCP2, or of the Definitive Edition's lords";
            return Err(error.with_hint(hint).about(path));
        }
        Ok(Self { pack, root, name, folder })
    }

    /// The lords.
    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    /// Where something is that has this path within the pack.
    pub fn path_of(&self, within: &str) -> PathBuf {
        within.split('/').filter(|part| !part.is_empty()).fold(self.root.clone(), |path, part| path.join(part))
    }

    /// The file that one of the pack's findings is about.
    pub fn file_of(&self, finding: &Finding) -> PathBuf {
        self.path_of(file_of(finding))
    }

    /// [`Lord::check`] for one of the pack's lords.
    pub fn check(&self, lord: &Lord, options: &Options, job: &Context<'_>) -> Result<Vec<Finding>> {
        lord.check(&job.with_file(&self.name, &self.folder), options)
    }

    /// [Ports](Lord::port) one of the pack's lords to its own folder in `out_dir`: all of its files, or none.
    pub fn port(
        &self,
        lord: &Lord,
        out_dir: &Path,
        options: &Options,
        output: &Output,
        job: &Context<'_>,
    ) -> Result<PortedLord> {
        let ported = lord.port(&job.with_file(&self.name, &self.folder), options)?;
        let unwritten = |findings| PortedLord { output: None, files: Vec::new(), findings };
        if ported.files.is_empty() {
            return Ok(unwritten(ported.findings));
        }
        Ok(match write_lord(lord, &ported.files, out_dir, output) {
            Ok(mut written) => {
                written.findings.extend(ported.findings);
                written
            }
            Err(error) => {
                let mut finding = Finding::from(&error).with("file", lord.path());
                if let Some(path) = error.path() {
                    finding.message = format!("{}: {}", path.display(), finding.message);
                }
                unwritten(vec![finding])
            }
        })
    }
}

fn write_lord(lord: &Lord, files: &[(String, Vec<u8>)], out_dir: &Path, output: &Output) -> Result<PortedLord> {
    let home = inside(out_dir, lord.folder_name())?;
    let mut others = DiskFolder::new(&home).names_in("").about(&home)?;
    // On Windows, where the lord will be used, a name in another letter case is the same file.
    let mut place = |name: &str| {
        let same = others.iter().position(|other| other.to_lowercase() == name.to_lowercase());
        same.map_or_else(|| inside(&home, name), |index| Ok(home.join(others.remove(index))))
    };
    let files = files.iter().map(|(name, bytes)| Ok((place(name)?, bytes))).collect::<Result<Vec<_>>>()?;
    output.write_together(&files)?;

    others.retain(|name| [".aivjson", ".lordjson"].iter().any(|end| name.to_lowercase().ends_with(end)));
    let message = format!("{} also holds {}, which the game would read too", home.display(), list(&others, 8));
    let finding = codes::OTHER_FILES.finding(message).with_fix("remove what is left from an earlier port");
    let findings = if others.is_empty() { Vec::new() } else { vec![finding.with("file", lord.path())] };
    Ok(PortedLord { output: Some(home), files: files.into_iter().map(|(path, _)| path).collect(), findings })
}
