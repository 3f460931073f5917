//! The contract that every later release keeps: commands, their output, and stored documents.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
mod conventions;
#[cfg(unix)]
mod finding;
mod folders;
#[cfg(target_os = "linux")]
mod games;
#[cfg(target_os = "linux")]
mod sets;
mod stored;
mod text;
mod transcripts;
#[cfg(unix)]
mod writing;
