//! Maps and saved games: the format, the fit of castles, and the plans in a save.

#[cfg(feature = "cli")]
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod drawing;
mod files;
mod fitting;
mod saves;
mod support;
