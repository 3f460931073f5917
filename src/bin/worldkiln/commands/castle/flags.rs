//! The flags that castles add to the common commands.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use worldkiln::Options;
use worldkiln::stronghold::{Costs, Edition};

use crate::failure::{About, Outcome};
use crate::files;

#[derive(Debug, Args)]
#[group(skip)]
pub struct CostsFlag {
    /// A balance mod's costs, workers and housing, as CSV or JSON; `castle costs --csv` prints a table to start from
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
}

impl CostsFlag {
    pub fn read(&self) -> Outcome<Costs> {
        self.costs.as_deref().map_or(Ok(Costs::default()), |path| Costs::read(&files::read(path)?).about(path))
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
