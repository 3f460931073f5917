//! Writing a picture, and saying so.

use std::path::Path;

use serde_json::json;
use worldkiln::Finding;
use worldkiln::fs::is_dash;
use worldkiln::picture::Picture;

use crate::App;
use crate::failure::{About, Failure, Outcome};
use crate::terminal::{AboutFile, shown};

/// What is reported of a picture.
pub struct Drawn {
    width: u32,
    height: u32,
    pub notes: Vec<Finding>,
}

impl Drawn {
    pub fn of(picture: &Picture) -> Self {
        Self { width: picture.width(), height: picture.height(), notes: picture.notes().to_vec() }
    }

    pub fn print_json(&self, app: &App, source: &Path, output: &Path) {
        let (output, Self { width, height, notes }) = (output.to_string_lossy(), self);
        let body = json!({ "output": output, "width": width, "height": height, "findings": notes });
        app.terminal.json(&AboutFile::new(source, body));
    }
}

/// Where a picture goes, tried before it is drawn.
pub struct PictureFile<'a> {
    pub app: &'a App,
    pub path: &'a Path,
    pub is_svg: bool,
    pub is_apng: bool,
}

impl<'a> PictureFile<'a> {
    pub fn new(app: &'a App, path: &'a Path) -> Outcome<Self> {
        let ends_in = |wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
        if !(is_dash(path) || ["png", "apng", "svg"].into_iter().any(ends_in)) {
            return Err(Failure::usage(format!("{} is no name for a picture", shown(path)), "end it in .png or .svg"));
        }
        app.output.permit(path)?;
        Ok(Self { app, path, is_svg: ends_in("svg"), is_apng: ends_in("apng") })
    }

    pub fn write(&self, picture: &Picture) -> Outcome<()> {
        let bytes = if self.is_svg { picture.to_svg().map(String::into_bytes) } else { picture.to_png() };
        Ok(self.app.output.write(self.path, &bytes.about(self.path)?)?)
    }

    /// Says that the picture of `source` was written, as the result of a command.
    pub fn report(&self, source: &Path, picture: &Picture) {
        let (terminal, width, height) = (&self.app.terminal, picture.width(), picture.height());
        if terminal.wants_json() && !is_dash(self.path) {
            return Drawn::of(picture).print_json(self.app, source, self.path);
        }
        terminal.warn(source, picture.notes());
        if !is_dash(self.path) {
            terminal.status(format_args!("wrote {} ({width} x {height})", shown(self.path)));
        }
    }
}
