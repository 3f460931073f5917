//! `worldkiln castle transform`.

use std::path::{Path, PathBuf};

use worldkiln::fs::Task;
use worldkiln::fs::jobs::Written;
use worldkiln::report::count;
use worldkiln::stronghold::{CastleFile, Transform};

use crate::App;
use crate::commands::convert::{announce, report};
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::findings::Findings;
use crate::terminal::shown;

#[derive(Debug, clap::Args)]
#[command(
    override_usage = "worldkiln castle transform IN OUT HOW...\n       worldkiln castle transform PATH... --out-dir DIR HOW...",
    after_help = "Examples:\n  worldkiln castle transform wolf1.aiv wolf2.aiv --rotate 90\n  worldkiln castle transform wolf1.aiv wolf3.aiv --mirror x --shift -7,0\n  worldkiln castle transform my-pack --out-dir mirrored --mirror x"
)]
#[command(group = clap::ArgGroup::new("how").required(true).multiple(true))]
pub struct TransformCommand {
    /// IN and OUT, whose extension picks the edition; with --out-dir, any castles, folders or wildcards. - is stdin or stdout
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write each castle here, keeping its name and subfolders
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Turn anticlockwise about the grid's centre, by a multiple of 90
    #[arg(long, group = "how", value_name = "DEGREES", allow_hyphen_values = true, value_parser = quarter_turns)]
    rotate: Option<usize>,
    /// Swap left and right (x), or top and bottom (y)
    #[arg(long, group = "how", value_name = "AXIS", ignore_case = true)]
    mirror: Option<Axis>,
    /// Move right and down by so many tiles
    #[arg(long, group = "how", value_name = "X,Y", allow_hyphen_values = true, value_parser = shift)]
    shift: Option<Transform>,
    #[command(flatten)]
    convert: super::flags::ConvertFlags,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Axis {
    X,
    Y,
}

fn quarter_turns(text: &str) -> Result<usize, &'static str> {
    let degrees = text.parse::<i32>().ok().filter(|degrees| degrees % 90 == 0);
    degrees.map(|degrees| (degrees / 90).rem_euclid(4) as usize).ok_or("give 90, 180 or 270")
}

fn shift(text: &str) -> Result<Transform, &'static str> {
    let parse = |(x, y): (&str, &str)| Some(Transform::Shift(x.trim().parse().ok()?, y.trim().parse().ok()?));
    text.trim().split_once([',', ';', ' ']).and_then(parse).ok_or("give two whole numbers, like 3,-2")
}

impl TransformCommand {
    pub fn run(self, app: &App) -> Outcome {
        match (&self.out_dir, self.paths.as_slice()) {
            (Some(out_dir), _) => Ok(self.transform_all(app, out_dir)),
            (None, [input, output]) => {
                let (path, file) = super::open(input)?;
                announce(app, &path, &self.transform(app, &path, &file, output)?);
                Ok(Verdict::Done)
            }
            _ => Err(Failure::usage("transform needs IN and OUT", "for several castles, add --out-dir DIR")),
        }
    }

    fn transform_all(&self, app: &App, out_dir: &Path) -> Verdict {
        let mut warnings = Findings::warnings(&app.terminal);
        let tally = super::find(app, &self.paths, Some(out_dir)).write(
            "transforming",
            |input| Some(vec![super::place_in(out_dir, input)]),
            |Task { input, outputs, .. }, _| {
                Ok((self.transform(app, &input.path, &super::read(&input)?, &outputs[0])?, input))
            },
            |(written, input)| report(app, &input.path, &written, &mut warnings),
        );
        warnings.finish();
        let castles = count(tally.handled, "castle");
        app.terminal.aside(format_args!("wrote {castles} to {}{}", shown(out_dir), tally.failures()));
        Verdict::done_if(tally.failed == 0)
    }

    fn transform(&self, app: &App, path: &Path, file: &CastleFile, output: &Path) -> Outcome<Written> {
        let edition = super::edition_for(output, file)?;
        let mut transforms = vec![Transform::QuarterTurn; self.rotate.unwrap_or(0)];
        transforms.extend(self.mirror.map(|axis| match axis {
            Axis::X => Transform::MirrorX,
            Axis::Y => Transform::MirrorY,
        }));
        transforms.extend(self.shift);

        let saved = file.transform(&transforms, edition, &self.convert.options(app)).about(path)?;
        app.output.write(output, &saved.bytes)?;
        Ok(Written::new(output.to_owned(), edition.format(), saved.findings))
    }
}
