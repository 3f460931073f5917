//! `worldkiln castle stats` and `costs`.

use std::path::{Path, PathBuf};

use serde::Serialize;
use worldkiln::report::Table;
use worldkiln::stronghold::Cost;

use super::flags::CostsFlag;
use crate::App;
use crate::commands::render::PictureFile;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::{AboutFile, TableFlags};
use worldkiln::fs::name_of;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  worldkiln castle stats wolf1.aiv --chart wolf1-costs.png\n  worldkiln castle stats wolf1.aiv --steps --csv"
)]
pub struct Stats {
    /// The castle; - is stdin
    file: PathBuf,
    /// List the steps with running totals, instead of the items
    #[arg(long)]
    steps: bool,
    /// Also draw the running totals, as .png or .svg
    #[arg(long, value_name = "OUT")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    costs: CostsFlag,
    #[command(flatten)]
    table: TableFlags,
}

#[derive(Serialize)]
struct Counted {
    total: Cost,
    items: Table,
    steps: Table,
}

impl Stats {
    pub fn run(self, app: &App) -> Outcome {
        let (path, file) = super::open(&self.file)?;
        let (castle, costs) = (file.castle().about(&path)?, self.costs.read()?);
        if let Some(chart) = &self.chart {
            PictureFile::new(app, chart)?.write(&castle.cost_chart(&costs, &name_of(&path)))?;
        }
        let counted =
            Counted { total: castle.cost(&costs), items: castle.item_table(&costs), steps: castle.step_table(&costs) };
        if app.terminal.wants_json() {
            app.terminal.json(&AboutFile::new(&path, counted));
            return Ok(Verdict::Done);
        }
        app.terminal.table(&path, "items", if self.steps { &counted.steps } else { &counted.items }, &self.table);
        if !self.table.is_csv() {
            app.terminal.line(format_args!("\ntotal: {}", counted.total));
            app.terminal.status(
                "an estimate: built-in values come from one source, and `castle costs` marks those that are guesses",
            );
        }
        Ok(Verdict::Done)
    }
}

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  worldkiln castle costs --csv > my-mod.csv")]
pub struct CostList {
    #[command(flatten)]
    costs: CostsFlag,
    #[command(flatten)]
    table: TableFlags,
}

impl CostList {
    pub fn run(self, app: &App) -> Outcome {
        let table = self.costs.read()?.table();
        match app.terminal.wants_json() {
            true => app.terminal.json(&std::collections::BTreeMap::from([("items", table)])),
            false => app.terminal.table(Path::new(""), "items", &table, &self.table),
        }
        Ok(Verdict::Done)
    }
}
