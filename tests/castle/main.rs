//! Stronghold Crusader's castles.

#[path = "../common/mod.rs"]
mod common;
mod container;
mod converting;
mod corpus;
mod diffing;
mod drawing;
mod losing;
mod properties;
mod repairing;
mod rules;
mod saving;
mod support;
mod text;
