//! The contract that every later release keeps: commands, their output, and stored documents.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
mod conventions;
mod stored;
mod transcripts;
#[cfg(unix)]
mod writing;
