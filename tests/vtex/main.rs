//! The virtual texture, through the library and the command line.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod cases;
mod check;
mod corpus;
mod export;
mod index;
mod layout;
mod oddities;
mod pack;
mod replace;
mod support;
