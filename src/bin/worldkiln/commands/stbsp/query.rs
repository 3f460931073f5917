//! `worldkiln stbsp query`.

use std::path::PathBuf;

use super::flags::ReadFlags;
use crate::App;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::{AboutFile, TableFlags};

#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  worldkiln stbsp query mp_box.stbsp --at -1200,640")]
pub struct Query {
    /// The .stbsp or its JSON document; - is stdin
    file: PathBuf,
    /// The position in world units; a third number, the height, is ignored
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = position)]
    at: [f64; 2],
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    read: ReadFlags,
}

fn position(text: &str) -> Result<[f64; 2], &'static str> {
    let has_spaces = text.trim().contains(' ') && !text.contains(", ");
    let parts: Vec<&str> = if has_spaces { text.split_whitespace().collect() } else { text.split(',').collect() };
    let numbers = parts.iter().map(|part| part.trim().parse().ok().filter(|number: &f64| number.is_finite()));
    match numbers.collect::<Option<Vec<f64>>>().as_deref() {
        Some(&[x, y] | &[x, y, _]) => Ok([x, y]),
        _ => Err("give two numbers with a comma between them, such as -1200,640.5"),
    }
}

impl Query {
    pub fn run(self, app: &App) -> Outcome {
        let (path, file) = super::open(&self.file, &self.read)?;
        let histogram = file.histogram_at(self.at).about(&path)?;
        if app.terminal.wants_json() {
            app.terminal.json(&AboutFile::new(&path, histogram));
            return Ok(Verdict::Done);
        }
        app.terminal.warn(&path, &histogram.findings);
        match self.table.is_csv() {
            true => app.terminal.bytes(histogram.to_table().to_csv().as_bytes()),
            false => app.terminal.line(histogram),
        }
        Ok(Verdict::Done)
    }
}
