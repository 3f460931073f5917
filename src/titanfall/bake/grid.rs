//! The cells and columns that a bake fills.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, vec2};

use crate::titanfall::stbsp;

pub(super) const CELL_SIZE: f32 = stbsp::CELL_SIZE;
pub(super) const CELLS_PER_SIDE: i32 = stbsp::COLUMN_SIDE as i32;

pub(super) fn cell_at(place: Vec2) -> [i32; 2] {
    // `floor` is a call into the system's library on CPUs that must be assumed to lack SSE4.1.
    (place / CELL_SIZE).to_array().map(|cells| (cells as i32).saturating_sub(i32::from(cells as i32 as f32 > cells)))
}

pub(super) fn corner_of([x, y]: [i32; 2]) -> Vec2 {
    vec2(x as f32, y as f32) * CELL_SIZE
}

/// A column's place, counted in columns from the world's origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ColumnAt(pub [i32; 2]);

impl ColumnAt {
    pub fn holding(cell: [i32; 2]) -> Self {
        Self(cell.map(|part| part.div_euclid(CELLS_PER_SIDE)))
    }

    pub fn first_cell(self) -> [i32; 2] {
        self.0.map(|part| part * CELLS_PER_SIDE)
    }

    pub fn cells(self) -> impl Iterator<Item = [i32; 2]> {
        let [x, y] = self.first_cell();
        (0..CELLS_PER_SIDE).flat_map(move |dx| (0..CELLS_PER_SIDE).map(move |dy| [x + dx, y + dy]))
    }
}

pub(super) struct CellProbes {
    pub cell: [i32; 2],
    pub eyes: Vec<Vec3>,
}

pub(super) fn sort_into_columns(eyes: impl IntoIterator<Item = Vec3>) -> BTreeMap<ColumnAt, Vec<CellProbes>> {
    let mut cells = BTreeMap::<[i32; 2], Vec<Vec3>>::new();
    for eye in eyes {
        cells.entry(cell_at(eye.xy())).or_default().push(eye);
    }
    let mut columns = BTreeMap::<ColumnAt, Vec<CellProbes>>::new();
    for (cell, eyes) in cells {
        columns.entry(ColumnAt::holding(cell)).or_default().push(CellProbes { cell, eyes });
    }
    columns
}

/// A rectangle of cells, both ends included.
#[derive(Clone, Copy)]
pub(super) struct CellRange {
    first: IVec2,
    last: IVec2,
}

impl CellRange {
    pub const ALL: Self = Self { first: IVec2::MIN, last: IVec2::MAX };

    pub fn new(first: [i32; 2], last: [i32; 2]) -> Self {
        Self { first: first.into(), last: last.into() }
    }

    pub fn join(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    pub fn within(self, other: Self) -> Option<Self> {
        let (first, last) = (self.first.max(other.first), self.last.min(other.last));
        first.cmple(last).all().then_some(Self { first, last })
    }

    pub fn grown(self, cells: i32) -> Self {
        Self {
            first: self.first.saturating_sub(IVec2::splat(cells)),
            last: self.last.saturating_add(IVec2::splat(cells)),
        }
    }

    /// The place of a cell among those of all [`columns`](Self::columns), if it is in one.
    pub fn index(self, cell: [i32; 2]) -> Option<usize> {
        let ([first, last], [x, y]) = (self.corner_columns(), ColumnAt::holding(cell).0);
        ((first[0]..=last[0]).contains(&x) && (first[1]..=last[1]).contains(&y)).then(|| {
            let column = (x - first[0]) * (last[1] - first[1] + 1) + y - first[1];
            let [dx, dy] = cell.map(|part| part.rem_euclid(CELLS_PER_SIDE));
            ((column * CELLS_PER_SIDE + dx) * CELLS_PER_SIDE + dy) as usize
        })
    }

    pub fn contains(self, cell: [i32; 2]) -> bool {
        self.within(Self::new(cell, cell)).is_some()
    }

    fn corner_columns(self) -> [[i32; 2]; 2] {
        [self.first, self.last].map(|cell| ColumnAt::holding(cell.into()).0)
    }

    pub fn column_count(self) -> u64 {
        let [first, last] = self.corner_columns();
        (0..2).map(|axis| u64::from(last[axis].abs_diff(first[axis])) + 1).product()
    }

    pub fn columns(self) -> impl Iterator<Item = ColumnAt> {
        let [first, last] = self.corner_columns();
        (first[0]..=last[0]).flat_map(move |x| (first[1]..=last[1]).map(move |y| ColumnAt([x, y])))
    }
}
