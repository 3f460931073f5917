//! Maps made from the format's description, without worldkiln's writer.

use std::collections::BTreeMap;

use worldkiln::stronghold::map::{Footprint, MapFile, Terrain};
use worldkiln::stronghold::{Castle, Step, Tile};
use worldkiln::{Context, Document, Finding, Format, Options};

pub const ROCK: u32 = 0x80;
pub const RIVER: u32 = 0x10_0000;

pub fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A packed part whose stream has only literals, which worldkiln's compressor would not make.
pub fn packed(data: &[u8]) -> Vec<u8> {
    let literals = data.iter().flat_map(|&byte| (0..9).map(move |bit| (u16::from(byte) << 1) >> bit & 1));
    let bits: Vec<u16> = literals.chain((0..16).map(|bit| 0xFF01 >> bit & 1)).collect();
    let bytes = bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |value, &bit| value << 1 | bit as u8));
    let stream: Vec<u8> = [0, 6].into_iter().chain(bytes).collect();
    [words(&[data.len() as i32, stream.len() as i32, crc32fast::hash(data) as i32]), stream].concat()
}

/// A flat, empty map. Its methods take the classic game's section ids.
#[derive(Clone)]
pub struct Draft {
    pub is_definitive: bool,
    pub version: i32,
    pub blocks: Vec<Vec<u8>>,
    pub plain: BTreeMap<u32, Vec<u8>>,
    /// Sections with the compressed flag: id, unpacked size and stored bytes.
    pub packed: Vec<(u32, usize, Vec<u8>)>,
    pub tail: Vec<u8>,
}

impl Draft {
    pub fn classic() -> Self {
        Self::new(false)
    }

    pub fn definitive() -> Self {
        Self::new(true)
    }

    fn new(is_definitive: bool) -> Self {
        let mut description = b"Flat land\0old".to_vec();
        description.resize(1000, 0);
        let blocks = vec![
            packed(b"preview"),
            [words(&[0, 0]), packed(&description)].concat(),
            words(&[0, 0]),
            words(&[1, 0, 0, 0, 0, 0, 2]),
            words(&[3, 0, 1]),
            words(&[0; 20]),
            Vec::new(),
        ];
        let (tiles, player, version) = if is_definitive { (320_800, 22_588, 236) } else { (80_400, 14_836, 172) };
        let layers =
            [(1003, 4), (1037, 1), (1045, 1), (1004, 2), (1012, 2), (1010, 2)].map(|(id, size)| (id, size * tiles));
        let tables = [(1013, 40 * 812), (1014, 30 * 156), (1015, 70 * 1168), (1022, 9 * player), (1107, 3 * 28_056)];
        let mut plain: BTreeMap<_, _> =
            layers.into_iter().chain(tables).map(|(id, size)| (id, vec![0; size])).collect();
        plain.extend([(1044, words(&[0])), (1050, words(&[400])), (1106, words(&[0]))]);
        Self { is_definitive, version, blocks, plain, packed: vec![(1089, 5, packed(b"hello"))], tail: Vec::new() }
    }

    pub fn index(&self, [x, y]: [i32; 2]) -> i32 {
        let side = if self.is_definitive { 800 } else { 400 };
        let (half, rows_left) = (side / 2, side - y);
        if y < half {
            y * (y + 1) + x - (half - 1 - y)
        } else {
            side * (half + 1) - rows_left * (rows_left + 1) + x - (y - half)
        }
    }

    /// Writes the lowest `size` bytes of `value`.
    pub fn put(&mut self, id: u32, offset: usize, size: usize, value: i32) -> &mut Self {
        self.plain.get_mut(&id).unwrap()[offset..offset + size].copy_from_slice(&value.to_le_bytes()[..size]);
        self
    }

    pub fn tile(&mut self, id: u32, tile: [i32; 2], value: u32) -> &mut Self {
        let size = self.plain[&id].len() / self.plain[&1037].len();
        self.put(id, size * self.index(tile) as usize, size, value as i32)
    }

