//! Work that spans files: finding them, fitting castles, packs of lords, archives and the bake.

use std::path::PathBuf;

use pyo3::prelude::*;
use rayon::prelude::*;
use serde_json::{Value, json};
use worldkiln::fs::jobs::{self, PackFolder};
use worldkiln::fs::{Output, Search, find_installs};
use worldkiln::stronghold::lord::Lord;
use worldkiln::stronghold::map::{CastleSet, Footprint};
use worldkiln::titanfall::bake::{self as baking, Options};
use worldkiln::titanfall::vpk;
use worldkiln::{Context, Finding, Meter, Result, stronghold};

use crate::castle::Castle;
use crate::document::Document;
use crate::exchange::{Numbers, from_json, refused, to_json};
use crate::models;
use crate::picture::Picture;
use crate::work::{Listener, brief, long};
use worldkiln::stronghold::Loss;

/// The files that paths mean, and those that were passed over.
#[pyfunction]
pub fn find(py: Python<'_>, paths: Vec<PathBuf>, only_castles: bool) -> PyResult<(Vec<PathBuf>, Vec<PathBuf>)> {
    brief(py, || {
        let found =
            if only_castles { Search::default().only(jobs::CASTLE_FORMATS) } else { Search::default() }.find(paths);
        found.errors.into_iter().next().map_or(Ok(()), Err)?;
        let passed = found.passed_over.into_iter().map(|passed| passed.path);
        Ok((found.inputs.into_iter().map(|input| input.path).collect(), passed.collect()))
    })
}

#[pyfunction]
pub fn installs(py: Python<'_>) -> String {
    py.detach(|| to_json(&find_installs()))
}

#[derive(FromPyObject)]
pub enum Plan {
    File(Py<Document>),
    Model(Py<Castle>),
}

/// The rows and the findings; and the picture, if that is wanted.
#[pyfunction]
pub fn fit(
    py: Python<'_>,
    name: &str,
    map: &Document,
    castles: Vec<(String, Plan)>,
    player: Option<u8>,
    draws: bool,
) -> PyResult<(String, Option<Picture>)> {
    long(py, None, |_| {
        let (mut set, terrain) = (CastleSet::default(), models::map(map)?.terrain()?);
        for (name, plan) in &castles {
            let footprint = match plan {
                Plan::File(document) => Footprint::of_file(models::castle_file(document.get())?)?,
                Plan::Model(castle) => Footprint::of_castle(&castle.get().0),
            };
            set.add(name, footprint);
        }
        let report = set.fit(name, &terrain, player)?;
        let picture = draws.then(|| report.picture().map(Picture)).transpose()?;
        Ok((to_json(&(report.rows().collect::<Vec<_>>(), report.findings())), picture))
    })
}

/// The streaming data, the eye positions, the summary as JSON and as text, and the findings.
#[pyfunction]
pub fn bake(
    py: Python<'_>,
    level: PathBuf,
    game: Vec<PathBuf>,
    scale: Option<f32>,
    like: Option<Py<Document>>,
    options: &str,
    listener: Listener,
) -> PyResult<(Document, Numbers, String, String, String)> {
    long(py, listener, |job| {
        let mut options: Options = from_json(options)?;
        let assumptions = like.as_ref().map(|like| models::streaming(like.get())).transpose()?;
        let assumptions = assumptions.map(|like| options.write_like(like)).unwrap_or_default();
        let scene = jobs::read_scene(&level, &jobs::game_files(&game)?, scale, job)?;
        let baked = baking::bake_with(&scene, &options, *job).map_err(|error| error.about(&level))?;
        let document = Document::new(worldkiln::Document::read_owned(baked.bytes, &Default::default())?);
        let probes = Numbers(baked.probes.as_flattened().iter().flat_map(|part| part.to_le_bytes()).collect());
        let findings = to_json(&[baked.findings, assumptions].concat());
        Ok((document, probes, to_json(&baked.summary), baked.summary.to_string(), findings))
    })
}

#[pyclass(frozen)]
pub struct Pack(PackFolder);

