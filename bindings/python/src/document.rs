//! A file of any format, and what all have in common.

use std::path::PathBuf;
use std::sync::OnceLock;

use pyo3::prelude::*;
use worldkiln::firefall::vtex::TextureSet;
use worldkiln::fs::jobs::{game_files, write_converted};
use worldkiln::fs::{Opened, Output};
use worldkiln::stronghold::{Edition, Loss};
use worldkiln::{Context, Format, Options, Result};

use crate::castle::Castle;
use crate::exchange::{Numbers, from_json, refused, to_json};
use crate::models;
use crate::picture::{Picture, Pixels};
use crate::work::{Listener, brief, long};

/// The options of one format as JSON, if there are any.
type Given<'a> = Option<&'a str>;

#[pyclass(frozen)]
pub struct Document {
    pub document: worldkiln::Document,
    /// Where it came from, unless that was bytes.
    opened: Option<Opened>,
    pub textures: OnceLock<Result<TextureSet>>,
}

fn options_for(format: Format, given: Given<'_>) -> Result<Options> {
    let spelled = Options::key_for(format).zip(given).map(|(key, given)| format!("{{\"{key}\": {given}}}"));
    spelled.map_or_else(|| Ok(Options::default()), |text| from_json(&text))
}

impl Document {
    pub fn new(document: worldkiln::Document) -> Self {
        Self { document, opened: None, textures: OnceLock::new() }
    }

    fn parse(py: Python<'_>, bytes: Vec<u8>, opened: Option<Opened>, given: Given<'_>) -> PyResult<Self> {
        let format = Format::recognise(&bytes);
        let is_castle = format.as_ref().is_ok_and(|&format| Edition::of(format).is_some());
        let parse = || {
            let read = format.and_then(|format| worldkiln::Document::read_owned(bytes, &options_for(format, given)?));
            let document = read.map_err(|error| opened.iter().fold(error, |error, it| error.about(&it.path)))?;
            Ok(Self { opened, ..Self::new(document) })
        };
        if is_castle { brief(py, parse) } else { long(py, None, |_| parse()) }
    }

    fn within<'a>(&'a self, job: &Context<'a>) -> Context<'a> {
        self.opened.as_ref().map_or(*job, |opened| opened.within(job))
    }

    /// Handing a castle to another thread would take longer than most work on it.
    fn work<T: Send>(
        &self,
        py: Python<'_>,
        (given, listener): (Given<'_>, Listener),
        work: impl FnOnce(&Context<'_>, &mut Options) -> Result<T> + Send,
    ) -> PyResult<T> {
        let run = |job: &Context<'_>| {
            let done = options_for(self.document.format(), given).and_then(|mut it| work(&self.within(job), &mut it));
            done.map_err(|error| self.opened.iter().fold(error, |error, opened| error.about(&opened.path)))
        };
        match self.document {
            worldkiln::Document::Castle(_) => brief(py, || run(&Context::default())),
            _ => long(py, listener, run),
        }
    }
}

#[pymethods]
impl Document {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, given: Given<'_>) -> PyResult<Self> {
        let mut opened = brief(py, || Opened::find(&path))?;
        Self::parse(py, std::mem::take(&mut opened.bytes), Some(opened), given)
    }

    #[staticmethod]
    fn read(py: Python<'_>, bytes: &[u8], given: Given<'_>) -> PyResult<Self> {
        Self::parse(py, bytes.to_vec(), None, given)
    }

