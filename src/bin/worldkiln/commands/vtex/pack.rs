//! `worldkiln vtex pack`.

use std::path::PathBuf;

use serde_json::json;
use worldkiln::Context;
use worldkiln::firefall::vtex::LEVELS;
use worldkiln::fs::jobs::{PackedSet, pack_textures};
use worldkiln::report::{byte_size, count};

use crate::App;
use crate::failure::{Outcome, Verdict};
use crate::terminal::{AboutFile, shown};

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
        let pack = |job: &Context<'_>| pack_textures(&self.manifest, &self.out_dir, &app.output, job);
        let PackedSet { output, size, packed, .. } = app.terminal.job("packing", pack)?;
        let (images, order, border) =
            (packed.index.images.len(), packed.layout.order.to_string(), packed.layout.border);
        if app.terminal.wants_json() {
            let output = output.to_string_lossy();
            let body = json!({ "output": output, "images": images, "order": order, "border": border, "size": size, "findings": packed.findings });
            app.terminal.json(&AboutFile::new(&self.manifest, body));
        } else {
            app.terminal.warn(&self.manifest, &packed.findings);
            let (index, images, size) = (shown(&output), count(images, "image"), byte_size(size));
            app.terminal
                .status(format_args!("wrote {index} and {LEVELS} levels ({images}, {size}, {order}, border {border})"));
        }
        Ok(Verdict::Done)
    }
}