impl Pack {
    /// The pack's own findings, and what `work` says of each lord.
    fn each_lord(
        &self,
        py: Python<'_>,
        listener: Listener,
        work: impl Fn(&Lord, &Context<'_>) -> Result<Value> + Sync,
    ) -> PyResult<String> {
        let pack = self.0.pack();
        long(py, listener, |job| {
            pack.ensure_chosen()?;
            let meter = Meter::new(pack.lords().len(), job.progress());
            let track = |lord| meter.track(|progress| work(lord, &job.with_progress(progress)));
            Ok(to_json(&(pack.findings(), pack.lords().par_iter().map(track).collect::<Result<Vec<_>>>()?)))
        })
    }
}

#[pymethods]
impl Pack {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, choice: &str) -> PyResult<Self> {
        long(py, None, |_| PackFolder::open(&path, &from_json(choice)?).map(Self))
    }

    fn describe(&self) -> String {
        let lord = |lord: &Lord| {
            let castles: Vec<_> =
                lord.castles().iter().map(|it| self.0.path_of(&it.path).to_string_lossy().into_owned()).collect();
            json!({ "name": lord.name(), "layout": lord.layout(), "has_personality": lord.has_personality(), "castles": castles })
        };
        to_json(&(self.0.pack().lords().iter().map(lord).collect::<Vec<_>>(), self.0.pack().alternatives()))
    }

    fn check(&self, py: Python<'_>, options: &str, listener: Listener) -> PyResult<String> {
        let options: stronghold::Options = brief(py, || from_json(options))?;
        self.each_lord(py, listener, |lord, job| Ok(json!(self.0.check(lord, &options, job)?)))
    }

    fn port(
        &self,
        py: Python<'_>,
        out_dir: PathBuf,
        options: &str,
        allow_loss: bool,
        force: bool,
        listener: Listener,
    ) -> PyResult<String> {
        let (mut options, output): (stronghold::Options, _) = (brief(py, || from_json(options))?, Output::new(force));
        options.loss = Loss::allowed_if(allow_loss);
        self.each_lord(py, listener, |lord, job| {
            let ported = self.0.port(lord, &out_dir, &options, &output, job)?;
            let folder = ported.output.as_ref().map(|path| path.to_string_lossy());
            Ok(json!({ "name": lord.name(), "folder": folder, "findings": ported.findings }))
        })
    }
}

#[pyclass(frozen)]
pub struct Archive(PathBuf, vpk::Archive);

#[pymethods]
impl Archive {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        long(py, None, |_| Ok(Self(path.clone(), jobs::open_archive(&path)?)))
    }

    fn sizes(&self) -> Vec<(&str, u64)> {
        self.1.entries().iter().map(|entry| (entry.path(), entry.size())).collect()
    }

    fn read(&self, py: Python<'_>, name: &str) -> PyResult<Vec<u8>> {
        let entry = || self.1.entry(name).ok_or_else(|| refused(format!("the archive has no {name}")));
        long(py, None, |_| entry().and_then(|entry| self.1.read(entry)).map_err(|error| error.about(&self.0)))
    }

    /// The files that were written, and a finding for each failure. With no folder it only verifies.
    fn unpack(
        &self,
        py: Python<'_>,
        patterns: Vec<String>,
        out_dir: Option<PathBuf>,
        force: bool,
        listener: Listener,
    ) -> PyResult<(Vec<PathBuf>, String)> {
        let unpacked = long(py, listener, |job| match &out_dir {
            Some(out_dir) => jobs::extract_archive(&self.0, &patterns, out_dir, &Output::new(force), job),
            None => jobs::verify_archive(&self.0, &patterns, job),
        })?;
        let (mut written, mut failures) = (Vec::new(), Vec::from_iter(unpacked.unmatched.iter().map(Finding::from)));
        for file in unpacked.files {
            match file.outcome {
                Ok(path) => written.extend(path),
                Err(error) => {
                    let mut finding = Finding::from(&error);
                    finding.message = format!("{}: {}", file.name, finding.message);
                    failures.push(finding);
                }
            }
        }
        Ok((written, to_json(&failures)))
    }
}
