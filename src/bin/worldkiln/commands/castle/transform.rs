//! `worldkiln castle transform`.

use std::path::PathBuf;

use worldkiln::stronghold::Transform;

use crate::App;
use crate::commands::convert::announce;
use crate::failure::{About, Outcome, Verdict};
use worldkiln::fs::jobs::Written;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  worldkiln castle transform wolf1.aiv wolf2.aiv --rotate 90\n  worldkiln castle transform wolf1.aiv wolf3.aiv --mirror x --shift -7,0"
)]
#[command(group = clap::ArgGroup::new("how").required(true).multiple(true))]
pub struct TransformCommand {
    /// The castle; - is stdin
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The new castle, whose extension picks the edition; - is stdout
    #[arg(value_name = "OUT")]
    output: PathBuf,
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
        let (path, file) = super::open(&self.input)?;
        let edition = super::edition_for(&self.output, &file)?;
        let mut transforms = vec![Transform::QuarterTurn; self.rotate.unwrap_or(0)];
        transforms.extend(self.mirror.map(|axis| match axis {
            Axis::X => Transform::MirrorX,
            Axis::Y => Transform::MirrorY,
        }));
        transforms.extend(self.shift);

        let saved = file.transform(&transforms, edition, &self.convert.options(app)).about(&path)?;
        app.output.write(&self.output, &saved.bytes)?;
        announce(app, &path, &Written::new(self.output, edition.format(), saved.findings));
        Ok(Verdict::Done)
    }
}
