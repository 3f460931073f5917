//! A writer of both formats that shares no code with the library's.

use std::io::Write;

use worldkiln::firefall::minimap::{Options, WorldDir};
use worldkiln::picture::{Image, Picture};
use worldkiln::{Context, Finding, MemoryFolder};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

pub fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn layer(id: u32, body: &[u8]) -> Vec<u8> {
    [&words(&[id, body.len() as u32]), body].concat()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u32 + 1]), text.as_bytes(), &[0]].concat()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[derive(Debug, Clone)]
pub struct Tile {
    pub name: String,
    pub face: u32,
    pub zoom: u32,
    pub id: u32,
    pub bytes: Vec<u8>,
}

impl Tile {
    /// A compressed tile at face, zoom, x and y.
    pub fn new([face, zoom, x, y]: [u32; 4], payload: &[u8]) -> Self {
        let id = (0..zoom).map(|i| ((x >> (zoom - 1 - i) & 1) + 2 * (y >> (zoom - 1 - i) & 1)) << (2 * i)).sum();
        let mut tile =
            Self { name: format!("{face}_{zoom:02}_{id:010}_opt.worldMap"), face, zoom, id, bytes: Vec::new() };
        tile.store_stream(payload.len() as u32, &zlib(payload));
        tile
    }

    /// A tile of 8 x 8 pixels in one colour.
    pub fn plain(place: [u32; 4], colour: [u8; 4]) -> Self {
        Self::new(place, &layer(10, &colour.repeat(64)))
    }

    fn floats(&self) -> [Vec<u8>; 2] {
        let size = (1u32 << 20 >> self.zoom) as f32;
        let half = size / 2.0;
        [words(&[-half, -half, size].map(f32::to_bits)), words(&[-half, -half, 0.0, half, half, 0.0].map(f32::to_bits))]
    }

    pub fn head(&self, flag: u8, extra: &[u8]) -> Vec<u8> {
        let [origin_and_size, bounds] = self.floats();
        let header = [&words(&[self.id, self.zoom]), &origin_and_size, &bounds, &[flag][..], extra].concat();
        [&b"GTNO\x02\0\0\0"[..], &layer(0, &header)].concat()
    }

    pub fn store_stream(&mut self, size: u32, stream: &[u8]) {
        self.bytes = [self.head(1, &[]), layer(100, &[&words(&[size, stream.len() as u32]), stream].concat())].concat();
    }

    pub fn entry(&self, offset: u32, extra: &[u8]) -> Vec<u8> {
        let [origin_and_size, bounds] = self.floats();
        let numbers = words(&[offset, self.bytes.len() as u32, self.face, self.zoom, self.id]);
        layer(100, &[&string(&self.name), &numbers, &bounds, &origin_and_size, extra].concat())
    }
}

/// A header whose size covers `rest`, and `rest`.
pub fn with_header(count: usize, flag: u8, extra: &[u8], rest: &[u8]) -> Vec<u8> {
    let size = words(&[(35 + extra.len() + rest.len()) as u32]);
    let header = [&b"WMAP"[..], &words(&[3, count as u32]), &[flag], &string("world"), &size, extra].concat();
    [&layer(0, &header), rest].concat()
}

pub fn loose(tiles: &[Tile]) -> Vec<u8> {
    with_header(tiles.len(), 0, &[], &tiles.iter().flat_map(|tile| tile.entry(0, &[])).collect::<Vec<_>>())
}

/// `offset` is given the directory's size and the tile's distance from its end.
pub fn embedded_with(tiles: &[Tile], offset: impl Fn(u32, u32) -> u32) -> Vec<u8> {
    let (size, mut entries, mut data) = (loose(tiles).len() as u32, Vec::new(), Vec::new());
    for tile in tiles {
        entries.extend(tile.entry(offset(size, data.len() as u32), &[]));
        data.extend(&tile.bytes);
    }
    [with_header(tiles.len(), 1, &[], &entries), data].concat()
}

pub fn embedded(tiles: &[Tile]) -> Vec<u8> {
    embedded_with(tiles, |size, distance| size + distance)
}

pub fn folder(tiles: &[Tile]) -> MemoryFolder {
    tiles.iter().map(|tile| (format!("worldmapchunks/{}", tile.name), tile.bytes.clone())).collect()
}

pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    options.bare = true;
    change(&mut options);
    options
}

/// Draws a directory that lists `listed`, of which `present` are at hand.
pub fn render(listed: &[Tile], present: &[Tile], options: &Options) -> Picture {
    WorldDir::read(&loose(listed)).unwrap().render(&Context::new("1.worldDir", &folder(present)), options).unwrap()
}

/// Over red, green and blue.
pub fn psnr(a: &Image, b: &Image) -> f64 {
    assert_eq!((a.width(), a.height()), (b.width(), b.height()));
    let pairs = a.rgba().iter().zip(b.rgba()).enumerate().filter(|(at, _)| at % 4 != 3);
    let squares: f64 = pairs.map(|(_, (a, b))| f64::from(a.abs_diff(*b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * f64::from(a.width() * a.height() * 3) / squares).log10()
}

/// Top to bottom.
pub fn mirrored(image: &Image) -> Image {
    let rows: Vec<_> = image.rgba().chunks(4 * image.width() as usize).rev().collect();
    Image::from_rgba(image.width(), image.height(), rows.concat()).unwrap()
}

pub fn is_opaque(image: &Image) -> bool {
    image.rgba().chunks(4).all(|pixel| pixel[3] == 255)
}

/// A layer of a `.zone`, behind its marker.
pub fn marked(id: u32, body: &[u8]) -> Vec<u8> {
    [&0x12ED_5A12_ED5B_12ED_u64.to_le_bytes()[..], &layer(id, body)].concat()
}

/// A `.zone` whose `range` is face, min x, max x, min y and max y. Some layers have the marker, and some are unknown.
pub fn zone_file(range: [u32; 5]) -> Vec<u8> {
    let chunks = [layer(0x10101, &words(&[range[1], range[3], 7])), marked(0x10000, &words(&range))].concat();
    let bounds = words(&[-700.0, -500.0, 0.0, 700.0, 500.0, 90.0].map(f32::to_bits));
    let root = [marked(0x20000, b"sky"), marked(0x21000, &bounds), marked(0x20400, &chunks)].concat();
    [&b"ZONE"[..], &words(&[8, 1, 2]), &string("Secret Name"), &marked(0x30000, &root)].concat()
}

pub fn codes(findings: &[Finding]) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.code).collect()
}

pub fn pixel(image: &Image, x: u32, y: u32) -> [u8; 4] {
    image.rgba().as_chunks().0[(y * image.width() + x) as usize]
}
