//! Prints what a player at a position sees most of: `cargo run --example stbsp -- MAP.stbsp X Y`.

use worldkiln::titanfall::stbsp::{Options, StbspFile};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, x, y] = arguments.as_slice() else { return Err("give a .stbsp, an x and a y".into()) };
    let file = StbspFile::read(&std::fs::read(path)?, &Options::default())?;
    for caveat in file.caveats() {
        eprintln!("{caveat}");
    }
    for seen in file.histogram_at([x.parse()?, y.parse()?])?.materials.iter().take(5) {
        println!("{:.3} of {:?}, down to bin {}", seen.coverage, seen.material, seen.bins[0].bin);
    }
    Ok(())
}
