//! Bakes the sample map in two shards, merges them, and prints what is seen from the middle of the yard.

use worldkiln::titanfall::bake::{self, Options, Scene, Shard};
use worldkiln::titanfall::stbsp::StbspFile;
use worldkiln::{Context, MemoryFolder};

fn main() -> worldkiln::Result<()> {
    let files = bake::sample()?;
    let (name, map) = &files[0];
    let folder = MemoryFolder::from_iter(files.clone());
    let scene = Scene::read(map, Context::new(name, &folder))?;

    let mut options = Options::default();
    let mut parts = Vec::new();
    for number in 1..=2 {
        options.shard = Some(Shard::new(number, 2)?);
        parts.push((format!("part {number}"), bake::bake(&scene, &options, &|_, _| {})?.bytes));
    }
    let merged = bake::merge(parts.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())))?;
    println!("{}", merged.summary);

    let file = StbspFile::read(&merged.bytes, &Default::default())?;
    let materials = file.materials();
    for entry in file.cell([0, 0]).iter().flat_map(|cell| cell.entries()).take(5) {
        println!("{:.3} of {} at bin {}", entry.coverage, materials[usize::from(entry.material)].name, entry.bin);
    }
    Ok(())
}
