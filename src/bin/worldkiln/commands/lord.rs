//! `worldkiln lord`.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;
use worldkiln::fs::jobs::{PackFolder, PortedLord};
use worldkiln::report::{Counts, count};
use worldkiln::stronghold::lord::{Choice, Layout, Lord, LordCastle};
use worldkiln::{Context, Finding, Options, Severity};

use super::castle::flags::{CheckFlags, ConvertFlags};
use crate::App;
use crate::batch::run_in_order;
use crate::failure::{Failure, Outcome, Verdict};
use crate::findings::{Findings, has_error};
use crate::strictness::Strictness;
use crate::terminal::{AboutFile, TableFlags, shown};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// List the lords of a pack, with their castles
    #[command(after_help = "Example:\n  worldkiln lord list my-pack")]
    List(List),
    /// Check each personality, each castle, and the two against each other
    #[command(after_help = "Example:\n  worldkiln lord check my-pack --strict")]
    Check(Check),
    /// Write a classic pack's lords for the Definitive Edition, a folder each
    #[command(
        after_help = "No port has been tried in the game.\n\nExample:\n  worldkiln lord port my-pack --out-dir ported"
    )]
    Port(Port),
}

impl Command {
    pub fn run(self, app: &App) -> Outcome {
        match self {
            Self::List(command) => command.run(app),
            Self::Check(command) => command.run(app),
            Self::Port(command) => command.run(app),
        }
    }
}

#[derive(Debug, clap::Args)]
struct PackArgument {
    /// The folder of a pack for UCP3 or UCP2, or of the Definitive Edition's lords; or one file of personalities
    pack: PathBuf,
    /// The personalities to use, where a UCP2 pack has several files of them
    #[arg(long, value_name = "NAME")]
    aic: Option<String>,
    /// The castles to use, where a UCP2 pack has several sets
    #[arg(long, value_name = "NAME")]
    aiv: Option<String>,
    /// The starting troops to use, where a UCP2 pack has several files of them
    #[arg(long, value_name = "NAME")]
    troops: Option<String>,
}

impl PackArgument {
    fn open(&self) -> Outcome<PackFolder> {
        let mut choice = Choice::default();
        (choice.aic, choice.aiv, choice.troops) = (self.aic.clone(), self.aiv.clone(), self.troops.clone());
        Ok(PackFolder::open(&self.pack, &choice)?)
    }

    /// The pack as a game would load it, with nothing left to choose.
    fn open_chosen(&self) -> Outcome<PackFolder> {
        let folder = self.open()?;
        let unchosen =
            |error: worldkiln::Error| Failure { path: Some(self.pack.clone()), error, verdict: Verdict::WrongUsage };
        folder.pack().ensure_chosen().map_err(unchosen)?;
        Ok(folder)
    }

    /// Reports the findings that are about no one lord.
    fn report(&self, app: &App, folder: &PackFolder, findings: &[Finding], listed: &mut Findings<'_>) {
        if !app.terminal.wants_json() {
            add_by_file(listed, folder, findings);
        } else if !findings.is_empty() {
            app.terminal.json(&AboutFile::new(&self.pack, json!({ "findings": findings })));
        }
    }
}

fn add_by_file(listed: &mut Findings<'_>, folder: &PackFolder, findings: &[Finding]) {
    findings.iter().for_each(|finding| listed.add(&folder.file_of(finding), std::slice::from_ref(finding)));
}

fn print_json(app: &App, folder: &PackFolder, lord: &Lord, more: impl Serialize) {
    #[derive(Serialize)]
    struct Line<'a, T> {
        name: &'a str,
        layout: Layout,
        personality: bool,
        castles: &'a [LordCastle],
        #[serde(flatten)]
        more: T,
    }
    let (name, layout, personality, castles) = (lord.name(), lord.layout(), lord.has_personality(), lord.castles());
    app.terminal.json(&AboutFile::new(&folder.path_of(lord.path()), Line { name, layout, personality, castles, more }));
}

#[derive(Debug, clap::Args)]
pub struct List {
    #[command(flatten)]
    pack: PackArgument,
    #[command(flatten)]
    table: TableFlags,
}

