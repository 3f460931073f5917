//! `worldkiln render`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use worldkiln::fs::{Input, Opened, Task, assign_outputs};
use worldkiln::picture::Picture;
use worldkiln::report::count;
use worldkiln::{Document, Options, Progress};

use super::{ReadFlags, bake, castle, minimap, stbsp, vtex};
use crate::App;
use crate::batch::Batch;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::findings::Findings;
use crate::picture_file::{Drawn, PictureFile};
use crate::terminal::shown;

#[derive(Debug, clap::Args)]
#[command(override_usage = "worldkiln render FILE OUT\n       worldkiln render PATH... --out-dir DIR")]
#[command(
    after_help = "Examples:\n  worldkiln render wolf1.aiv wolf1.png --step 40\n  worldkiln render 12.worldDir zone.svg\n  worldkiln render my-ai --out-dir pictures"
)]
pub struct Render {
    /// FILE, or a folder of castles for a contact sheet, and OUT, ending in .png or .svg; with --out-dir, any files, folders or wildcards. - is stdin, or PNG on stdout
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Draw each input here, under its stem, keeping subfolders
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// With --out-dir, write SVG instead of PNG
    #[arg(long, requires = "out_dir")]
    svg: bool,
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
    game: super::bsp::GameFlag,
    #[command(flatten)]
    read: ReadFlags,
}

impl Render {
    pub fn run(self, app: &App) -> Outcome {
        match (&self.out_dir, self.paths.as_slice()) {
            (Some(out_dir), _) => self.draw_all(app, out_dir, &self.options()?),
            (None, [file, out]) => {
                let (out, options) = (PictureFile::new(app, out)?, self.options()?);
                if let Some((sheet, verdict)) = castle::sheet::draw_if_castles(app, file, &options.castle)? {
                    out.write(&sheet)?;
                    out.report(file, &sheet);
                    return Ok(verdict);
                }
                let (mut opened, bar) = (Opened::find(file)?, app.terminal.progress("drawing"));
                let picture = self.draw(&mut opened, &out, &options, &|done, total| bar.set(done, total))?;
                drop(bar);
                out.report(&opened.path, &picture);
                Ok(Verdict::Done)
            }
            _ => Err(Failure::usage("render needs FILE and OUT", "for several files, add --out-dir DIR")),
        }
    }

    fn options(&self) -> Outcome<Options> {
        let mut options = self.read.options()?;
        self.game.apply(&mut options)?;
        (options.castle.bare, options.vtex.bare) = (self.bare, self.bare);
        (options.minimap.bare, options.stbsp.bare) = (self.bare, self.bare);
        options.map.bare = self.bare;
        self.castle.apply(&mut options)?;
        self.stbsp.apply(&mut options)?;
        self.map.apply(&mut options)?;
        Ok(options)
    }

    fn draw_all(&self, app: &App, out_dir: &Path, options: &Options) -> Outcome {
        let mut warnings = Findings::warnings(&app.terminal);
        let tally = Batch::find(app, &self.paths, Some(out_dir)).run(
            "drawing",
            |inputs| name_pictures(inputs, out_dir, if self.svg { "svg" } else { "png" }),
            |Task { input, mut outputs, .. }, progress| {
                let out = PictureFile::new(app, &outputs[0])?;
                let picture = self.draw(&mut Opened::file(&input.path)?, &out, options, progress)?;
                Ok((input.path, outputs.remove(0), Drawn::of(&picture)))
            },
            |(source, output, drawn)| match app.terminal.wants_json() {
                true => drawn.print_json(app, &source, &output),
                false => warnings.add(&source, &drawn.notes),
            },
        );
        warnings.finish();
        let pictures = count(tally.handled, "picture");
        app.terminal.aside(format_args!("drew {pictures} in {}{}", shown(out_dir), tally.failures()));
        Ok(Verdict::done_if(tally.failed == 0))
    }

    fn draw(
        &self,
        opened: &mut Opened,
        out: &PictureFile<'_>,
        options: &Options,
        progress: Progress<'_>,
    ) -> Outcome<Picture> {
        let document = opened.parse(options)?;
        // Two formats have layers, each under names of its own.
        let mut options = options.clone();
        let layer_if = |is_meant: bool| self.layer.as_deref().filter(|_| is_meant);
        self.vtex.apply(&mut options, layer_if(matches!(document, Document::VtexIndex(_))))?;
        self.minimap
            .apply(&mut options, layer_if(matches!(document, Document::WorldDir(_) | Document::WorldMap(_))))?;

        let context = opened.context().with_progress(progress);
        let picture = document.render(&context, &options).about(&opened.path)?;
        if !self.castle.animate && !out.is_apng {
            out.write(&picture)?;
        } else if let (Document::Castle(castle), false) = (&document, out.is_svg) {
            out.app.output.write(out.path, &castle.animate(&context, &options.castle).about(&opened.path)?)?;
        } else {
            return Err(Failure::usage("only a castle can be animated, and only as PNG", "name a castle and OUT.png"));
        }
        Ok(picture)
    }
}

/// Where `x.aiv` and `x.aivjson` lie together, each picture keeps its source's extension.
fn name_pictures(inputs: Vec<Input>, out_dir: &Path, extension: &str) -> Vec<worldkiln::Result<Task>> {
    let mut wanted = HashMap::<PathBuf, usize>::new();
    inputs.iter().for_each(|input| *wanted.entry(input.output_in(out_dir, extension)).or_default() += 1);
    assign_outputs(inputs, |input| {
        let plain = input.output_in(out_dir, extension);
        Some(vec![if wanted[&plain] == 1 { plain } else { input.place_in(out_dir).with_added_extension(extension) }])
    })
}
