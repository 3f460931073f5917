//! `.stbsp` files, through the library and the command line.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod building;
mod commands;
mod comparing;
mod conventions;
mod damage;
mod documents;
mod pictures;
mod raw;
