//! `worldkiln castle repair`.

use std::path::{Path, PathBuf};

use serde_json::json;
use worldkiln::fs::{Input, Task, is_dash};
use worldkiln::report::count;
use worldkiln::stronghold::{CastleFile, Edition, Loss, Options, Repaired};

use crate::App;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::findings::Findings;
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Args)]
#[command(override_usage = "worldkiln castle repair IN OUT\n       worldkiln castle repair PATH... --out-dir DIR")]
#[command(
    after_help = "Examples:\n  worldkiln castle repair wolf1.aiv --dry-run\n  worldkiln castle repair wolf1.aiv mended.aiv\n  worldkiln castle repair my-pack --out-dir mended"
)]
pub struct Repair {
    /// IN and OUT, whose extension picks the edition; with --out-dir, any castles, folders or wildcards. - is stdin or stdout
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write each castle here, keeping its name and subfolders
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// List the changes, and write nothing
    #[arg(long)]
    dry_run: bool,
}

/// What became of one castle.
struct Mended {
    input: PathBuf,
    output: Option<PathBuf>,
    edition: Edition,
    repaired: Repaired,
}

impl Mended {
    fn print_json(&self, app: &App) {
        let Repaired { changes, remaining, .. } = &self.repaired;
        let (output, format) = (self.output.as_deref().map(Path::to_string_lossy), self.edition.format());
        let body = json!({ "output": output, "format": format, "changes": changes, "findings": remaining });
        app.terminal.json(&AboutFile::new(&self.input, body));
    }
}

impl Repair {
    pub fn run(self, app: &App) -> Outcome {
        match (&self.out_dir, self.paths.as_slice()) {
            (None, [input, output]) if !output.is_dir() => {
                if self.dry_run && output.is_file() {
                    app.terminal.caution(format_args!("{} is taken for OUT, and is not read", shown(output)));
                }
                self.repair_one(app, input, Some(output))
            }
            (None, [input]) if self.dry_run && !super::is_batch(&self.paths) => self.repair_one(app, input, None),
            (None, _) if !self.dry_run => {
                Err(Failure::usage("repair needs IN and OUT", "for several castles, add --out-dir DIR or --dry-run"))
            }
            _ => Ok(self.repair_all(app)),
        }
    }

    fn mend(&self, app: &App, input: PathBuf, file: &CastleFile, output: Option<&Path>) -> Outcome<Mended> {
        let edition = output.map_or(Ok(file.edition()), |output| super::edition_for(output, file))?;
        let mut options = Options::default();
        options.loss = Loss::allowed_if(app.allow_loss);
        let repaired = file.repair(edition, &options).about(&input)?;
        let output = output.filter(|_| !self.dry_run).map(Path::to_owned);
        output.iter().try_for_each(|output| app.output.write(output, &repaired.bytes))?;
        Ok(Mended { input, output, edition, repaired })
    }

    fn repair_one(&self, app: &App, input: &Path, output: Option<&Path>) -> Outcome {
        let (path, file) = super::open(input)?;
        let mended = self.mend(app, path, &file, output)?;
        let (Repaired { changes, remaining, .. }, output) = (&mended.repaired, mended.output.as_deref());
        if output.is_some_and(is_dash) {
            changes.iter().for_each(|change| app.terminal.aside(change));
            app.terminal.warn(&mended.input, remaining);
        } else if app.terminal.wants_json() {
            mended.print_json(app);
        } else {
            changes.iter().for_each(|change| app.terminal.line(change));
            if !remaining.is_empty() {
                app.terminal.line("could not mend:");
            }
            remaining.iter().for_each(|finding| app.terminal.finding(&mended.input, finding));
            let written = output.map_or("nothing written".to_owned(), |output| format!("wrote {}", shown(output)));
            let (changes, left) = (count(changes.len(), "change"), count(remaining.len(), "finding"));
            app.terminal.status(format_args!("{changes}, {left} left; {written}"));
        }
        Ok(Verdict::Done)
    }

    fn repair_all(&self, app: &App) -> Verdict {
        let (mut left, mut changed, mut unmended) = (Findings::warnings(&app.terminal), 0, 0);
        let report = |mended: Mended| {
            let Repaired { changes, remaining, .. } = &mended.repaired;
            changed += usize::from(!changes.is_empty());
            unmended += remaining.len();
            if app.terminal.wants_json() {
                return mended.print_json(app);
            }
            changes.iter().for_each(|change| app.terminal.line(format_args!("{}: {change}", shown(&mended.input))));
            left.add(&mended.input, remaining);
        };
        let mend =
            |input: Input, output: Option<&Path>| self.mend(app, input.path.clone(), &super::read(&input)?, output);
        let batch = super::find(app, &self.paths, self.out_dir.as_deref());
        let out_dir = self.out_dir.as_deref().filter(|_| !self.dry_run);
        let tally = match out_dir {
            Some(out_dir) => batch.write(
                "repairing",
                |input| Some(vec![super::place_in(out_dir, input)]),
                |Task { input, outputs, .. }, _| mend(input, Some(&outputs[0])),
                report,
            ),
            None => batch.read("repairing", |input, _| mend(input, None), report),
        };
        left.finish();
        let written = out_dir.map_or("nothing written".to_owned(), |out_dir| format!("wrote to {}", shown(out_dir)));
        let (castles, left) = (count(tally.handled, "castle"), count(unmended, "finding"));
        app.terminal.aside(format_args!("{castles}: {changed} changed, {left} left; {written}{}", tally.failures()));
        Verdict::done_if(tally.failed == 0)
    }
}
