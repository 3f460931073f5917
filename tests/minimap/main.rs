//! Firefall's mini-map, tested on files that are written here byte by byte, and on the corpus.
#![cfg(feature = "cli")]

mod cases;
mod checking;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod drawing;
mod files;
mod keeping;
mod north;
mod places;
