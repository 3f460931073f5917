//! Whole jobs on a disk: paths in, files out, and a report for a front end to show.

mod compare;
mod convert;

pub use compare::{Compared, compare_folders};
pub use convert::{Conversions, Written, convert, plan_conversions, write_converted};