impl List {
    fn run(self, app: &App) -> Outcome {
        let (folder, mut warnings) = (self.pack.open()?, Findings::warnings(&app.terminal));
        let (pack, alternatives) = (folder.pack(), folder.pack().alternatives());
        self.pack.report(app, &folder, pack.findings(), &mut warnings);
        if app.terminal.wants_json() {
            pack.lords()
                .iter()
                .for_each(|lord| print_json(app, &folder, lord, json!({ "alternatives": alternatives })));
        } else {
            app.terminal.table(&self.pack.pack, "lords", &pack.table(), &self.table);
            for among in alternatives.iter().filter(|_| !self.table.is_csv()) {
                app.terminal.line(format_args!("--{} chooses among {among}", among.part.key()));
            }
            let faults = pack.lords().iter().flat_map(Lord::faults).filter(|fault| fault.severity == Severity::Error);
            add_by_file(&mut warnings, &folder, &faults.cloned().collect::<Vec<_>>());
        }
        warnings.finish();
        Ok(Verdict::Done)
    }
}

#[derive(Debug, clap::Args)]
pub struct Check {
    #[command(flatten)]
    pack: PackArgument,
    #[command(flatten)]
    strictness: Strictness,
    #[command(flatten)]
    castle: CheckFlags,
}

impl Check {
    fn run(self, app: &App) -> Outcome {
        let (folder, mut options) = (self.pack.open_chosen()?, Options::default());
        self.castle.apply(&mut options)?;
        self.strictness.caution_about_unknown_codes(app);
        let (mut listed, mut counts) = (Findings::results(&app.terminal), Counts::default());
        let mut loose = folder.pack().findings().to_vec();
        self.strictness.silence(&mut loose);
        counts.add(&loose);
        self.pack.report(app, &folder, &loose, &mut listed);

        let lords = folder.pack().lords();
        let check =
            |lord, _: worldkiln::Progress<'_>| Ok((lord, folder.check(lord, &options.castle, &Context::default())?));
        let tally =
            run_in_order(&app.terminal, "checking", lords.iter().collect(), false, check, |(lord, mut findings)| {
                self.strictness.silence(&mut findings);
                counts.add(&findings);
                match app.terminal.wants_json() {
                    true => print_json(app, &folder, lord, json!({ "findings": findings })),
                    false => add_by_file(&mut listed, &folder, &findings),
                }
            });
        listed.finish();
        counts.errors += tally.failed;
        let castles = count(lords.iter().map(|lord| lord.castles().len()).sum::<usize>(), "castle");
        app.terminal.aside(format_args!("checked {} with {castles}: {counts}", count(lords.len(), "lord")));
        Ok(self.strictness.verdict(&counts))
    }
}

#[derive(Debug, clap::Args)]
pub struct Port {
    #[command(flatten)]
    pack: PackArgument,
    /// Write each lord's folder here
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
    #[command(flatten)]
    castle: ConvertFlags,
}

impl Port {
    fn run(self, app: &App) -> Outcome {
        let (folder, options) = (self.pack.open_chosen()?, self.castle.options(app));
        let (lords, mut warnings) = (folder.pack().lords(), Findings::warnings(&app.terminal));
        self.pack.report(app, &folder, folder.pack().findings(), &mut warnings);

        let (mut written, mut failed) = (0, Vec::new());
        let port = |lord, _: worldkiln::Progress<'_>| {
            Ok((lord, folder.port(lord, &self.out_dir, &options, &app.output, &Context::default())?))
        };
        let tally = run_in_order(&app.terminal, "porting", lords.iter().collect(), true, port, |(lord, ported)| {
            let PortedLord { output, files, findings, .. } = &ported;
            written += usize::from(output.is_some());
            failed.extend(has_error(findings).then(|| worldkiln::report::printable(lord.name())));
            if app.terminal.wants_json() {
                let files: Vec<_> = files.iter().map(|path| path.to_string_lossy()).collect();
                let output = output.as_ref().map(|path| path.to_string_lossy());
                return print_json(
                    app,
                    &folder,
                    lord,
                    json!({ "output": output, "files": files, "findings": findings }),
                );
            }
            if let Some(output) = output {
                app.terminal.status(format_args!("wrote {} ({})", shown(output), count(files.len(), "file")));
            }
            add_by_file(&mut warnings, &folder, findings);
        });
        warnings.finish();
        let unported = if failed.is_empty() { String::new() } else { format!("; not ported: {}", failed.join(", ")) };
        app.terminal.aside(format_args!("ported {} to {}{unported}", count(written, "lord"), shown(&self.out_dir)));
        Ok(Verdict::done_if(
            written > 0 && failed.is_empty() && tally.failed == 0 && !has_error(folder.pack().findings()),
        ))
    }
}
