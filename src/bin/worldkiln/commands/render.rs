//! `worldkiln render`.

use std::path::{Path, PathBuf};

use serde_json::json;
use worldkiln::Document;
use worldkiln::picture::Picture;

use super::{ReadFlags, bake, castle, minimap, stbsp, vtex};
use crate::App;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::files::{Opened, is_dash};
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  worldkiln render wolf1.aiv wolf1.png --step 40\n  worldkiln render 12.worldDir zone.svg"
)]
pub struct Render {
    /// The file, or a folder of castles for a contact sheet; - is stdin
    file: PathBuf,
    /// The picture, ending in .png or .svg; - is PNG on stdout
    out: PathBuf,
    /// Only the picture: no legend, margin or outline
    #[arg(long)]
    bare: bool,
    /// The layer of a virtual texture (0, 1, 2) or of a mini-map (diffuse, normal)
    #[arg(long)]
    layer: Option<String>,
    #[command(flatten)]
    castle: castle::flags::RenderFlags,
    #[command(flatten)]
    vtex: vtex::flags::RenderFlags,
    #[command(flatten)]
    minimap: minimap::flags::RenderFlags,
    #[command(flatten)]
    stbsp: stbsp::flags::RenderFlags,
    #[command(flatten)]
    map: bake::MapFlag,
    #[command(flatten)]
    read: ReadFlags,
}

impl Render {
    pub fn run(self, app: &App) -> Outcome {
        let out = PictureFile::new(app, &self.out)?;
        let mut options = self.read.options()?;
        (options.castle.bare, options.vtex.bare) = (self.bare, self.bare);
        (options.minimap.bare, options.stbsp.bare) = (self.bare, self.bare);
        if let Some(verdict) = castle::sheet::draw_if_castles(app, &self.file, &out)? {
            return Ok(verdict);
        }
        let mut opened = Opened::argument(&self.file)?;
        let document = opened.parse(&options)?;
        match document {
            Document::VtexIndex(_) => self.vtex.apply(&mut options, self.layer.as_deref())?,
            Document::WorldDir(_) | Document::WorldMap(_) => {
                self.minimap.apply(&mut options, self.layer.as_deref())?;
            }
            Document::Stbsp(_) => self.stbsp.apply(&mut options).and_then(|()| self.map.apply(&mut options))?,
            _ => self.castle.apply(&mut options)?,
        }
        let bar = app.terminal.progress("drawing");
        let progress = |done, total| bar.set(done, total);
        let context = opened.context().with_progress(&progress);
        let picture = document.render(&context, &options).about(&opened.path)?;
        match &document {
            _ if !self.castle.animate && !out.is_apng => out.write(&picture)?,
            Document::Castle(castle) if !out.is_svg => {
                app.output.write(out.path, &castle.animate(&context, &options.castle).about(&opened.path)?)?;
            }
            _ => {
                return Err(Failure::usage(
                    "only a castle can be animated, and only as PNG",
                    "name a castle and OUT.png",
                ));
            }
        }
        out.report(&opened.path, &picture);
        Ok(Verdict::Done)
    }
}

/// Where a picture goes, tried before it is drawn.
pub struct PictureFile<'a> {
    app: &'a App,
    path: &'a Path,
    is_svg: bool,
    is_apng: bool,
}

impl<'a> PictureFile<'a> {
    pub fn new(app: &'a App, path: &'a Path) -> Outcome<Self> {
        let ends_in = |wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
        if !(is_dash(path) || ["png", "apng", "svg"].into_iter().any(ends_in)) {
            return Err(Failure::usage(format!("{} is no name for a picture", shown(path)), "end it in .png or .svg"));
        }
        app.output.permit(path)?;
        Ok(Self { app, path, is_svg: ends_in("svg"), is_apng: ends_in("apng") })
    }

    pub fn write(&self, picture: &Picture) -> Outcome<()> {
        let bytes = if self.is_svg { picture.to_svg().map(String::into_bytes) } else { picture.to_png() };
        self.app.output.write(self.path, &bytes.about(self.path)?)
    }

    /// Says that the picture of `source` was written, as the result of a command.
    pub fn report(&self, source: &Path, picture: &Picture) {
        let (terminal, width, height) = (&self.app.terminal, picture.width(), picture.height());
        if terminal.wants_json() && !is_dash(self.path) {
            let output = self.path.to_string_lossy();
            let body = json!({ "output": output, "width": width, "height": height, "findings": picture.notes() });
            return terminal.json(&AboutFile::new(source, body));
        }
        terminal.warn(source, picture.notes());
        if !is_dash(self.path) {
            terminal.status(format_args!("wrote {} ({width} x {height})", shown(self.path)));
        }
    }
}
