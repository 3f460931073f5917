//! `worldkiln render FOLDER`: a contact sheet of castles.

use std::path::Path;

use worldkiln::fs::jobs::{CASTLE_FORMATS, draw_castles};
use worldkiln::fs::{Found, Search, name_of, real_path};
use worldkiln::picture::Picture;
use worldkiln::stronghold::Options;

use crate::App;
use crate::failure::{About, Outcome, Verdict};

/// Draws the castles that a folder or a wildcard means. Gives `None` for one file, or a folder with no castle.
pub fn draw_if_castles(app: &App, path: &Path, options: &Options) -> Outcome<Option<(Picture, Verdict)>> {
    let Found { mut inputs, errors, passed_over, .. } = Search::default().only(CASTLE_FORMATS).find([path]);
    inputs.retain(|input| input.format.is_some_and(|format| CASTLE_FORMATS.contains(&format)));
    if inputs.len() < if path.is_dir() { 1 } else { 2 } {
        return Ok(None);
    }
    app.terminal.passed_over(passed_over);
    let title = name_of(&real_path(path));
    let (picture, unread) =
        app.terminal.job("drawing", |job| draw_castles(&title, &inputs, options, job)).about(path)?;
    let verdict = Verdict::done_if(errors.is_empty() && unread.is_empty());
    errors.into_iter().chain(unread).for_each(|error| app.terminal.failure(&error.into()));
    Ok(Some((picture, verdict)))
}
