//! `worldkiln vtex hash`, `unhash` and `images`.

use std::path::Path;

use rayon::prelude::*;
use serde_json::json;
use worldkiln::firefall::{AssetId, read_assets, read_hashes};
use worldkiln::fs::{is_dash, read};

use super::SetArgument;
use super::flags::ReadFlags;
use crate::App;
use crate::failure::{About, Failure, Outcome, Verdict};
use crate::terminal::TableFlags;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Each line holds the id, its path and the hash.\n\nExample:\n  worldkiln vtex hash 113473 113475"
)]
pub struct Hash {
    /// Asset ids or paths; - reads a list from stdin
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
}

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Each line holds the id, its path and the hash; the first two are `none` if no asset has that hash.\n\nExample:\n  worldkiln vtex unhash 4264839707 0xE5A34693"
)]
pub struct Unhash {
    /// Hashes, in decimal or after 0x; - reads a list from stdin
    #[arg(required = true, value_name = "HASH", allow_negative_numbers = true)]
    hashes: Vec<String>,
}

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Places are in level-0 tiles. CSV and JSON also hold the hashes.\n\nExample:\n  worldkiln vtex images Firefall/system/vt --csv"
)]
pub struct Images {
    #[command(flatten)]
    set: SetArgument,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl Hash {
    pub fn run(self, app: &App) -> Outcome {
        let assets = gather(&self.ids, |word| word.parse().map(|asset| vec![asset]), read_assets)?;
        print(app, assets.into_iter().map(|asset| (Some(asset), asset.path_hash())));
        Ok(Verdict::Done)
    }
}

impl Unhash {
    pub fn run(self, app: &App) -> Outcome {
        let hashes = gather(&self.hashes, |word| read_hashes(word.as_bytes()), read_hashes)?;
        let assets: Vec<_> = hashes.par_iter().map(|&hash| AssetId::from_path_hash(hash)).collect();
        print(app, assets.iter().copied().zip(hashes));
        Ok(Verdict::done_if(assets.iter().all(Option::is_some)))
    }
}

impl Images {
    pub fn run(self, app: &App) -> Outcome {
        let (set, path) = self.set.open(&self.read)?;
        let for_programs = app.terminal.wants_json() || self.table.is_csv();
        app.terminal.table(&path, "images", &set.image_table(for_programs), &self.table);
        let caveats: Vec<_> = set.caveats().into_iter().filter(|caveat| caveat.code == "places-misfit").collect();
        app.terminal.warn(&path, &caveats);
        Ok(Verdict::Done)
    }
}

/// The values of the arguments, with the list on stdin in place of `-`.
fn gather<T>(
    arguments: &[String],
    word: fn(&str) -> worldkiln::Result<Vec<T>>,
    list: fn(&[u8]) -> worldkiln::Result<Vec<T>>,
) -> Outcome<Vec<T>> {
    let mut values = Vec::new();
    for argument in arguments {
        let path = Path::new(argument);
        values.extend(match is_dash(path) {
            true => list(&read(path)?).about(path)?,
            false => word(argument).map_err(|error| Failure { verdict: Verdict::WrongUsage, ..error.into() })?,
        });
    }
    Ok(values)
}

fn print(app: &App, pairs: impl Iterator<Item = (Option<AssetId>, u32)>) {
    let line = |(asset, hash): (Option<AssetId>, u32)| match asset {
        _ if app.terminal.wants_json() => {
            format!("{}\n", json!({ "asset": asset, "path": asset.map(AssetId::path), "hash": hash }))
        }
        Some(asset) => format!("{asset}\t{}\t{hash}\n", asset.path()),
        None => format!("none\tnone\t{hash}\n"),
    };
    app.terminal.bytes(pairs.map(line).collect::<String>().as_bytes());
}
