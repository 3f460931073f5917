//! `worldkiln vtex pack`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use worldkiln::firefall::vtex::{INDEX_NAME, LEVELS, Manifest, level_name};
use worldkiln::report::{byte_size, count};

use crate::App;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::{AboutFile, shown};
use worldkiln::fs::{Opened, Pending};

const HELP: &str = r#"A manifest:
  {"order": "row-major", "border": 4, "mode": 16, "images": [
    {"x": 0, "y": 0, "layers": [{"asset": 113473, "file": "brick.png"}, {"asset": 113474, "file": "bumps.png"}]}
  ]}
Only "images" and "layers" are needed. An image has up to three layers of one size.

Example:
  worldkiln vtex pack samples/vtex/source/manifest.json --out-dir vt"#;

#[derive(Debug, clap::Args)]
#[command(after_help = HELP)]
pub struct Pack {
    /// The manifest, in JSON; its pictures are named from its folder
    manifest: PathBuf,
    /// The folder for static.vtex_idx and static.vtex0 to 6
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
}

impl Pack {
    pub fn run(self, app: &App) -> Outcome {
        let opened = Opened::any(&self.manifest)?;
        let manifest = Manifest::read(&opened.bytes).about(&self.manifest)?;
        // The index comes last, so a new set is never found without its tiles.
        let names = (0..LEVELS).map(|level| level_name(INDEX_NAME, level)).chain([INDEX_NAME.to_owned()]);
        let paths: Vec<PathBuf> = names.map(|name| self.out_dir.join(name)).collect();
        paths.iter().try_for_each(|path| app.output.permit(path))?;
        let mut files = paths.iter().map(|path| app.output.create(path)).collect::<Result<Vec<_>, _>>()?;

        let bar = app.terminal.progress("packing");
        let mut size = 0;
        let mut append = |level: usize, bytes: &[u8]| {
            size += bytes.len() as u64;
            Ok(files[level].write_all(bytes)?)
        };
        let packed = manifest.pack(&opened.folder, &mut append, &|done, total| bar.set(done, total));
        let packed = packed.and_then(|packed| {
            files[LEVELS].write_all(&packed.index.to_bytes()?)?;
            Ok(packed)
        });
        drop(bar);
        files.iter_mut().try_for_each(Pending::close)?;
        let packed = packed.about(&self.manifest)?;
        Pending::commit_together(files)?;

        let (images, order, border) =
            (packed.index.images.len(), packed.layout.order.to_string(), packed.layout.border);
        if app.terminal.wants_json() {
            let output = paths[LEVELS].to_string_lossy();
            let body = json!({ "output": output, "images": images, "order": order, "border": border, "size": size, "findings": packed.findings });
            app.terminal.json(&AboutFile::new(&self.manifest, body));
        } else {
            app.terminal.warn(&self.manifest, &packed.findings);
            let (index, images, size) = (shown(&paths[LEVELS]), count(images, "image"), byte_size(size));
            app.terminal
                .status(format_args!("wrote {index} and {LEVELS} levels ({images}, {size}, {order}, border {border})"));
        }
        Ok(Verdict::Done)
    }
}
