//! Everything that is printed: results on stdout; warnings, errors and progress on stderr.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};
use serde::Serialize;
use worldkiln::fs::PassedOver;
use worldkiln::report::{Table, grouped, printable};
use worldkiln::{Context, Finding, Remedy, Severity};

use crate::failure::Failure;

pub struct Terminal {
    json: bool,
    quiet: bool,
    verbose: bool,
    stdout_coloured: bool,
    /// The first error on stdout. Nothing more is written there after it.
    stdout_error: OnceLock<io::Error>,
    bar: Mutex<Option<WeakProgressBar>>,
}

/// Where findings go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    /// stdout.
    Results,
    /// stderr, where `--quiet` lets only errors and losses through.
    Warnings,
}

/// A path as it is shown to people.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

/// A remedy as it is typed: `--allow-loss`, or `` `worldkiln castle repair` ``.
pub fn spell_remedy(remedy: Remedy) -> String {
    let words = remedy.arguments();
    if remedy.job.is_some() { format!("`worldkiln {words}`") } else { words }
}

/// A JSON line about one file: its `path`, then the fields of `body`.
#[derive(Serialize)]
pub struct AboutFile<T> {
    path: String,
    #[serde(flatten)]
    body: T,
}

impl<T> AboutFile<T> {
    pub fn new(path: &Path, body: T) -> Self {
        Self { path: path.to_string_lossy().into_owned(), body }
    }
}

/// How a command prints a list.
#[derive(Debug, clap::Args)]
pub struct TableFlags {
    /// Print CSV instead of a table
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl TableFlags {
    pub fn is_csv(&self) -> bool {
        self.csv
    }
}

impl Terminal {
    pub fn new(json: bool, quiet: bool, verbose: bool) -> Self {
        let stdout_coloured = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        Self { json, quiet, verbose, stdout_coloured, stdout_error: OnceLock::new(), bar: Mutex::new(None) }
    }

    pub fn wants_json(&self) -> bool {
        self.json
    }

    pub fn is_verbose(&self) -> bool {
        self.verbose
    }

    /// Whether nobody reads the results any more.
    pub fn is_closed(&self) -> bool {
        self.stdout_error.get().is_some()
    }

    /// A result in words. Text from files must have been through `printable`.
    pub fn line(&self, text: impl Display) {
        match self.stdout_coloured {
            true => self.write(|| writeln!(anstream::stdout(), "{text}")),
            false => self.buffered(|out| writeln!(out, "{text}")),
        }
    }

    /// A result as one line of JSON.
    pub fn json(&self, value: &impl Serialize) {
        self.json_lines([value]);
    }

    /// Results as a line of JSON each.
    pub fn json_lines(&self, values: impl IntoIterator<Item = impl Serialize>) {
        self.buffered(|out| {
            values.into_iter().try_for_each(|value| {
                serde_json::to_writer(&mut *out, &value)?;
                writeln!(out)
            })
        });
    }

    /// A result that is a file's content.
    pub fn bytes(&self, bytes: &[u8]) {
        self.buffered(|out| out.write_all(bytes));
    }

    /// A list about one file: aligned text, CSV, or `{"path", KEY: [rows]}`.
    pub fn table(&self, path: &Path, key: &str, table: &Table, flags: &TableFlags) {
        if self.json {
            self.json(&AboutFile::new(path, std::collections::BTreeMap::from([(key, table)])));
        } else if flags.csv {
            self.bytes(table.to_csv().as_bytes());
        } else {
            self.line(table);
        }
    }

    /// What was done, in words: on stdout, or on stderr under `--json`, and not at all under `--quiet`.
    pub fn status(&self, text: impl Display) {
        match (self.quiet, self.json) {
            (true, _) => {}
            (_, true) => self.stderr(text),
            _ => self.line(text),
        }
    }

    /// The summary of a batch, or any other remark: on stderr, and not at all under `--quiet`.
    pub fn aside(&self, text: impl Display) {
        if !self.quiet {
            self.stderr(text);
        }
    }

    /// A finding that is the result, as those of `check` are.
    pub fn finding(&self, path: &Path, finding: &Finding) {
        self.describe(Stream::Results, path, finding);
    }

    /// Findings that come up on the way to another result.
    pub fn warn(&self, path: &Path, findings: &[Finding]) {
        for finding in findings.iter().filter(|finding| self.shows(Stream::Warnings, finding)) {
            self.describe(Stream::Warnings, path, finding);
        }
    }

    pub fn shows(&self, stream: Stream, finding: &Finding) -> bool {
        stream == Stream::Results || !self.quiet || finding.severity == Severity::Error || finding.is_loss()
    }

