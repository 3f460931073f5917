//! What an editor does to a [`Castle`](super::Castle): each [`Edit`] is carried out whole or refused, and a [`History`] undoes them.
//!
//! No edit makes two things overlap, builds on a yard, leaves the grid, or takes away the keep.
//!
//! ```
//! use worldkiln::stronghold::editing::{Edit, History, Mirror, Shape};
//! use worldkiln::stronghold::{Castle, Tile};
//!
//! let place = |item: &str, shape| Edit::Place {
//!     item: item.parse().unwrap(),
//!     shape,
//!     mirror: Mirror::default(),
//!     after: 1,
//!     join: false,
//! };
//! let mut history = History::new(Castle::with_keep());
//! history.apply(&place("high wall", Shape::Frame([Tile::new(30, 30), Tile::new(69, 69)])))?;
//! assert_eq!(history.castle().steps[1].placements.len(), 156);
//!
//! let refusal = history.apply(&place("hovel", Shape::Path(vec![Tile::new(28, 40)]))).unwrap_err();
//! assert_eq!(refusal.message(), "the hovel would run into the high wall of step 2");
//!
//! assert!(history.undo());
//! assert_eq!(*history.castle(), Castle::with_keep());
//! # Ok::<(), worldkiln::Error>(())
//! ```

mod attempt;
mod edit;
mod history;
mod occupancy;
mod outcome;
mod selection;
mod shape;
#[cfg(test)]
mod tests;
mod tracked;

pub use self::edit::{Edit, Over};
pub(crate) use self::history::Changed;
pub use self::history::History;
pub use self::outcome::{Applied, Preview};
pub use self::selection::{Selection, Turn};
pub use self::shape::{Mirror, MirrorCentre, Shape};
pub(crate) use self::tracked::TrackedStep;