    fn format(&self) -> &'static str {
        self.document.format().name()
    }

    fn path(&self) -> Option<PathBuf> {
        self.opened.as_ref().map(|opened| opened.path.clone())
    }

    fn targets(&self) -> Vec<&'static str> {
        self.document.targets().into_iter().map(Format::name).collect()
    }

    fn info(&self, py: Python<'_>, given: Given<'_>) -> PyResult<(String, String)> {
        let summary = self.work(py, (given, None), |context, options| self.document.summary(context, options))?;
        Ok((to_json(&summary), summary.to_string()))
    }

    fn check(&self, py: Python<'_>, given: Given<'_>, game: Vec<PathBuf>, listener: Listener) -> PyResult<String> {
        self.work(py, (given, listener), |context, options| {
            options.bsp.game = game_files(&game)?;
            Ok(to_json(&self.document.check(context, options)?))
        })
    }

    fn render(&self, py: Python<'_>, given: Given<'_>, game: Vec<PathBuf>, listener: Listener) -> PyResult<Picture> {
        self.work(py, (given, listener), |context, options| {
            options.bsp.game = game_files(&game)?;
            self.document.render(context, options).map(Picture)
        })
    }

    /// The bytes, and the findings if there are any.
    fn convert(
        &self,
        py: Python<'_>,
        format: &str,
        given: Given<'_>,
        allow_loss: bool,
    ) -> PyResult<(Vec<u8>, Option<String>)> {
        self.work(py, (given, None), |_, options| {
            options.castle.loss = Loss::allowed_if(allow_loss);
            let converted = self.document.convert(format.parse()?, "", options)?;
            if !converted.companions.is_empty() {
                return Err(refused(format!("{format} is more than one file")).with_hint("`save` writes them all"));
            }
            Ok((converted.bytes, (!converted.findings.is_empty()).then(|| to_json(&converted.findings))))
        })
    }

    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        format: Option<&str>,
        given: Given<'_>,
        allow_loss: bool,
        force: bool,
    ) -> PyResult<Option<String>> {
        self.work(py, (given, None), |_, options| {
            options.castle.loss = Loss::allowed_if(allow_loss);
            let format = format.map_or_else(|| self.document.format_for(&path), |name| name.parse())?;
            let findings = write_converted(&self.document, &path, format, options, &Output::new(force))?.findings;
            Ok((!findings.is_empty()).then(|| to_json(&findings)))
        })
    }

    fn diff(&self, py: Python<'_>, other: &Self, listener: Listener) -> PyResult<String> {
        long(py, listener, |job| {
            Ok(to_json(&self.document.diff(&other.document, [&self.within(job), &other.within(job)])?))
        })
    }

    fn castle(&self, py: Python<'_>) -> PyResult<String> {
        self.work(py, (None, None), |_, _| Ok(to_json(&models::castle_file(self)?.castle()?)))
    }

    /// The file with another castle in it, and the findings.
    fn with_castle(
        &self,
        py: Python<'_>,
        castle: &Castle,
        format: &str,
        allow_loss: bool,
        split_steps: bool,
    ) -> PyResult<(Self, String)> {
        castle.file(py, Some(self), format, allow_loss, split_steps)
    }

    fn repair(&self, py: Python<'_>, given: Given<'_>, allow_loss: bool) -> PyResult<(Self, String)> {
        self.work(py, (given, None), |_, options| {
            options.castle.loss = Loss::allowed_if(allow_loss);
            let file = models::castle_file(self)?;
            let repaired = file.repair(options.castle.target.unwrap_or(file.edition()), &options.castle)?;
            Ok((Self::new(worldkiln::Document::read_owned(repaired.bytes, options)?), to_json(&repaired.changes)))
        })
    }

    /// A JSON description of its model, which must be of this `kind`.
    fn describe(&self, py: Python<'_>, kind: &str, given: Given<'_>) -> PyResult<String> {
        self.work(py, (given, None), |context, options| Ok(models::describe(self, kind, context, options)?.to_string()))
    }

    fn layer(&self, py: Python<'_>, name: &str) -> PyResult<(usize, Numbers)> {
        self.work(py, (None, None), |_, _| models::layer(self, name))
    }

    fn ground(&self, py: Python<'_>) -> PyResult<(usize, Numbers, String)> {
        self.work(py, (None, None), |_, _| models::ground(self))
    }

    fn saved_plans(&self, py: Python<'_>) -> PyResult<String> {
        self.work(py, (None, None), |_, _| Ok(models::saved_plans(self)?.to_string()))
    }

    fn tile(&self, py: Python<'_>, level: usize, x: u32, y: u32, layer: usize) -> PyResult<Pixels> {
        self.work(py, (None, None), |context, options| {
            let set = models::textures(self, context, options)?;
            Ok(crate::picture::pixels(&set.tile(level, set.row_at(level, x, y)?)?.image(layer)?))
        })
    }

    fn asset(
        &self,
        py: Python<'_>,
        asset: &str,
        level: Option<usize>,
        listener: Listener,
    ) -> PyResult<(Pixels, String)> {
        self.work(py, (None, listener), |context, options| {
            let (image, findings) = models::textures(self, context, options)?.asset(asset.parse()?, level, context)?;
            Ok((crate::picture::pixels(&image), to_json(&findings)))
        })
    }

    fn histogram(&self, py: Python<'_>, x: f64, y: f64) -> PyResult<String> {
        self.work(py, (None, None), |_, _| Ok(to_json(&models::streaming(self)?.histogram_at([x, y])?)))
    }

    fn entries(&self, py: Python<'_>) -> PyResult<Numbers> {
        self.work(py, (None, None), |_, _| models::entries(self))
    }

    fn heat(&self, py: Python<'_>, given: Given<'_>) -> PyResult<Pixels> {
        self.work(py, (given, None), |_, options| models::heat(self, options))
    }
}
