//! `worldkiln convert`.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde_json::json;
use worldkiln::report::count;
use worldkiln::{Finding, Format, Options};

use super::{ReadFlags, castle, stbsp};
use crate::App;
use crate::batch::Batch;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::files::{Input, Opened, find_one, is_dash, name_of};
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

/// A file that was made from another.
pub struct Written {
    pub output: PathBuf,
    pub format: Format,
    pub findings: Vec<Finding>,
}

impl Written {
    /// Its JSON line, or else its warnings.
    fn report(&self, app: &App, input: &Path) {
        if app.terminal.wants_json() && !is_dash(&self.output) {
            let body =
                json!({ "output": self.output.to_string_lossy(), "format": self.format, "findings": self.findings });
            app.terminal.json(&AboutFile::new(input, body));
        } else {
            app.terminal.warn(input, &self.findings);
        }
    }

    /// Reports it as the one result of a command.
    pub fn announce(&self, app: &App, input: &Path) {
        self.report(app, input);
        if !app.terminal.wants_json() && !is_dash(&self.output) {
            app.terminal.status(format_args!("wrote {}", shown(&self.output)));
        }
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
                let input = find_one(input)?;
                convert(app, &input, output, format, &options)?.announce(app, &input);
                Ok(Verdict::Done)
            }
            _ => Err(Failure::usage("convert needs IN and OUT", "for several files, add --to FORMAT --out-dir DIR")),
        }
    }

    fn convert_all(&self, app: &App, out_dir: &Path, format: Format, options: &Options) -> Verdict {
        // Hashes stand in for the names, which keeps a batch of any size small in memory.
        let (mut taken, hasher) = (HashSet::new(), RandomState::new());
        let mut passed_over = 0;
        let tally = Batch { app, paths: &self.paths, label: "converting", out_dir: Some(out_dir) }.run(
            |input| {
                if is_twin_of_a_source(&input, format) {
                    passed_over += 1;
                    return None;
                }
                let output = out_dir.join(input.subfolders()).join(output_name(&input.path, format));
                Some(match taken.insert(hasher.hash_one(output.to_string_lossy().to_lowercase())) {
                    true => Ok((input.path, output)),
                    false => Err(Failure::refused(
                        &input.path,
                        format!("another input of the same stem already goes to {}", shown(&output)),
                        "convert the two into different folders",
                    )),
                })
            },
            |(input, output), _| convert(app, &input, &output, format, options).map(|written| (input, written)),
            |(input, written)| written.report(app, &input),
        );
        let twins = match passed_over {
            0 => String::new(),
            number => format!("; passed over {} already in that format beside a source", count(number, "file")),
        };
        let (files, failures) = (count(tally.handled, "file"), tally.failures());
        app.terminal.status(format_args!("converted {files} to {format} in {}{failures}{twins}", shown(out_dir)));
        Verdict::done_if(tally.failed == 0)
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

fn output_name(input: &Path, format: Format) -> PathBuf {
    let double = name_of(input).to_ascii_lowercase().ends_with(".aiv.json");
    let name = Path::new(if is_dash(input) { "stdin".as_ref() } else { input.file_name().unwrap_or_default() });
    if double { name.with_extension("") } else { name.to_owned() }.with_extension(format.extension())
}

/// In a folder that holds both `x.aiv` and `x.aivjson`, the one that is not yet in the format is the one meant.
fn is_twin_of_a_source(input: &Input, format: Format) -> bool {
    let other = match format {
        Format::Aiv => Format::AivJson,
        Format::AivJson => Format::Aiv,
        _ => return false,
    };
    input.is_from_folder()
        && Format::split_name(&name_of(&input.path)).is_some_and(|(_, named)| named == format)
        && input.path.with_file_name(output_name(&input.path, other)).is_file()
}

fn convert(app: &App, input: &Path, output: &Path, format: Format, options: &Options) -> Outcome<Written> {
    let document = Opened::file(input)?.parse(options)?;
    let stem = if is_dash(output) { "stdout".into() } else { output.file_stem().unwrap_or_default().to_string_lossy() };
    let converted = document.convert(format, &stem, options).about(input)?;
    if let Some((name, _)) = converted.companions.first().filter(|_| is_dash(output)) {
        return Err(Failure::usage(
            format!("{format} is more than one file, with {name}, and stdout takes one"),
            "name a file",
        ));
    }
    let companions = converted.companions.into_iter();
    let mut files = vec![(output.to_owned(), converted.bytes)];
    files.extend(companions.map(|(name, bytes)| (output.with_file_name(name), bytes)));
    app.output.write_together(&files)?;
    Ok(Written { output: output.to_owned(), format, findings: converted.findings })
}
