//! Files put together byte by byte from the format's description, without the library's writer.

use worldkiln::titanfall::stbsp::{Options, StbspFile};
use worldkiln::{Context, Finding};

pub const CONCRETE: &str = "world/concrete/concrete_plates_plain_wet_bm";

#[derive(Debug, Clone)]
pub struct RawColumn {
    pub offset: u64,
    pub size: u32,
    pub scale: f32,
    pub corners: [i16; 4],
}

#[derive(Debug, Clone)]
pub struct Raw {
    pub minor: u16,
    /// The lowest cell and the extent.
    pub grid: [i32; 4],
    pub side: u32,
    pub cell_size: f32,
    pub names: Vec<u8>,
    /// Name offset, GUID, and range of texture uses.
    pub materials: Vec<(u32, u64, [u32; 2])>,
    pub textures: Vec<u32>,
    pub uses: Vec<u16>,
    pub columns: Vec<RawColumn>,
    pub data: Vec<u8>,
    pub order: [usize; 6],
    /// Fills the reserved bytes, and this many bytes before each block and at the end.
    pub junk: (u8, usize),
}

/// A version 8.0 key.
pub fn key(material: u16, bin: u16) -> u16 {
    bin << 10 | material
}

impl Raw {
    /// Three materials, two with published GUIDs, and no columns.
    pub fn bare() -> Self {
        Self {
            minor: 0,
            grid: [0; 4],
            side: 4,
            cell_size: 128.0,
            names: format!("{CONCRETE}\0code_private/depth_vsm\0dev/water\0dev/ripples\0").into(),
            materials: vec![(0, 0x3C9A_F4B3_C2D1_E723, [0, 0]), (44, 0x43A9_D8D4_2969_8B9F, [0, 0]), (67, 0, [0, 1])],
            textures: vec![77],
            uses: vec![0],
            columns: Vec::new(),
            data: Vec::new(),
            order: [1, 2, 3, 0, 4, 5],
            junk: (0, 0),
        }
    }

    /// Cells -4,2 to 3,5. Cell -4,3 has three entries and -3,2 has one; the eastern column is empty.
    pub fn small() -> Self {
        Self::small_with(vec![[key(0, 3), 65535], [key(2, 5), 16384], [key(0, 4), 8192]])
    }

    pub fn small_with(histogram: Vec<[u16; 2]>) -> Self {
        let mut cells = vec![Vec::new(); 16];
        (cells[1], cells[4]) = (histogram, vec![[key(2, 1), 32768]]);
        let mut raw = Self { grid: [-4, 2, 7, 3], ..Self::bare() };
        raw.add_column([-4, 2, 0, 6], 1.0 / 65535.0, &cells);
        raw.add_column([0, 2, 4, 6], f32::from_le_bytes([0, 0, 0x80, 0]), &vec![Vec::new(); 16]);
        raw
    }

    pub fn add_column(&mut self, corners: [i16; 4], scale: f32, cells: &[Vec<[u16; 2]>]) {
        let offset = self.data.len();
        for cell in cells {
            self.data.extend((cell.len() as u16).to_le_bytes());
            self.data.extend(cell.as_flattened().iter().flat_map(|half| half.to_le_bytes()));
        }
        self.columns.push(RawColumn { offset: offset as u64, size: (self.data.len() - offset) as u32, scale, corners });
    }

    pub fn bytes(&self) -> Vec<u8> {
        let words = |words: &[u32]| -> Vec<u8> { words.iter().flat_map(|word| word.to_le_bytes()).collect() };
        let material = |&(name, guid, [first, end]): &(u32, u64, [u32; 2])| {
            words(&[name, 0, guid as u32, (guid >> 32) as u32, first, end])
        };
        let column = |column: &RawColumn| {
            let head =
                words(&[column.offset as u32, (column.offset >> 32) as u32, column.size, column.scale.to_bits()]);
            [head, column.corners.map(i16::to_le_bytes).concat()].concat()
        };
        let blocks: [(Vec<u8>, usize); 6] = [
            (self.names.clone(), 1),
            (self.materials.iter().flat_map(material).collect(), 24),
            (words(&self.textures), 4),
            (self.uses.iter().flat_map(|index| index.to_le_bytes()).collect(), 2),
            (self.columns.iter().flat_map(column).collect(), 24),
            (self.data.clone(), 1),
        ];
        let mut out = words(&[0xCB00_CBB5, 8 | u32::from(self.minor) << 16]);
        out.extend(words(&self.grid.map(|value| value as u32)));
        out.extend(words(&[self.side, self.cell_size.to_bits(), self.cell_size.to_bits()]));
        out.resize(392 + self.junk.1, self.junk.0);
        for block in self.order {
            let (bytes, record) = &blocks[block];
            let row = words(&[out.len() as u32, 0, (bytes.len() / record) as u32, 0]);
            out[168 + 16 * block..][..16].copy_from_slice(&row);
            out.extend(bytes);
            out.extend(vec![self.junk.0; self.junk.1]);
        }
        out
    }

    pub fn read(&self) -> StbspFile {
        read(&self.bytes())
    }
}

pub fn read(bytes: &[u8]) -> StbspFile {
    StbspFile::read(bytes, &Options::default()).unwrap()
}

pub fn findings(file: &StbspFile) -> Vec<Finding> {
    file.check(&Context::default(), &Options::default()).unwrap()
}

pub fn codes(file: &StbspFile) -> Vec<&'static str> {
    findings(file).iter().map(|finding| finding.code).collect()
}

#[track_caller]
pub fn assert_kept(bytes: &[u8]) {
    let file = read(bytes);
    assert!(file.to_bytes().unwrap() == bytes, "the bytes changed");
    let text = file.to_json().unwrap();
    assert!(StbspFile::from_json(&text).unwrap().to_bytes().unwrap() == bytes, "the bytes changed by way of {text}");
}
