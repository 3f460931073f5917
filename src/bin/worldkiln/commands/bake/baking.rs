//! `worldkiln stbsp bake`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use worldkiln::titanfall::bake::{self, Quality, Shard};
use worldkiln::titanfall::stbsp::Version;
use worldkiln::{Document, Format};

use super::{parse_scale, read_scene, report};
use crate::App;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::terminal::shown;
use worldkiln::fs::{Opened, read};

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  worldkiln stbsp bake mp_outpost.bsp mp_outpost.stbsp
  worldkiln stbsp bake level.glb level.stbsp --scale 39.37 --like r2/maps/mp_complex3.stbsp
  worldkiln stbsp bake mp_outpost.bsp part2.stbsp --shard 2/8")]
pub struct Bake {
    /// A Titanfall 2 .bsp, with its .ent and .bsp_lump files beside it, or a .glb or .gltf
    map: PathBuf,
    /// The .stbsp to write; - is stdout
    out: PathBuf,
    /// How finely each probe looks
    #[arg(long, value_enum, default_value = "normal", ignore_case = true)]
    quality: QualityName,
    /// Use exactly these eye positions: `x y z` on each line, or CSV
    #[arg(long, value_name = "FILE")]
    probes: Option<PathBuf>,
    /// Also write the eye positions that were used, in the form that --probes reads
    #[arg(long, value_name = "FILE")]
    save_probes: Option<PathBuf>,
    /// Bake only the cells that reach into this rectangle, in world units
    #[arg(long, value_name = "X0,Y0,X1,Y1", allow_hyphen_values = true, value_parser = parse_bounds)]
    bounds: Option<[[f32; 2]; 2]>,
    /// Leave out scenery: the floors that no pilot is seen to reach from a spawn point
    #[arg(long, conflicts_with = "probes")]
    reachable_only: bool,
    /// Bake share K of N, counted from 1; `stbsp merge` joins the parts
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// 8.0 for Titanfall 2 or 8.1 for Apex Legends [default: that of --like, or 8.0]
    #[arg(long, value_name = "VERSION")]
    stbsp_version: Option<Version>,
    /// Write by the conventions of this file, such as one of the game's own
    #[arg(long, value_name = "RETAIL.stbsp")]
    like: Option<PathBuf>,
    /// The materials that are .vmt files: on each line a name, then its .vtf textures
    #[arg(long, value_name = "FILE")]
    vmt: Option<PathBuf>,
    /// World units in one unit of the level, such as 39.37 for a glTF scene in metres
    #[arg(long, value_name = "FACTOR", value_parser = parse_scale)]
    scale: Option<f32>,
    #[command(flatten)]
    conventions: crate::commands::stbsp::flags::ReadFlags,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum QualityName {
    /// 16 x 16 samples on each face of a probe's cube
    Draft,
    /// 32 x 32, or 64 x 64 where the view is busy
    Normal,
    /// All 256 x 256 pixels
    Reference,
}

fn parse_bounds(text: &str) -> Result<[[f32; 2]; 2], &'static str> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    match words.map(|word| word.parse().ok().filter(|number: &f32| number.is_finite())).collect::<Vec<_>>()[..] {
        [Some(x0), Some(y0), Some(x1), Some(y1)] => Ok([[x0, y0], [x1, y1]]),
        _ => Err("four numbers are needed, as in -2048,-1024,2048,1024"),
    }
}

impl Bake {
    pub fn run(self, app: &App) -> Outcome {
        let start = Instant::now();
        self.check_outputs(app)?;
        let (scene, options) = rayon::join(|| read_scene(&self.map, self.scale), || self.options());
        let (scene, mut options) = (scene?, options?);
        let assumptions = self.choose_form(&mut options)?;

        let bar = app.terminal.progress("baking");
        let mut baked = bake::bake(&scene, &options, &|done, total| bar.set(done, total)).about(&self.map)?;
        drop(bar);
        baked.findings.extend(assumptions);
        let probes = self.save_probes.as_ref().map(|path| (path, bake::write_probes(&baked.probes).into_bytes()));
        let mut files = vec![(&self.out, &baked.bytes)];
        files.extend(probes.as_ref().map(|(path, text)| (*path, text)));
        app.output.write_together(&files)?;
        let to_stdout = self.save_probes.as_deref().filter(|path| worldkiln::fs::is_dash(path));
        report(app, &self.map, to_stdout.unwrap_or(&self.out), &baked, start);
        Ok(Verdict::Done)
    }

    fn check_outputs(&self, app: &App) -> Outcome<()> {
        let is_level = |path: &Path| {
            path.extension()
                .is_some_and(|end| ["bsp", "glb", "gltf"].iter().any(|level| end.eq_ignore_ascii_case(level)))
        };
        if self.save_probes.as_ref() == Some(&self.out) {
            return Err(Failure::usage("the probes and the streaming data cannot go to one file", "name another"));
        }
        for path in self.save_probes.iter().chain([&self.out]) {
            if is_level(path) {
                let message = format!("{} is a name for a level, not for what a bake writes", shown(path));
                return Err(Failure::usage(message, "the level comes first, then the .stbsp to write"));
            }
            app.output.permit(path)?;
        }
        Ok(())
    }

    fn options(&self) -> Outcome<bake::Options> {
        let mut options = bake::Options::default();
        options.quality = match self.quality {
            QualityName::Draft => Quality::Draft,
            QualityName::Normal => Quality::Normal,
            QualityName::Reference => Quality::Reference,
        };
        (options.bounds, options.shard, options.reachable_only) = (self.bounds, self.shard, self.reachable_only);
        if let Some(path) = &self.probes {
            options.probes = Some(bake::read_probes(&read(path)?).about(path)?);
        }
        if let Some(path) = &self.vmt {
            options.vmt_materials = bake::read_vmt_list(&read(path)?).about(path)?;
        }
        Ok(options)
    }

    /// Settles version and conventions, and tells what the file of `--like` could not show.
    fn choose_form(&self, options: &mut bake::Options) -> Outcome<Vec<worldkiln::Finding>> {
        let mut reading = worldkiln::Options::default();
        self.conventions.apply(&mut reading)?;
        let mut assumptions = Vec::new();
        options.conventions = reading.stbsp.overrides.into();
        if let Some(path) = &self.like {
            let mut opened = Opened::file(path)?;
            match opened.parse(&reading)? {
                Document::Stbsp(file) => {
                    (options.version, options.conventions) = (file.version(), file.conventions());
                    assumptions = file.assumptions();
                    for assumption in &mut assumptions {
                        assumption.message = format!("--like {}: {}", shown(path), assumption.message);
                    }
                }
                other => return Err(opened.wrong_format(&other, Format::Stbsp).into()),
            }
        }
        options.version = self.stbsp_version.unwrap_or(options.version);
        Ok(assumptions)
    }
}
