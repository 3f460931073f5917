//! `worldkiln view`: a server on this computer alone, for a page that is compiled in.

mod assets;
mod folders;
mod guard;
mod reply;
mod routes;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use serde_json::json;
use worldkiln::{Error, ErrorKind};

use self::folders::Folders;
use self::guard::Guard;
use crate::App;
use crate::commands::{CastleFlags, ReadFlags};
use crate::failure::{Outcome, Verdict};
use crate::terminal::shown;

/// Tried first, so that the browser remembers the page's settings from run to run.
const USUAL_PORT: u16 = 7456;
/// Requests that are worked on at once. A browser makes six.
const WORKERS: usize = 8;

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  worldkiln view\n  worldkiln view \"C:\\Games\\Stronghold Crusader\\aiv\"")]
pub struct View {
    /// A file or a folder [default: the built-in samples, and the games that are found]
    path: Option<PathBuf>,
    /// Listen on this port of 127.0.0.1; 0 picks one [default: 7456, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address; do not start the browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    castle: CastleFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl View {
    pub fn run(self, app: &App) -> Outcome {
        let mut options = self.read.options()?;
        self.castle.apply(&mut options)?;
        let folders = Folders::open(self.path.as_deref(), options)?;
        let listener = self.listen()?;
        let port = listener.local_addr().map_err(Error::from)?.port();
        let guard = Guard::new(port)?;
        self.announce(app, &guard.address(), port);
        serve(listener, routes::router(folders, guard)).map_err(Error::from)?;
        Ok(Verdict::Done)
    }

    fn listen(&self) -> Result<TcpListener, Error> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        self.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind).map_err(|error| {
            Error::new(ErrorKind::Io, format!("cannot listen on port {}: {error}", self.port.unwrap_or(USUAL_PORT)))
                .with_hint("--port 0 picks a free one")
        })
    }

    fn announce(&self, app: &App, address: &str, port: u16) {
        match app.terminal.wants_json() {
            true => {
                let path = self.path.as_ref().map(|path| path.to_string_lossy());
                app.terminal.json(&json!({ "path": path, "address": address, "port": port }));
            }
            false => app.terminal.line(address),
        }
        let what = self.path.as_deref().map_or("the built-in samples".to_owned(), shown);
        app.terminal.status(format_args!(
            "showing {what}; Ctrl-C stops the viewer, and unsaved castles wait for the next start"
        ));
        if !self.no_open && open::that_detached(address).is_err() {
            app.terminal.status("no browser could be started: open the address above in one");
        }
        app.terminal.finish();
    }
}

fn serve(listener: TcpListener, router: axum::Router) -> io::Result<()> {
    use axum::serve::ListenerExt;

    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(WORKERS).build()?;
    runtime.block_on(async {
        // Small answers would otherwise wait for an acknowledgement, which shows as lag while drawing.
        let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, router).await
    })
}
