//! `worldkiln minimap extract`.

use std::path::PathBuf;

use rayon::prelude::*;
use serde_json::json;
use worldkiln::firefall::minimap::Extracted;
use worldkiln::report::count;
use worldkiln::{Document, Finding, Format, Options, Severity};

use super::flags::ReadFlags;
use crate::App;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::{AboutFile, shown};
use worldkiln::fs::{Opened, Pending, inside, is_dash};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  worldkiln minimap extract 12.worldDir --out-dir tiles")]
pub struct Extract {
    /// A .worldDir, or one .worldMap; - is stdin
    file: PathBuf,
    /// Write each tile here, with its layers and textures in a folder of its name
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
}

/// A tile's files, written but not yet in place, and its findings.
type Staged = (Vec<Pending>, Vec<Finding>);

impl Extract {
    pub fn run(self, app: &App) -> Outcome {
        let mut options = Options::default();
        self.read.apply(&mut options)?;
        let mut opened = Opened::find(&self.file)?;
        let document = opened.parse(&options)?;
        let path = &opened.path;
        let staged: Vec<Staged> = match document {
            Document::WorldDir(directory) => {
                let zone = directory.zone(&opened.context()).about(path)?;
                let (bar, total) = (app.terminal.progress("extracting"), zone.tiles().len());
                let mut staged = Vec::new();
                for batch in (0..total).collect::<Vec<_>>().chunks(4 * rayon::current_num_threads()) {
                    let stage = |&index| self.stage(app, zone.extract(index, &options.minimap).about(path)?);
                    // Collected in order first, so that the failure reported does not depend on the threads.
                    for tile in batch.par_iter().map(stage).collect::<Vec<_>>() {
                        staged.push(tile?);
                    }
                    bar.set(staged.len() as u64, total as u64);
                }
                staged
            }
            Document::WorldMap(tile) => {
                let stem =
                    if is_dash(path) { "stdin".into() } else { path.file_stem().unwrap_or_default().to_string_lossy() };
                vec![self.stage(app, tile.extract(&stem, &options.minimap).about(path)?)?]
            }
            other => return Err(opened.wrong_format(&other, Format::WorldDir).into()),
        };
        let (mut tiles, mut files, mut findings) = (0, 0, Vec::new());
        for (pending, found) in staged {
            tiles += usize::from(!pending.is_empty());
            files += pending.len();
            Pending::commit_together(pending)?;
            for finding in found {
                if finding.severity != Severity::Note || !findings.contains(&finding) {
                    findings.push(finding);
                }
            }
        }
        if app.terminal.wants_json() {
            let body = json!({ "output": self.out_dir.to_string_lossy(), "tiles": tiles, "files": files, "findings": findings });
            app.terminal.json(&AboutFile::new(path, body));
        } else {
            app.terminal.warn(path, &findings);
            app.terminal.status(format_args!(
                "extracted {} as {} in {}",
                count(tiles, "tile"),
                count(files, "file"),
                shown(&self.out_dir)
            ));
        }
        Ok(Verdict::done_if(findings.iter().all(|finding| finding.severity != Severity::Error)))
    }

    fn stage(&self, app: &App, extracted: Extracted) -> Outcome<Staged> {
        let stage = |(name, bytes): &(String, Vec<u8>)| app.output.stage(&inside(&self.out_dir, name)?, bytes);
        Ok((extracted.files.iter().map(stage).collect::<Result<_, _>>()?, extracted.findings))
    }
}
