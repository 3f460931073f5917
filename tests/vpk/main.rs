//! VPK archives and their LZHAM streams, through the library and the command line.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod corpus;
mod raw;
mod streams;
