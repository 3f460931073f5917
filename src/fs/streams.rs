//! The path `-`, for a program that has streams to give it.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::OnceLock;

pub(super) struct Streams {
    pub(super) input: fn() -> Box<dyn Read>,
    pub(super) output: fn() -> Box<dyn Write + Send>,
}

static STREAMS: OnceLock<Streams> = OnceLock::new();

/// Lets the path `-` stand for these streams in this process, as it does on a command line. Only the first call counts.
pub fn set_dash_streams(input: fn() -> Box<dyn Read>, output: fn() -> Box<dyn Write + Send>) {
    STREAMS.get_or_init(|| Streams { input, output });
}

/// Whether the path stands for the streams of [`set_dash_streams`].
pub fn is_dash(path: &Path) -> bool {
    streams_at(path).is_some()
}

pub(super) fn streams_at(path: &Path) -> Option<&'static Streams> {
    STREAMS.get().filter(|_| path.as_os_str() == "-")
}
