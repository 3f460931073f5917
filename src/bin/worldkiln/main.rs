//! The `worldkiln` command line. It opens files and prints; every rule of a format or a game is the library's.

mod batch;
mod commands;
#[cfg(feature = "viewer")]
mod desktop;
mod failure;
mod findings;
mod picture_file;
#[cfg(feature = "viewer")]
mod serve;
mod signals;
mod strictness;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use worldkiln::fs::Output;

use crate::failure::Verdict;
use crate::terminal::Terminal;

/// Opens, checks, draws, converts and rebuilds the world data of Stronghold Crusader, Firefall and Titanfall 2
#[derive(Debug, Parser)]
#[command(name = "worldkiln", version, max_term_width = 110)]
#[command(after_help = "Example:\n  worldkiln demo samples\n  worldkiln info samples")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Common options", next_display_order = 900)]
struct Common {
    /// Print one JSON object a line
    #[arg(long, global = true)]
    json: bool,
    /// Use N threads; the output is the same for any N [default: all cores]
    #[arg(long, short, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print only results and errors
    #[arg(long, short, global = true)]
    quiet: bool,
    /// List every finding and change of a folder, instead of each kind once
    #[arg(long, short, global = true)]
    verbose: bool,
    /// Allow replacing a file
    #[arg(long, global = true)]
    force: bool,
    /// Allow dropping or replacing what the source's game would have used
    #[arg(long, global = true)]
    allow_loss: bool,
}

/// What every command works with.
struct App {
    terminal: Terminal,
    output: Output,
    allow_loss: bool,
}

/// glibc gives free memory back to the system after each small file of a batch, and faults it in again for the next,
/// which is a fifth of a castle's conversion. Once it has freed a large block, it keeps up to twice as much.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(2 << 20)));
}

fn arguments() -> Vec<std::ffi::OsString> {
    #[cfg(feature = "viewer")]
    return desktop::arguments(|word| {
        word.to_str()
            .is_some_and(|word| word == "help" || <commands::Command as clap::Subcommand>::has_subcommand(word))
    });
    #[cfg(not(feature = "viewer"))]
    std::env::args_os().collect()
}

fn main() -> ExitCode {
    keep_freed_memory();
    let Cli { command, common } = Cli::parse_from(arguments());
    signals::stop_cleanly();
    worldkiln::fs::set_dash_streams(|| Box::new(std::io::stdin()), || Box::new(std::io::stdout()));
    let is_server = command.is_server();
    worldkiln::Remedy::set_spelling(if is_server {
        worldkiln::workbench::spell_remedy
    } else {
        terminal::spell_remedy
    });
    // This thread joins the pool, so that `--jobs 1` starts no other. Should that fail, the default pool serves.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(common.jobs.unwrap_or(0).into());
    let _ = if is_server { pool.build_global() } else { pool.use_current_thread().build_global() };
    let app = App {
        terminal: Terminal::new(common.json, common.quiet, common.verbose),
        output: Output::new(common.force),
        allow_loss: common.allow_loss,
    };
    let verdict = command.run(&app).unwrap_or_else(|failure| {
        app.terminal.failure(&failure);
        // Any other command may be a scheduled task's, which nobody watches.
        #[cfg(feature = "viewer")]
        if is_server {
            desktop::wait_to_be_read();
        }
        failure.verdict
    });
    ExitCode::from(if app.terminal.finish() { verdict } else { Verdict::Failed } as u8)
}
