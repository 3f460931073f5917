//! Lists the tiles of the sample zone, and stitches them into `zone.png`.

use worldkiln::firefall::minimap::{self, Options, WorldDir};
use worldkiln::{Context, MemoryFolder};

fn main() -> worldkiln::Result<()> {
    let files = minimap::sample()?;
    let (name, bytes) = files[0].clone();
    let folder = MemoryFolder::from_iter(files);

    let directory = WorldDir::read(&bytes)?;
    let zone = directory.zone(&Context::new(&name, &folder))?;
    println!("{}", zone.table());

    let mosaic = zone.stitch(&Options::default())?;
    mosaic.notes.iter().for_each(|note| println!("{note}"));
    if let Some(image) = mosaic.image {
        std::fs::write("zone.png", image.to_png()?)?;
    }
    Ok(())
}
