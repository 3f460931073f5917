//! `worldkiln convert`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde_json::json;
use worldkiln::fs::jobs::{Written, convert, plan_conversions};
use worldkiln::fs::{Task, find_one, is_dash, name_of};
use worldkiln::report::count;
use worldkiln::{Format, Options};

use super::{ReadFlags, castle, stbsp};
use crate::App;
use crate::batch::Batch;
use crate::failure::{Failure, Outcome, Verdict};
use crate::findings::Findings;
use crate::terminal::{AboutFile, shown};

#[derive(Debug, clap::Args)]
#[command(override_usage = "worldkiln convert IN OUT\n       worldkiln convert PATH... --to FORMAT --out-dir DIR")]
#[command(
    after_help = "Examples:\n  worldkiln convert wolf1.aiv wolf1.aivjson\n  worldkiln convert aiv --to aivjson --out-dir definitive"
)]
pub struct Convert {
    /// IN and OUT, whose extension picks the format; with --out-dir, any files, folders or wildcards. - is stdin or stdout
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The format to write
    #[arg(long, value_name = "FORMAT", value_parser = format_parser(), ignore_case = true)]
    to: Option<Format>,
    /// Write each input here, under its stem with the new extension, keeping subfolders
    #[arg(long, value_name = "DIR", requires = "to")]
    out_dir: Option<PathBuf>,
    #[command(flatten)]
    castle: castle::flags::ConvertFlags,
    #[command(flatten)]
    stbsp: stbsp::flags::ConvertFlags,
    #[command(flatten)]
    read: ReadFlags,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let names = Format::ALL.iter().map(|format| PossibleValue::new(format.name()).alias(format.extension()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Format>())
}

/// Reports a file of a batch: its JSON line, or else its warnings.
pub fn report(app: &App, input: &Path, written: &Written, warnings: &mut Findings<'_>) {
    if app.terminal.wants_json() && !is_dash(&written.output) {
        let Written { output, format, findings, companions, .. } = written;
        let mut body = json!({ "output": output.to_string_lossy(), "format": format, "findings": findings });
        if !companions.is_empty() {
            body["companions"] = companions.iter().map(|path| path.to_string_lossy()).collect();
        }
        app.terminal.json(&AboutFile::new(input, body));
    } else {
        warnings.add(input, &written.findings);
    }
}

/// Reports a file as the one result of a command.
pub fn announce(app: &App, input: &Path, written: &Written) {
    let mut warnings = Findings::warnings(&app.terminal);
    report(app, input, written, &mut warnings);
    warnings.finish();
    if !app.terminal.wants_json() && !is_dash(&written.output) {
        let files: Vec<_> = [&written.output].into_iter().chain(&written.companions).map(|path| shown(path)).collect();
        app.terminal.status(format_args!("wrote {}", files.join(" and ")));
    }
}

impl Convert {
    pub fn run(self, app: &App) -> Outcome {
        let mut options = self.read.options()?;
        options.castle = self.castle.options(app);
        self.stbsp.apply(&mut options)?;
        match (self.out_dir.as_deref().zip(self.to), self.paths.as_slice()) {
            (Some((out_dir, format)), _) => Ok(self.convert_all(app, out_dir, format, &options)),
            (None, [input, output]) => {
                let format = self.to.map_or_else(|| format_of(output), Ok)?;
                if let Some(name) = format.companions("stdout").first().filter(|_| is_dash(output)) {
                    let message = format!("{format} is more than one file, with {name}, and stdout takes one");
                    return Err(Failure::usage(message, "name a file"));
                }
                let input = find_one(input)?;
                announce(app, &input, &convert(&input, output, format, &options, &app.output)?);
                Ok(Verdict::Done)
            }
            _ => Err(Failure::usage("convert needs IN and OUT", "for several files, add --to FORMAT --out-dir DIR")),
        }
    }

    fn convert_all(&self, app: &App, out_dir: &Path, format: Format, options: &Options) -> Verdict {
        let (mut twins, mut unfit) = (0, 0);
        let mut warnings = Findings::warnings(&app.terminal);
        let tally = Batch::find(app, &self.paths, Some(out_dir)).run(
            "converting",
            |inputs| {
                let plan = plan_conversions(inputs, out_dir, format);
                (twins, unfit) = (plan.twins, plan.unfit);
                plan.tasks
            },
            |Task { input, outputs, .. }, _| {
                Ok((convert(&input.path, &outputs[0], format, options, &app.output)?, input))
            },
            |(written, input)| {
                report(app, &input.path, &written, &mut warnings);
                for companion in written.companions.iter().filter(|_| !app.terminal.wants_json()) {
                    app.terminal.aside(format_args!("wrote {} and {}", shown(&written.output), shown(companion)));
                }
            },
        );
        warnings.finish();
        let mut summary = format!("converted {} to {format} in {}", count(tally.handled, "file"), shown(out_dir));
        summary += &tally.failures();
        for (number, why) in
            [(twins, "already in that format beside a source"), (unfit, "that cannot become that format")]
        {
            if number > 0 {
                summary += &format!("; passed over {} {why}", count(number, "file"));
            }
        }
        app.terminal.aside(summary);
        // A folder of which nothing can be converted was surely not meant.
        Verdict::done_if(tally.failed == 0 && (tally.handled > 0 || unfit == 0))
    }
}

/// The format that an output's extension asks for.
fn format_of(output: &Path) -> Outcome<Format> {
    Format::split_name(&name_of(output)).map(|(_, format)| format).ok_or_else(|| {
        let extensions: Vec<&str> = Format::ALL.iter().map(|format| format.extension()).collect();
        Failure::usage(
            format!("the name {} does not say which format to write", shown(output)),
            format!("end it in .{}, or add --to FORMAT; `worldkiln render` makes pictures", extensions.join(", .")),
        )
    })
}
