//! Adds a pause after every gate of a castle, checks it, and saves it for the Definitive Edition.
//!
//!     cargo run --example castle -- samples/castle/kilnhold.aiv paused.aivjson

use std::io::Write;

use worldkiln::stronghold::{CastleFile, Costs, Edition, ItemKind, Loss};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output] = arguments.as_slice() else { return Err("usage: castle IN OUT.aivjson".into()) };

    let file = CastleFile::read(&std::fs::read(input)?)?;
    let mut castle = file.castle()?;
    for step in &mut castle.steps {
        step.pause |= step.placements.iter().any(|placed| placed.item.kind() == ItemKind::Gate);
    }

    let costs = Costs::default();
    println!("{} steps cost {}", castle.steps.len(), castle.cost(&costs));
    let saved = file.save(&castle, Edition::Definitive, Loss::Refuse)?;
    for finding in castle.check(Edition::Definitive, &costs).iter().chain(&saved.findings) {
        println!("{finding}");
    }
    Ok(std::fs::File::create_new(output)?.write_all(&saved.bytes)?)
}
