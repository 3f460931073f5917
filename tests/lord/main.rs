//! Stronghold Crusader's lords.

mod checking;
#[cfg(feature = "cli")]
mod commands;
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "cli")]
mod corpus;
mod porting;
mod reading;
mod support;
