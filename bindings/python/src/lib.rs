//! `worldkiln._native`: the library's calls for the Python package, which gives them their types and their manners.
//!
//! Options and reports cross as JSON text, and numbers as little-endian bytes for NumPy.

mod castle;
mod document;
mod exchange;
mod jobs;
mod models;
mod picture;
mod work;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        castle::Castle,
        document::Document,
        jobs::{Archive, Pack, bake, find, fit, installs},
        picture::Picture,
    };

    #[pymodule_init]
    fn start(module: &Bound<'_, PyModule>) -> PyResult<()> {
        worldkiln::Remedy::set_spelling(super::exchange::spell_remedy);
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
