//! The flags that castles add to the common commands.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use worldkiln::Options;
use worldkiln::fs::read;
use worldkiln::stronghold::{self, Costs, Edition, Loss};

use crate::App;
use crate::failure::{About, Outcome};

#[derive(Debug, Args)]
#[group(skip)]
pub struct CostsFlag {
    /// A balance mod's costs, workers and housing, as CSV or JSON; `castle costs --csv` prints a table to start from
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
}

impl CostsFlag {
    pub fn read(&self) -> Outcome<Costs> {
        self.costs.as_deref().map_or(Ok(Costs::default()), |path| Costs::read(&read(path)?).about(path))
    }
}

#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Castles")]
pub struct ConvertFlags {
    /// Give each item of a crowded step a step of its own, so that none is dropped
    #[arg(long)]
    split_steps: bool,
    /// Keep the steps of an .aiv that hold only reserved ground, as dummy steps of the .aivjson
    #[arg(long)]
    keep_delays: bool,
}

impl ConvertFlags {
    /// The options for writing castles, with `--allow-loss`.
    pub fn options(&self, app: &App) -> stronghold::Options {
        let mut options = stronghold::Options::default();
        (options.loss, options.split_steps, options.keep_delays) =
            (Loss::allowed_if(app.allow_loss), self.split_steps, self.keep_delays);
        options
    }
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Target {
    Classic,
    Definitive,
}

#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Castles")]
pub struct CheckFlags {
    /// The edition to check for [default: the file's own]
    #[arg(long, value_name = "EDITION", ignore_case = true)]
    target: Option<Target>,
    #[command(flatten)]
    costs: CostsFlag,
}

impl CheckFlags {
    pub fn apply(&self, options: &mut Options) -> Outcome<()> {
        options.castle.target = self.target.map(|target| match target {
            Target::Classic => Edition::Classic,
            Target::Definitive => Edition::Definitive,
        });
        options.castle.costs = self.costs.read()?;
        Ok(())
    }
}

#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Castles")]
pub struct RenderFlags {
    /// Draw the castle as built up to and including step N
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Mark and list what `check` finds
    #[arg(long)]
    findings: bool,
    /// Animate the build order, as an APNG
    #[arg(long, conflicts_with = "findings")]
    pub animate: bool,
    #[command(flatten)]
    check: CheckFlags,
}

impl RenderFlags {
    pub fn apply(&self, options: &mut Options) -> Outcome<()> {
        (options.castle.step, options.castle.mark_findings) = (self.step, self.findings);
        self.check.apply(options)
    }
}
