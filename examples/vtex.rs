//! Lists the images of a virtual texture and decodes one tile. Run it with `cargo run --example vtex`.

use worldkiln::firefall::vtex::{self, INDEX_NAME, Index, TextureSet, TileView};
use worldkiln::{MemoryFolder, Result};

fn main() -> Result<()> {
    // A program that reads a game's folder implements `Folder` and `Source` for its files instead.
    let files = vtex::sample()?;
    let (_, index) = files.iter().find(|(name, _)| name == INDEX_NAME).expect("the sample has an index");
    let set = TextureSet::new(Index::read(index)?, INDEX_NAME, &MemoryFolder::from_iter(files))?;

    let survey = set.survey();
    println!("{}, border {} ({})", survey.layout.order, survey.layout.border, survey.border_basis);
    for image in set.images() {
        let paths: Vec<String> = image.assets.into_iter().flatten().map(|asset| asset.path()).collect();
        println!("{}: {}", image.region, paths.join(" "));
    }
    match set.tile_view(0, 0, 0, 0)? {
        TileView::Pixels(pixels) => println!("the first texel is {:?}", &pixels.rgba()[..4]),
        other => println!("the first tile has no pixels: {other:?}"),
    }
    Ok(())
}
