//! Levels made of rectangles, and their `.bsp`.

pub type Point = [f32; 3];

pub const SKY: &str = "TOOLS\\toolsskybox";
pub const TRANSLUCENT: u32 = 0x10;

#[derive(Clone)]
pub struct Face {
    pub material: String,
    pub flags: u32,
    /// Clockwise from the front.
    pub corners: [Point; 4],
    pub uv: [[f32; 2]; 4],
    pub model: u32,
}

#[derive(Clone, Default)]
pub struct Level {
    pub faces: Vec<Face>,
    pub entities: String,
}

impl Level {
    /// The rectangle between two corners that agree on one axis. It faces up that axis if `facing` is 1, down it if -1.
    /// A texture repeats every 256 units.
    pub fn face(mut self, material: &str, low: Point, high: Point, facing: i8) -> Self {
        let axis = (0..3).find(|&axis| low[axis] == high[axis]).unwrap();
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let mut corners = [low, low, high, high];
        (corners[1][v], corners[3][v]) = (high[v], low[v]);
        if facing < 0 {
            corners.reverse();
        }
        let uv = corners.map(|corner| [corner[u] / 256.0, corner[v] / 256.0]);
        self.faces.push(Face { material: material.to_owned(), flags: 0, corners, uv, model: 0 });
        self
    }

    fn sides(self, material: &str, low: Point, high: Point, outwards: i8) -> Self {
        (0..3).fold(self, |level, axis| {
            let (mut near, mut far) = (high, low);
            (near[axis], far[axis]) = (low[axis], high[axis]);
            level.face(material, low, near, -outwards).face(material, far, high, outwards)
        })
    }

    pub fn solid(self, material: &str, low: Point, high: Point) -> Self {
        self.sides(material, low, high, 1)
    }

    pub fn room(self, material: &str, low: Point, high: Point) -> Self {
        self.sides(material, low, high, -1)
    }

    /// Changes the newest `number` faces.
    pub fn with_last(mut self, number: usize, change: impl FnMut(&mut Face)) -> Self {
        self.faces.iter_mut().rev().take(number).for_each(change);
        self
    }

    pub fn entity(mut self, class: &str, keys: &[(&str, &str)]) -> Self {
        let keys: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
        self.entities += &format!("{{\n\"classname\" \"{class}\"\n{keys}}}\n");
        self
    }

    pub fn spawn(self, origin: &str) -> Self {
        self.entity("info_spawnpoint_human", &[("origin", origin)])
    }

    pub fn lumps(&self) -> Vec<Vec<u8>> {
        let mut lumps = vec![Vec::new(); 128];
        let mut faces: Vec<&Face> = self.faces.iter().collect();
        faces.sort_by_key(|face| face.model);
        for (number, face) in (0_u32..).zip(&faces) {
            let (vertices, stride) = [(0x48, 36), (0x49, 44), (0x47, 20), (0x4A, 28)][(face.flags >> 9 & 3) as usize];
            let first_vertex = (lumps[vertices].len() / stride) as u32;
            for (index, (corner, uv)) in (number * 4..).zip(face.corners.iter().zip(face.uv)) {
                lumps[0x03].extend(words(&corner.map(f32::to_bits), 12));
                lumps[vertices].extend(words(&[index, 0, uv[0].to_bits(), uv[1].to_bits()], stride));
            }
            let name_offset = lumps[0x2B].len() as u32;
            lumps[0x2B].extend(face.material.bytes().chain([0]));
            lumps[0x2C].extend(name_offset.to_le_bytes());
            lumps[0x02].extend(words(&[0, 0, 0, number], 36));
            lumps[0x52].extend(words(&[number, 0, first_vertex], 12));
            lumps[0x4F].extend([0_u16, 1, 2, 0, 2, 3].into_iter().flat_map(u16::to_le_bytes));
            lumps[0x50].extend(words(&[number * 6, 2, 0, 0, 0, number << 16, face.flags], 28));
        }
        for model in 0..=faces.last().map_or(0, |face| face.model) {
            let [first, end] = [model, model + 1].map(|model| faces.partition_point(|face| face.model < model) as u32);
            lumps[0x0E].extend(words(&[0, 0, 0, 0, 0, 0, first, end - first], 32));
        }
        lumps[0] = self.entities.bytes().chain([0]).collect();
        lumps
    }

    pub fn to_bsp(&self) -> Vec<u8> {
        bsp_of(&self.lumps())
    }
}

/// Little-endian words, padded with zeros to `size` bytes.
pub fn words(words: &[u32], size: usize) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).chain(std::iter::repeat(0)).take(size).collect()
}

pub fn bsp_of(lumps: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = [&b"rBSP"[..], &words(&[37, 0, 127], 12)].concat();
    let mut offset = 2064;
    for lump in lumps {
        bytes.extend(words(&[offset, lump.len() as u32], 16));
        offset += lump.len() as u32;
    }
    [bytes, lumps.concat()].concat()
}

/// A closed room of 4 x 4 cells, 512 high.
pub fn cube() -> Level {
    Level::default().room("world/wall", [0.0; 3], [512.0; 3])
}

/// Open ground of 8 x 8 cells.
pub fn field() -> Level {
    Level::default().face("world/ground", [0.0; 3], [1024.0, 1024.0, 0.0], 1)
}
