//! A castle apart from any file. Python holds the model, and hands it over for each call.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;
use worldkiln::fs::name_of;
use worldkiln::stronghold::{self, Costs, Edition, GRID, Item, MarkerKind, Transform};
use worldkiln::{Format, Options};

use crate::document::Document;
use crate::exchange::{Numbers, from_json, numbered, refused, to_json};
use crate::models::castle_file;
use crate::picture::Picture;
use crate::work::brief;
use worldkiln::stronghold::Loss;

#[pyclass(frozen)]
pub struct Castle(pub stronghold::Castle);

impl Castle {
    /// As a file of `format`, which keeps all that `base` holds besides its castle.
    pub fn file(
        &self,
        py: Python<'_>,
        base: Option<&Document>,
        format: &str,
        allow_loss: bool,
        split_steps: bool,
    ) -> PyResult<(Document, String)> {
        brief(py, || {
            let edition = Edition::of(format.parse::<Format>()?);
            let edition = edition.ok_or_else(|| refused("a castle is written as aiv or aivjson"))?;
            let mut castle = self.0.clone();
            if split_steps {
                castle.split_steps();
            }
            let converted = match base {
                Some(base) => castle_file(base)?.save(&castle, edition, Loss::allowed_if(allow_loss))?,
                None => castle.to_file(edition, Loss::allowed_if(allow_loss))?,
            };
            let document = worldkiln::Document::read_owned(converted.bytes, &Options::default())?;
            Ok((Document::new(document), to_json(&converted.findings)))
        })
    }
}

#[pymethods]
impl Castle {
    #[new]
    fn new(py: Python<'_>, json: &str) -> PyResult<Self> {
        brief(py, || from_json(json).map(Self))
    }

    /// The items, the kinds of marker, and a castle with only its keep.
    #[staticmethod]
    fn catalogue() -> String {
        let items: Vec<_> = Item::all().map(|item| (item, item.side())).collect();
        let markers: Vec<_> = MarkerKind::all().map(|kind| (kind, kind.to_string())).collect();
        json!({ "items": items, "markers": markers, "keep": stronghold::Castle::with_keep() }).to_string()
    }

    #[staticmethod]
    fn format_for(py: Python<'_>, path: PathBuf) -> PyResult<&'static str> {
        let format = Format::split_name(&name_of(&path)).map(|(_, format)| format.name());
        brief(py, || format.ok_or_else(|| refused("a castle's name ends in .aiv or .aivjson").about(&path)))
    }

    fn new_file(
        &self,
        py: Python<'_>,
        format: &str,
        allow_loss: bool,
        split_steps: bool,
    ) -> PyResult<(Document, String)> {
        self.file(py, None, format, allow_loss, split_steps)
    }

    fn apply(&self, py: Python<'_>, edit: &str) -> PyResult<String> {
        let mut castle = self.0.clone();
        brief(py, || castle.apply(&from_json(edit)?).map(|_| to_json(&castle)))
    }

    fn transform(&self, py: Python<'_>, transform: &str, allow_loss: bool) -> PyResult<(String, String)> {
        let mut castle = self.0.clone();
        let findings =
            brief(py, || castle.transform(&[from_json::<Transform>(transform)?], Loss::allowed_if(allow_loss)))?;
        Ok((to_json(&castle), to_json(&findings)))
    }

    fn check(&self, py: Python<'_>, edition: &str, costs: &str) -> PyResult<String> {
        brief(py, || Ok(to_json(&self.0.check(from_json(edition)?, &from_json(costs)?))))
    }

    /// The total, a row for each item, and a row for each step.
    fn costs(&self, py: Python<'_>, costs: &str) -> PyResult<String> {
        brief(py, || {
            let costs: Costs = from_json(costs)?;
            Ok(to_json(&(self.0.cost(&costs), self.0.item_table(&costs), self.0.step_table(&costs))))
        })
    }

    fn render(&self, py: Python<'_>, title: &str, options: &str) -> PyResult<Picture> {
        brief(py, || Ok(Picture(self.0.render(title, &from_json(options)?))))
    }

    /// For each tile the number of its item's name, those names, and for each tile its step.
    fn grids(&self) -> (Numbers, String, Numbers) {
        let mut tiles = vec![(None, 0_u32); (GRID * GRID) as usize];
        for (step, placed) in self.0.placements() {
            for tile in placed.footprint().filter(|tile| tile.is_on_grid()) {
                tiles[(tile.y * GRID + tile.x) as usize] = (Some(placed.item), step as u32);
            }
        }
        let (items, names) = numbered(tiles.iter().map(|&(item, _)| item));
        (items, to_json(&names), Numbers(tiles.iter().flat_map(|(_, step)| step.to_le_bytes()).collect()))
    }
}
