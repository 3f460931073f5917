//! `worldkiln stbsp bake`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use worldkiln::fs::jobs::{BakeFiles, bake_level};
use worldkiln::fs::{Game, Opened, ensure_distinct, find_installs, is_dash};
use worldkiln::titanfall::bake::{self, Quality, Shard};
use worldkiln::titanfall::stbsp::Version;
use worldkiln::{Context, Finding};

use super::{parse_scale, report};
use crate::App;
use crate::commands::bsp::GameFlag;
use crate::failure::{Failure, Outcome, Verdict};
use crate::terminal::shown;

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  worldkiln stbsp bake mp_outpost.bsp mp_outpost.stbsp --game Titanfall2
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
    /// Take these materials for .vmt files, whatever is found: on each line a name, then its .vtf textures
    #[arg(long, value_name = "FILE")]
    vmt: Option<PathBuf>,
    /// World units in one unit of the level, such as 39.37 for a glTF scene in metres
    #[arg(long, value_name = "FACTOR", value_parser = parse_scale)]
    scale: Option<f32>,
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    conventions: crate::commands::stbsp::flags::ReadFlags,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum QualityName {
    /// 16 x 16 samples on each face of a probe's cube
    Draft,
    /// 32 x 32, or 64 x 64 among props or where the view is busy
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

/// Names each install of the game, if the bake lacked something that it may have.
fn suggest_game(app: &App, findings: &[Finding]) {
    if findings.iter().flat_map(|finding| &finding.remedies).any(|remedy| remedy.option == Some("game")) {
        for install in find_installs().iter().filter(|install| install.game == Game::Titanfall2) {
            app.terminal
                .aside(format_args!("Titanfall 2 was found; to use it, add --game \"{}\"", shown(&install.path)));
        }
    }
}

impl Bake {
    pub fn run(self, app: &App) -> Outcome {
        let start = Instant::now();
        self.check_names()?;
        let (options, assumptions) = self.options()?;
        let mut files = BakeFiles::default();
        (files.game, files.scale, files.probes) = (self.game.game, self.scale, self.probes);
        (files.vmt, files.save_probes) = (self.vmt, self.save_probes);
        let bake = |job: &Context<'_>| bake_level(&self.map, &self.out, &files, options, &app.output, job);
        let mut baked = app.terminal.job("baking", bake)?;
        baked.findings.extend(assumptions);
        let to_stdout = files.save_probes.as_deref().filter(|path| is_dash(path));
        report(app, &self.map, to_stdout.unwrap_or(&self.out), &baked, start);
        if files.game.is_empty() {
            suggest_game(app, &baked.findings);
        }
        Ok(Verdict::Done)
    }

    fn check_names(&self) -> Outcome<()> {
        let is_level = |path: &Path| {
            path.extension()
                .is_some_and(|end| ["bsp", "glb", "gltf"].iter().any(|level| end.eq_ignore_ascii_case(level)))
        };
        let outputs = || self.save_probes.iter().chain([&self.out]);
        if ensure_distinct(outputs(), &[]).is_err() {
            return Err(Failure::usage("the probes and the streaming data cannot go to one file", "name another"));
        }
        outputs().find(|path| is_level(path)).map_or(Ok(()), |path| {
            let message = format!("{} is a name for a level, not for what a bake writes", shown(path));
            Err(Failure::usage(message, "the level comes first, then the .stbsp to write"))
        })
    }

    /// The options, and what the file of `--like` could not show.
    fn options(&self) -> Outcome<(bake::Options, Vec<Finding>)> {
        let (mut options, mut reading) = (bake::Options::default(), worldkiln::Options::default());
        options.quality = match self.quality {
            QualityName::Draft => Quality::Draft,
            QualityName::Normal => Quality::Normal,
            QualityName::Reference => Quality::Reference,
        };
        (options.bounds, options.shard, options.reachable_only) = (self.bounds, self.shard, self.reachable_only);
        self.conventions.apply(&mut reading)?;
        options.conventions = reading.stbsp.overrides.into();
        let mut assumptions = Vec::new();
        if let Some(path) = &self.like {
            assumptions = options.write_like(&Opened::file(path)?.parse_as(&reading)?);
            for assumption in &mut assumptions {
                assumption.message = format!("--like {}: {}", shown(path), assumption.message);
            }
        }
        // The suffixes of one game's file are not the other's.
        if let Some(version) = self.stbsp_version.filter(|version| *version != options.version) {
            (options.version, options.suffixes) = (version, None);
        }
        Ok((options, assumptions))
    }
}
