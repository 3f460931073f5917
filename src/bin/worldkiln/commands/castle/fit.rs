//! `worldkiln castle fit`.

use std::path::{Path, PathBuf};

use worldkiln::fs::jobs::gather_castles;
use worldkiln::fs::{Input, Opened, Search, is_dash};
use worldkiln::report::{count, grouped};
use worldkiln::stronghold::map::{CastleSet, FitReport, MapFile, RULE_NOTICE, Terrain};
use worldkiln::{Format, Options};

use crate::App;
use crate::batch::Batch;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::picture_file::PictureFile;
use crate::terminal::{TableFlags, shown};

#[derive(Debug, clap::Args)]
#[command(after_help = "The placement rule is reconstructed; no score has been compared with the running game.

Examples:
  worldkiln castle fit wolf1.aiv --map river.map --player 2 --picture fit.png
  worldkiln castle fit my-pack --map maps --csv > fits.csv")]
pub struct Fit {
    /// Castles of either edition, folders or wildcards
    #[arg(required = true, value_name = "CASTLE")]
    castles: Vec<PathBuf>,
    /// A map, a folder of maps or a wildcard; can be repeated
    #[arg(long, required = true, value_name = "MAP")]
    map: Vec<PathBuf>,
    /// Only this player's keep [default: every keep]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    player: Option<u8>,
    /// Also draw the best castle at each keep of one map, with its blocked tiles, as .png or .svg
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    table: TableFlags,
}

/// The figures of the closing line.
#[derive(Default)]
struct Totals {
    maps: usize,
    tries: usize,
    whole: usize,
}

impl Fit {
    pub fn run(self, app: &App) -> Outcome {
        let picture = self.picture.as_deref().map(|path| PictureFile::new(app, path)).transpose()?;
        let castles = super::find(app, &self.castles, None);
        let maps = Batch::search(app, Search::default().only(&[Format::Map]), &self.map, None);
        if picture.is_some() && maps.inputs.len() > 1 {
            return Err(Failure::usage("a picture shows one map", "name one map, or leave out --picture"));
        }
        let (set, errors) = app.terminal.job("reading", |job| gather_castles(&self.castles, &castles.inputs, job))?;
        let mut is_complete = castles.is_complete() && errors.is_empty();
        errors.into_iter().for_each(|error| app.terminal.failure(&error.into()));
        if set.is_empty() {
            return Ok(Verdict::Failed);
        }
        let mut totals = Totals::default();
        let tally = maps.read("fitting", read_terrain, |(path, terrain)| {
            if let Err(failure) = self.try_on(app, &set, &path, &terrain, picture.as_ref(), &mut totals) {
                app.terminal.failure(&failure);
                is_complete = false;
            }
        });
        if totals.maps > 0 {
            let (castles, maps) = (count(set.len(), "castle"), count(totals.maps, "map"));
            let (whole, tries) = (grouped(totals.whole), count(totals.tries, "try"));
            app.terminal.aside(format_args!("{castles} on {maps}: whole in {whole} of {tries}\n{RULE_NOTICE}"));
        }
        Ok(Verdict::done_if(is_complete && tally.failed == 0))
    }

    fn try_on(
        &self,
        app: &App,
        set: &CastleSet,
        path: &Path,
        terrain: &Terrain,
        picture: Option<&PictureFile<'_>>,
        totals: &mut Totals,
    ) -> Outcome<()> {
        let report = set.fit(&path.to_string_lossy(), terrain, self.player).about(path)?;
        app.terminal.warn(path, report.findings());
        if !picture.is_some_and(|file| is_dash(file.path)) {
            self.print(app, &report, totals.maps == 0);
        }
        totals.maps += 1;
        totals.tries += report.fits().count();
        totals.whole += report.fits().filter(|fit| fit.is_full()).count();
        if let Some(file) = picture {
            file.write(&report.picture().about(path)?)?;
            app.terminal.aside(format_args!("wrote {}", shown(file.path)));
        }
        Ok(())
    }

    fn print(&self, app: &App, report: &FitReport<'_>, is_first: bool) {
        if app.terminal.wants_json() {
            app.terminal.json_lines(report.rows());
        } else if self.table.is_csv() {
            let csv = report.table().to_csv();
            let rows = csv.split_once('\n').map_or("", |(_header, rows)| rows);
            app.terminal.bytes(if is_first { &csv } else { rows }.as_bytes());
        } else {
            app.terminal.line(format_args!("{}{report}", if is_first { "" } else { "\n" }));
        }
    }
}

fn read_terrain(Input { path, .. }: Input, _: worldkiln::Progress<'_>) -> Outcome<(PathBuf, Terrain)> {
    let terrain = Opened::file(&path)?.parse_as::<MapFile>(&Options::default())?.terrain().about(&path)?;
    Ok((path, terrain))
}
