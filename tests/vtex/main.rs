//! The virtual texture, through the library and the command line.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod check;
mod corpus;
mod export;
mod index;
mod layout;
mod pack;
mod replace;
mod support;
