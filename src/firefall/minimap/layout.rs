//! Laying out the parts of a zone in one picture of bounded size.

use super::limits::MOSAIC_SIDE;
use super::quadtree::{Area, Cell, FINEST_ZOOM};

/// A face is cut into no more parts than this. What is still far apart then is scaled down.
const MOST_PARTS: usize = 32;
/// An area is mostly empty if its tiles fill less than one in this many of its cells.
pub(super) const SPARSE: u64 = 8;
/// The pixels between parts, which hold a label, unless there are very many parts.
const GAP: u64 = 28;

/// A rectangle of one face, and its place in the picture.
#[derive(Debug, Clone, Copy)]
pub(super) struct Part {
    pub(super) face: u32,
    /// The finest zoom that is drawn.
    pub(super) zoom: u32,
    pub(super) area: Area,
    /// The pixels along a tile of `zoom`.
    pub(super) scale: f64,
    pub(super) corner: [u64; 2],
}

impl Part {
    pub(super) fn size(&self) -> [u64; 2] {
        self.area.span(self.zoom).map(|cells| ((cells as f64 * self.scale).ceil() as u64).max(1))
    }

    pub(super) fn metres_a_pixel(&self) -> f64 {
        f64::from(Cell { zoom: self.zoom, x: 0, y: 0 }.side()) / self.scale
    }

    /// The start and the end of a cell along an axis of the picture. They may lie outside the part.
    pub(super) fn edges(&self, cell: Cell, axis: usize) -> [i64; 2] {
        let (area, unit) = (cell.area(), self.scale / f64::from(1u32 << (FINEST_ZOOM - self.zoom)));
        let pixel = |at: u32| {
            self.corner[axis] as i64 + ((f64::from(at) - f64::from(self.area.start[axis])) * unit).floor() as i64
        };
        let start = pixel(area.start[axis]);
        [start, pixel(area.end[axis]).max(start + 1)]
    }

    /// [`Self::edges`], cut to the part.
    pub(super) fn visible_edges(&self, cell: Cell, axis: usize) -> [i64; 2] {
        let first = self.corner[axis] as i64;
        self.edges(cell, axis).map(|edge| edge.clamp(first, first + self.size()[axis] as i64))
    }
}

/// Cuts cells that do not overlap into groups, along their widest gaps, while a group is mostly empty and `is_large`.
pub(super) fn split(cells: Vec<Cell>, is_large: impl Fn(Area) -> bool) -> Vec<Area> {
    let size = |area: Area| area.span(FINEST_ZOOM).iter().product::<u64>();
    let (mut pending, mut done) = (vec![cells], Vec::new());
    while let Some(mut group) = pending.pop() {
        let Some(area) = Area::around(group.iter().copied()) else { continue };
        let is_sparse = group.iter().map(|cell| size(cell.area())).sum::<u64>() * SPARSE < size(area);
        let has_room = pending.len() + done.len() + 2 <= MOST_PARTS;
        match (is_sparse && has_room && is_large(area)).then(|| widest_gap(&mut group)).flatten() {
            Some((axis, cut)) => {
                let (before, after) = group.into_iter().partition(|cell| cell.area().start[axis] < cut);
                pending.extend([after, before]);
            }
            None => done.push(area),
        }
    }
    done
}

/// The axis and the far end of the widest empty strip.
fn widest_gap(cells: &mut [Cell]) -> Option<(usize, u32)> {
    let mut widest = None;
    for axis in 0..2 {
        cells.sort_by_key(|cell| cell.area().start[axis]);
        let mut reach = cells.first()?.area().end[axis];
        for area in cells.iter().map(|cell| cell.area()) {
            if area.start[axis] > reach {
                widest = widest.max(Some((area.start[axis] - reach, axis, area.start[axis])));
            }
            reach = reach.max(area.end[axis]);
        }
    }
    widest.map(|(_, axis, cut)| (axis, cut))
}

/// Places the parts in rows, halving their scale until the picture has at most `most_pixels`.
///
/// Gives the picture's size and the number of halvings.
pub(super) fn arrange(parts: &mut [Part], most_pixels: u64) -> ([u32; 2], u32) {
    let gap = if parts.len() as u64 * GAP * GAP * 16 <= most_pixels.min(1 << 23) { GAP } else { 0 };
    let mut halvings = 0;
    loop {
        let [width, height] = place_in_rows(parts, gap);
        let fits = width.max(height) <= MOSAIC_SIDE && width * height <= most_pixels;
        if fits || parts.iter().all(|part| part.size() == [1, 1]) {
            return ([width as u32, height as u32], halvings);
        }
        parts.iter_mut().for_each(|part| part.scale /= 2.0);
        halvings += 1;
    }
}

fn place_in_rows(parts: &mut [Part], gap: u64) -> [u64; 2] {
    let area: f64 = parts.iter().map(|part| part.size().map(|side| (side + gap) as f64).iter().product::<f64>()).sum();
    let row_width = (area.sqrt() * 1.5) as u64;
    let ([mut x, mut y], [mut width, mut height]) = ([0, 0], [1, 1]);
    for part in parts {
        let size = part.size();
        if x > 0 && x + size[0] > row_width {
            [x, y] = [0, height + gap];
        }
        part.corner = [x, y];
        [width, height] = [width.max(x + size[0]), height.max(y + size[1])];
        x += size[0] + gap;
    }
    [width, height]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(places: impl IntoIterator<Item = [u32; 2]>) -> Vec<Cell> {
        places.into_iter().map(|[x, y]| Cell { zoom: 16, x, y }).collect()
    }

    #[test]
    fn distant_groups_come_apart_and_neighbours_stay_together() {
        let areas = split(cells([[0, 0], [9000, 5], [1, 0], [9001, 6]]), |_| true);
        assert_eq!(areas, [Area { start: [0, 0], end: [2, 1] }, Area { start: [9000, 5], end: [9002, 7] }]);
    }

    #[test]
    fn a_diagonal_across_a_whole_face_is_scaled_to_fit() {
        let areas = split(cells((0..65536).map(|at| [at, at])), |_| true);
        let mut parts = [Part { face: 0, zoom: 16, area: areas[0], scale: 8192.0, corner: [0; 2] }];
        assert_eq!((areas.len(), arrange(&mut parts, 1 << 20)), (1, ([1024, 1024], 19)));
        assert_eq!(parts[0].visible_edges(Cell { zoom: 16, x: 65535, y: 0 }, 0), [1023, 1024]);
    }
}
