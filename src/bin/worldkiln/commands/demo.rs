//! `worldkiln demo`.

use std::path::PathBuf;

use worldkiln::fs::inside;
use worldkiln::report::count;
use worldkiln::{Context, Document, Format, MemoryFolder, Options};

use crate::App;
use crate::failure::{Outcome, Verdict};
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  worldkiln demo samples")]
pub struct Demo {
    /// The folder to write to
    dir: PathBuf,
}

impl Demo {
    pub fn run(self, app: &App) -> Outcome {
        let mut files = Document::samples()?;
        let pictures = pictures(&files)?;
        let drawn: Vec<PathBuf> = pictures.iter().map(|(name, _)| inside(&self.dir, name)).collect::<Result<_, _>>()?;
        files.extend(pictures);
        files.sort_by(|(a, _), (b, _)| a.cmp(b));
        let placed = files.iter().map(|(name, bytes)| Ok((inside(&self.dir, name)?, bytes)));
        let placed = placed.collect::<Outcome<Vec<_>>>()?;
        app.output.write_together(&placed)?;
        for (path, bytes) in &placed {
            if app.terminal.wants_json() {
                app.terminal.json(&AboutFile::new(path, serde_json::json!({ "size": bytes.len() })));
            } else if drawn.contains(path) {
                app.terminal.status(format_args!("drew {}", shown(path)));
            }
        }
        let (written, dir) = (count(placed.len(), "file"), shown(&self.dir));
        let quote = if dir.contains(' ') { "\"" } else { "" };
        app.terminal.status(format_args!("wrote {written} to {dir}; next, try `worldkiln view {quote}{dir}{quote}`"));
        Ok(Verdict::Done)
    }
}

/// A picture of each sample that is a whole castle, texture set, zone or map.
fn pictures(files: &[(String, Vec<u8>)]) -> worldkiln::Result<Vec<(String, Vec<u8>)>> {
    let mut pictures = Vec::new();
    for (path, bytes) in files.iter().filter(|(path, _)| !path.starts_with("lords/")) {
        let drawn = [Format::Aiv, Format::Map, Format::VtexIndex, Format::WorldDir, Format::Stbsp];
        let Some((stem, _)) = Format::split_name(path).filter(|(_, format)| drawn.contains(format)) else { continue };
        let (prefix, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let beside =
            files.iter().filter_map(|(path, bytes)| Some((path.strip_prefix(prefix)?.to_owned(), bytes.clone())));
        let (folder, options) = (MemoryFolder::from_iter(beside), Options::default());
        let picture = Document::read(bytes, &options)?.render(&Context::new(name, &folder), &options)?;
        pictures.push((format!("{stem}.png"), picture.to_png()?));
    }
    Ok(pictures)
}