    pub fn player(&mut self, player: usize, offset: usize, value: i32) -> &mut Self {
        self.put(1022, player * self.plain[&1022].len() / 9 + offset, 4, value)
    }

    /// A building of this record and group, on a square of tiles.
    pub fn building(&mut self, record: usize, group: i32, [x, y]: [i32; 2], side: i32, logic: u32) -> &mut Self {
        for (offset, value) in [(0xD0, 2), (0xEE, x), (0xF0, y), (0x2A8, group)] {
            self.put(1013, record * 812 + offset, 2, value);
        }
        for tile in (0..side * side).map(|at| [x + at % side, y + at / side]) {
            self.tile(1012, tile, record as u32).tile(1003, tile, logic);
        }
        self
    }

    /// A player's keep, whose record and group are the player's number.
    pub fn keep(&mut self, player: usize, tile: [i32; 2]) -> &mut Self {
        self.building(player, player as i32, tile, 7, 0x1000_8000).player(player, 0x94, player as i32)
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (magic, slots) = if self.is_definitive { (-2, 200) } else { (-1, 150) };
        let id_of = |id: u32| match id {
            _ if !self.is_definitive => id,
            1013 => 4013,
            1022 => 2022,
            1003 | 1004 | 1010 | 1012 | 1015 | 1037 | 1045 => id + 2000,
            _ => id,
        };
        let plain = self.plain.iter().map(|(&id, data)| (id_of(id), data.len(), 0, data));
        let (mut columns, mut data, mut number) = (vec![vec![0; slots]; 5], Vec::new(), 0);
        for (id, size, flag, stored) in
            plain.chain(self.packed.iter().map(|(id, size, stored)| (*id, *size, 1, stored)))
        {
            let row = [size, stored.len(), id as usize, flag, data.len()];
            columns.iter_mut().zip(row).for_each(|(column, value)| column[number] = value as i32);
            data.extend_from_slice(stored);
            number += 1;
        }
        let blocks = self.blocks.iter().flat_map(|block| [words(&[block.len() as i32]), block.clone()].concat());
        let header = words(&[36 + 20 * slots as i32, data.len() as i32, number as i32, self.version, 0, 0, 0, 0]);
        [words(&[magic]), blocks.collect(), header, words(&columns.concat()), words(&[0]), data, self.tail.clone()]
            .concat()
    }

    pub fn file(&self) -> MapFile {
        MapFile::read(&self.bytes()).unwrap()
    }

    pub fn terrain(&self) -> Terrain {
        self.file().terrain().unwrap()
    }
}

/// The usual keep, and then a step for each item.
pub fn castle(items: &[(&str, &[[i32; 2]])]) -> Castle {
    let mut castle = Castle::with_keep();
    let step =
        |(name, tiles): &(&str, &[[i32; 2]])| Step::new(name.parse().unwrap(), tiles.iter().copied().map(Tile::from));
    castle.steps.extend(items.iter().map(step));
    castle
}

pub fn footprint(items: &[(&str, &[[i32; 2]])]) -> Footprint {
    Footprint::of_castle(&castle(items))
}

pub fn convert(bytes: &[u8], to: Format) -> worldkiln::Result<Vec<u8>> {
    let options = Options::default();
    Ok(Document::read(bytes, &options)?.convert(to, "out", &options)?.bytes)
}

pub fn check(bytes: &[u8]) -> Vec<Finding> {
    let options = Options::default();
    Document::read(bytes, &options).unwrap().check(&Context::default(), &options).unwrap()
}

pub fn codes(findings: &[Finding]) -> Vec<&'static str> {
    findings.iter().map(|finding| finding.code).collect()
}

/// The demo's map.
pub fn sample() -> &'static [u8] {
    static BYTES: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
        Document::samples().unwrap().into_iter().find(|(name, _)| name.ends_with(".map")).unwrap().1
    });
    &BYTES
}
