//! The flags that this format adds to the common commands.

use std::str::FromStr;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use worldkiln::Options;
use worldkiln::titanfall::stbsp::{CoverageUnit, EndCell, ExtentForm, GridOrder, Heat, PairOrder};

use crate::failure::{Failure, Outcome};

/// Takes one of the library's names for a choice, and lists them in `--help`.
fn one_of<T>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = worldkiln::Error> + Copy + Send + Sync,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|text| text.parse::<T>())
}

/// For every command that reads a file.
#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Streaming data")]
pub struct ReadFlags {
    /// Which half of an entry comes first, whatever the file shows
    #[arg(long, value_name = "ORDER", value_parser = one_of(PairOrder::ALL, PairOrder::name))]
    pair_order: Option<PairOrder>,
    /// The order of the cells in a column, likewise
    #[arg(long, value_name = "ORDER", value_parser = one_of(GridOrder::ALL, GridOrder::name))]
    cell_order: Option<GridOrder>,
    /// The order of the columns, likewise
    #[arg(long, value_name = "ORDER", value_parser = one_of(GridOrder::ALL, GridOrder::name))]
    column_order: Option<GridOrder>,
    /// Whether a column's end cell belongs to it, likewise
    #[arg(long, value_name = "KIND", value_parser = one_of(EndCell::ALL, EndCell::name))]
    end_cell: Option<EndCell>,
    /// What a coverage of 1 stands for, likewise
    #[arg(long, value_name = "UNIT", value_parser = one_of(CoverageUnit::ALL, CoverageUnit::name))]
    coverage_unit: Option<CoverageUnit>,
    /// What the header's extent holds, likewise
    #[arg(long, value_name = "FORM", value_parser = one_of(ExtentForm::ALL, ExtentForm::name))]
    extent_form: Option<ExtentForm>,
}

impl ReadFlags {
    pub fn apply(&self, options: &mut Options) -> Outcome<()> {
        let overrides = &mut options.stbsp.overrides;
        overrides.pair_order = self.pair_order;
        overrides.cell_order = self.cell_order;
        overrides.column_order = self.column_order;
        overrides.end_cell = self.end_cell;
        overrides.coverage_unit = self.coverage_unit;
        overrides.extent_form = self.extent_form;
        Ok(())
    }
}

/// For `convert`.
#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Streaming data")]
pub struct ConvertFlags {
    /// Give an obj or glb a quad for each cell, not for each column
    #[arg(long)]
    cells: bool,
    #[command(flatten)]
    colours: RenderFlags,
}

impl ConvertFlags {
    pub fn apply(&self, options: &mut Options) -> Outcome<()> {
        options.stbsp.cells = self.cells;
        self.colours.apply(options)
    }
}

/// For `render`.
#[derive(Debug, Args)]
#[group(skip)]
#[command(next_help_heading = "Streaming data")]
pub struct RenderFlags {
    /// What the colours show [default: coverage, or finest-bin with --material]
    #[arg(long, value_name = "WHAT", value_parser = one_of(Heat::ALL, Heat::name))]
    heat: Option<Heat>,
    /// Show the finest bin of this material: its name, a part of it, or #INDEX
    #[arg(long, value_name = "NAME")]
    material: Option<String>,
}

impl RenderFlags {
    pub fn apply(&self, options: &mut Options) -> Outcome<()> {
        options.stbsp.heat = match (self.heat, &self.material) {
            (None | Some(Heat::FinestBin), Some(_)) => Heat::FinestBin,
            (Some(Heat::FinestBin), None) => {
                return Err(Failure::usage(
                    "--heat finest-bin needs --material",
                    "`worldkiln stbsp materials` lists them",
                ));
            }
            (Some(heat), Some(_)) => {
                return Err(Failure::usage(
                    format!("--heat {heat} is not about one material"),
                    "leave out one of the two",
                ));
            }
            (heat, None) => heat.unwrap_or_default(),
        };
        options.stbsp.material.clone_from(&self.material);
        Ok(())
    }
}
