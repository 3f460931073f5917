//! `worldkiln castle stats` and `costs`.

use std::path::{Path, PathBuf};

use serde::Serialize;
use worldkiln::fs::{is_dash, name_of};
use worldkiln::report::{Table, count};
use worldkiln::stronghold::{Castle, CastleTable, Cost, Costs};

use super::flags::CostsFlag;
use crate::App;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::picture_file::PictureFile;
use crate::terminal::{AboutFile, TableFlags};

const ESTIMATE: &str =
    "an estimate: built-in values come from one source, and `castle costs` marks those that are guesses";

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  worldkiln castle stats wolf1.aiv --chart wolf1-costs.png\n  worldkiln castle stats wolf1.aiv --steps --csv\n  worldkiln castle stats my-pack --csv > castles.csv"
)]
pub struct Stats {
    /// A castle, or folders and wildcards for a table with a row a castle; - is stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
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

impl Counted {
    fn of(castle: &Castle, costs: &Costs) -> Self {
        Self { total: castle.cost(costs), items: castle.item_table(costs), steps: castle.step_table(costs) }
    }
}

impl Stats {
    pub fn run(self, app: &App) -> Outcome {
        let costs = self.costs.read()?;
        let is_about_one = self.steps || self.chart.is_some();
        match self.paths.len() {
            2.. if is_about_one => Err(Failure::usage("--steps and --chart are for one castle", "name one")),
            _ if is_about_one || !super::is_batch(&self.paths) => self.count_one(app, &costs),
            _ => Ok(self.compare(app, &costs)),
        }
    }

    fn compare(&self, app: &App, costs: &Costs) -> Verdict {
        let (mut table, wants_json) = (CastleTable::default(), app.terminal.wants_json());
        let tally = super::find(app, &self.paths, None).read(
            "counting",
            |input, _| {
                let castle = super::read(&input)?.castle().about(&input.path)?;
                Ok((input.path, castle.figures(costs), wants_json.then(|| Counted::of(&castle, costs))))
            },
            |(path, figures, counted)| match counted {
                Some(counted) => app.terminal.json(&AboutFile::new(&path, counted)),
                None => table.add(&path.to_string_lossy(), figures),
            },
        );
        if !wants_json && tally.handled > 0 {
            app.terminal.table(Path::new(""), "castles", table.table(), &self.table);
        }
        app.terminal.aside(format_args!("counted {}{}; {ESTIMATE}", count(tally.handled, "castle"), tally.failures()));
        Verdict::done_if(tally.failed == 0)
    }

    fn count_one(&self, app: &App, costs: &Costs) -> Outcome {
        let (path, file) = super::open(&self.paths[0])?;
        let castle = file.castle().about(&path)?;
        if let Some(chart) = &self.chart {
            PictureFile::new(app, chart)?.write(&castle.cost_chart(costs, &name_of(&path)))?;
            if is_dash(chart) {
                return Ok(Verdict::Done);
            }
        }
        let counted = Counted::of(&castle, costs);
        if app.terminal.wants_json() {
            app.terminal.json(&AboutFile::new(&path, counted));
            return Ok(Verdict::Done);
        }
        app.terminal.table(&path, "items", if self.steps { &counted.steps } else { &counted.items }, &self.table);
        if !self.table.is_csv() {
            app.terminal.line(format_args!("\ntotal: {}", counted.total));
            app.terminal.status(ESTIMATE);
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
