//! Where a tile lies on its cube face, and the fields and the name that say so.

/// An entry id has two bits a zoom.
pub(super) const FINEST_ZOOM: u32 = 16;
/// At this zoom a tile is one terrain chunk.
const CHUNK_ZOOM: u32 = 11;
/// In metres.
pub(super) const CHUNK_SIDE: f64 = 512.0;
pub(super) const FACES: u32 = 6;

/// The fields that a tile and its entry both have.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Frame {
    pub(super) entry_id: u32,
    pub(super) zoom: u32,
    pub(super) origin: [f32; 2],
    pub(super) size: f32,
    pub(super) bounds_min: [f32; 3],
    pub(super) bounds_max: [f32; 3],
}

impl Frame {
    pub(super) fn cell(&self) -> Option<Cell> {
        Cell::of(self.entry_id, self.zoom)
    }

    /// Each field that differs, with its value here and in `other`.
    pub(super) fn differences(&self, other: &Self) -> Vec<(&'static str, String, String)> {
        let fields = |frame: &Self| {
            // Adding zero turns -0 into 0.
            let floats = |values: &[f32]| values.iter().map(|v| (v + 0.0).to_string()).collect::<Vec<_>>().join(", ");
            [
                ("entry_id", frame.entry_id.to_string()),
                ("zoom", frame.zoom.to_string()),
                ("origin", format!("({})", floats(&frame.origin))),
                ("size", floats(&[frame.size])),
                ("bounds_min", format!("({})", floats(&frame.bounds_min))),
                ("bounds_max", format!("({})", floats(&frame.bounds_max))),
            ]
        };
        let pairs = fields(self).into_iter().zip(fields(other));
        pairs.filter(|(ours, theirs)| ours != theirs).map(|((key, ours), (_, theirs))| (key, ours, theirs)).collect()
    }
}

/// A square of the quadtree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Cell {
    pub(super) zoom: u32,
    pub(super) x: u32,
    pub(super) y: u32,
}

impl Cell {
    /// Follows the path in `entry_id`, whose lowest two bits are the root's choice.
    pub(super) fn of(entry_id: u32, zoom: u32) -> Option<Self> {
        let gather = |bit: u32| (0..zoom).fold(0, |sum, step| 2 * sum + (entry_id >> (2 * step + bit) & 1));
        (zoom <= FINEST_ZOOM).then(|| Self { zoom, x: gather(0), y: gather(1) })
    }

    pub(super) fn entry_id(self) -> u32 {
        let choice = |depth: u32| (self.x >> depth & 1) | (self.y >> depth & 1) << 1;
        (0..self.zoom).fold(0, |id, depth| id << 2 | choice(depth))
    }

    /// The side in world units.
    pub(super) fn side(self) -> f32 {
        (1u32 << (20 - self.zoom)) as f32
    }

    /// In metres from the face's corner.
    pub(super) fn centre(self) -> [f64; 2] {
        [self.x, self.y].map(|at| (f64::from(at) + 0.5) * f64::from(self.side()))
    }

    /// The cell of a coarser `zoom` that holds this one.
    pub(super) fn ancestor(self, zoom: u32) -> Self {
        Self { zoom, x: self.x >> (self.zoom - zoom), y: self.y >> (self.zoom - zoom) }
    }

    pub(super) fn area(self) -> Area {
        let [start, end] = [0, 1].map(|step| [self.x, self.y].map(|at| (at + step) << (FINEST_ZOOM - self.zoom)));
        Area { start, end }
    }

    /// The names of the first and the last terrain chunk that the cell covers.
    pub(super) fn chunks(self, face: u32) -> [String; 2] {
        let Area { start, end } = self.area();
        [start, end.map(|at| at - 1)].map(|corner| {
            let [x, y] = corner.map(|at| at >> (FINEST_ZOOM - CHUNK_ZOOM));
            format!("{face}_{x:04}_{y:04}")
        })
    }
}

/// A rectangle of a face, in cells of the finest zoom.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Area {
    pub(super) start: [u32; 2],
    pub(super) end: [u32; 2],
}

impl Area {
    pub(super) fn around(cells: impl IntoIterator<Item = Cell>) -> Option<Self> {
        cells.into_iter().map(Cell::area).reduce(|a, b| Self {
            start: [0, 1].map(|axis| a.start[axis].min(b.start[axis])),
            end: [0, 1].map(|axis| a.end[axis].max(b.end[axis])),
        })
    }

    /// The south-west corner, in metres from the face's.
    pub(super) fn corner(self) -> [f64; 2] {
        self.start.map(|at| f64::from(at) * CHUNK_SIDE / f64::from(1 << (FINEST_ZOOM - CHUNK_ZOOM)))
    }

    pub(super) fn meets(self, other: Self) -> bool {
        (0..2).all(|axis| self.start[axis] < other.end[axis] && other.start[axis] < self.end[axis])
    }

    /// Width and height in cells of `zoom`.
    pub(super) fn span(self, zoom: u32) -> [u64; 2] {
        [0, 1].map(|axis| u64::from((self.end[axis] - self.start[axis]) >> (FINEST_ZOOM - zoom)))
    }
}

/// The name that the game's files give a tile.
pub(super) fn name_for(face: u32, zoom: u32, entry_id: u32) -> String {
    format!("{face}_{zoom:02}_{entry_id:010}_opt.worldMap")
}

/// The face, zoom and entry id that a name starts with.
pub(super) fn parse_name(name: &str) -> Option<[u32; 3]> {
    let mut parts = name.split(['_', '.']).map(|part| part.parse().ok());
    Some([parts.next()??, parts.next()??, parts.next()??])
}

/// Whether `name` can only mean a file directly inside a folder, on any system.
pub(super) fn is_plain_name(name: &str) -> bool {
    let is_special = |c: char| c.is_control() || "/\\:*?\"<>|".contains(c);
    !(name.is_empty() || name.len() > 240 || name.ends_with(['.', ' ']) || name.contains(is_special))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_entries_of_zone_12_form_one_chain() {
        let published = [
            (7, 14042, 27, 109),
            (8, 63194, 55, 219),
            (9, 259802, 111, 439),
            (10, 259802, 222, 878),
            (11, 259802, 444, 1756),
        ];
        for (zoom, entry_id, x, y) in published {
            let cell = Cell { zoom, x, y };
            assert_eq!((Cell::of(entry_id, zoom), cell.entry_id()), (Some(cell), entry_id));
            assert_eq!(cell.ancestor(7), Cell { zoom: 7, x: 27, y: 109 });
        }
        assert_eq!(Cell { zoom: 10, x: 222, y: 878 }.chunks(5), ["5_0444_1756", "5_0445_1757"]);
    }

    #[test]
    fn the_ends_of_the_zoom_range_hold() {
        assert_eq!(Cell::of(u32::MAX, 16).unwrap().chunks(0), ["0_2047_2047", "0_2047_2047"]);
        assert_eq!(Cell::of(0, 0).unwrap().chunks(0), ["0_0000_0000", "0_2047_2047"]);
        assert_eq!(Cell::of(0, 17), None);
    }
}