    pub fn describe(&self, stream: Stream, path: &Path, finding: &Finding) {
        let Finding { severity, code, message, fix, .. } = finding;
        let fix = fix.as_deref().map(|fix| format!("\n  {}", printable(fix))).unwrap_or_default();
        self.headed(stream, *severity, code, format_args!("{}: {}{fix}", shown(path), printable(message)));
    }

    /// `severity[code]: text`.
    pub fn headed(&self, stream: Stream, severity: Severity, code: &str, text: impl Display) {
        let style = if self.stdout_coloured || stream == Stream::Warnings { style_of(severity) } else { Style::new() };
        let line = format_args!("{style}{severity}[{code}]{style:#}: {text}");
        if stream == Stream::Results { self.line(line) } else { self.stderr(line) }
    }

    /// A warning about the command itself, which `--quiet` does not hide.
    pub fn caution(&self, text: impl Display) {
        let style = style_of(Severity::Warning);
        self.stderr(format_args!("{style}warning{style:#}: {text}"));
    }

    /// Says what a search left out, in a line for each reason.
    pub fn passed_over(&self, mut passed: Vec<PassedOver>) {
        passed.sort_by_key(|passed| passed.reason);
        for alike in passed.chunk_by(|a, b| a.reason == b.reason) {
            let named: Vec<_> =
                alike.iter().take(if self.verbose { usize::MAX } else { 3 }).map(|it| shown(&it.path)).collect();
            let more = Some(alike.len() - named.len()).filter(|more| *more > 0);
            let more = more.map(|more| format!(" and {} more", grouped(more))).unwrap_or_default();
            self.stderr(format_args!("passed over {}{more}: {}", named.join(", "), alike[0].reason));
        }
    }

    /// A failure in words alone.
    pub fn error(&self, failure: &Failure) {
        let style = style_of(Severity::Error);
        let path = failure.path.as_deref().map(|path| shown(path) + ": ").unwrap_or_default();
        self.stderr(format_args!("{style}error{style:#}: {path}{}", failure.error));
    }

    pub fn failure(&self, failure: &Failure) {
        self.error(failure);
        if self.json {
            #[derive(Serialize)]
            struct Failed<'a> {
                path: Option<Cow<'a, str>>,
                error: &'a worldkiln::Error,
            }
            self.json(&Failed { path: failure.path.as_deref().map(Path::to_string_lossy), error: &failure.error });
        }
    }

    /// A bar with the time left. It shows only on a terminal, and only if no other bar does.
    pub fn progress(&self, label: &str) -> Bar {
        let mut current = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        if self.quiet || !io::stderr().is_terminal() || current.as_ref().and_then(WeakProgressBar::upgrade).is_some() {
            return Bar(None);
        }
        let style = ProgressStyle::with_template("{prefix} [{wide_bar}] {percent:>3}%, {eta} left");
        let bar = ProgressBar::new(0).with_prefix(label.to_owned()).with_finish(ProgressFinish::AndClear);
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
        *current = Some(bar.downgrade());
        Bar(Some(bar))
    }

    /// Runs a job of the library under a progress bar.
    pub fn job<T>(&self, label: &str, run: impl FnOnce(&Context<'_>) -> T) -> T {
        let bar = self.progress(label);
        run(&Context::default().with_progress(&|done, total| bar.set(done, total)))
    }

    /// Whether every result was delivered. A reader that left early, as `head` does, is no failure.
    pub fn finish(&self) -> bool {
        let lost = self.stdout_error.get().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        lost.inspect(|error| self.stderr(format_args!("error: cannot write to stdout: {error}"))).is_none()
    }

    fn buffered(&self, write: impl FnOnce(&mut BufWriter<io::StdoutLock<'_>>) -> io::Result<()>) {
        self.write(|| {
            let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
            write(&mut out).and_then(|()| out.flush())
        });
    }

    fn write(&self, write: impl FnOnce() -> io::Result<()>) {
        if !self.is_closed()
            && let Err(error) = self.beside_bar(write)
        {
            let _ = self.stdout_error.set(error);
        }
    }

    fn stderr(&self, text: impl Display) {
        let _ = self.beside_bar(|| anstream::stderr().write_all(format!("{text}\n").as_bytes()));
    }

    fn beside_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        let bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner).as_ref().and_then(WeakProgressBar::upgrade);
        match bar.filter(|bar| bar.position() > 0) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

/// A progress bar, which goes away when it is dropped.
pub struct Bar(Option<ProgressBar>);

impl Bar {
    /// For `Context::with_progress`: `&|done, total| bar.set(done, total)`.
    pub fn set(&self, done: u64, total: u64) {
        // Quick work is over before a bar would be of any use.
        if let Some(bar) = self.0.as_ref().filter(|bar| bar.elapsed() > Duration::from_millis(200)) {
            bar.set_length(total);
            bar.set_position(done);
        }
    }
}

fn style_of(severity: Severity) -> Style {
    match severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::Cyan,
    }
    .on_default()
    .bold()
}
