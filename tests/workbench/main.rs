//! The viewer's behaviour through `worldkiln::workbench`, with no server and no disk.

mod clients;
mod editing;
mod formats;
mod jobs;
mod saving;
mod support;
