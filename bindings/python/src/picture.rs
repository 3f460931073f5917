//! A picture.

use std::path::PathBuf;

use pyo3::prelude::*;
use worldkiln::fs::Output;
use worldkiln::picture::Image;

use crate::exchange::{Numbers, refused, to_json};
use crate::work::long;

/// Its height and width, and its RGBA.
pub type Pixels = (u32, u32, Numbers);

pub fn pixels(image: &Image) -> Pixels {
    (image.height(), image.width(), Numbers(image.rgba().to_vec()))
}

#[pyclass(frozen)]
pub struct Picture(pub worldkiln::picture::Picture);

#[pymethods]
impl Picture {
    fn size(&self) -> (u32, u32) {
        (self.0.width(), self.0.height())
    }

    fn notes(&self) -> String {
        to_json(&self.0.notes())
    }

    fn png(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        long(py, None, |_| self.0.to_png())
    }

    fn svg(&self, py: Python<'_>) -> PyResult<String> {
        long(py, None, |_| self.0.to_svg())
    }

    fn pixels(&self, py: Python<'_>) -> PyResult<Pixels> {
        long(py, None, |_| Ok(pixels(&self.0.to_image()?)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, force: bool) -> PyResult<()> {
        long(py, None, |_| {
            let bytes = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("png") => self.0.to_png()?,
                Some("svg") => self.0.to_svg()?.into_bytes(),
                _ => return Err(refused("a picture's name ends in .png or .svg").about(&path)),
            };
            Output::new(force).write(&path, &bytes)
        })
    }
}
