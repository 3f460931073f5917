//! Pictures of castles.

mod animation;
mod board;
mod chart;
mod difference;
mod legend;
mod page;
mod sheet;

pub use sheet::{ContactSheet, contact_sheet};
