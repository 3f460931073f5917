//! `worldkiln render FOLDER`: a contact sheet of castles.

use std::path::Path;

use worldkiln::Format;
use worldkiln::stronghold::{Edition, contact_sheet};

use crate::App;
use crate::commands::render::PictureFile;
use crate::failure::{About, Outcome, Verdict};
use crate::terminal::shown;
use worldkiln::fs::{Input, Search, name_of};

/// Draws the castles that a folder or a wildcard means. Gives `None` for one file, or a folder with no castle.
pub fn draw_if_castles(app: &App, path: &Path, out: &PictureFile<'_>) -> Outcome<Option<Verdict>> {
    let is_castle = |input: &Input| {
        Format::split_name(&name_of(&input.path)).is_some_and(|(_, format)| Edition::of(format).is_some())
    };
    let inputs: Vec<Input> = Search::default().find([path]).inputs.into_iter().filter(is_castle).collect();
    if inputs.len() < if path.is_dir() { 1 } else { 2 } {
        return Ok(None);
    }
    let mut failed = false;
    let castles = inputs.iter().filter_map(|input| {
        let castle = super::open(&input.path).and_then(|(path, file)| file.castle().about(&path));
        let castle = castle.inspect_err(|failure| app.terminal.failure(failure)).inspect_err(|_| failed = true).ok()?;
        Some((shown(&input.subfolders().join(name_of(&input.path))), castle))
    });
    let picture = contact_sheet(&name_of(path), castles).about(path)?;
    out.write(&picture)?;
    out.report(path, &picture);
    Ok(Some(Verdict::done_if(!failed)))
}
