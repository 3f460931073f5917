//! The game's coordinates along the edges of a map.

use super::mosaic::GameArea;
use crate::picture::{Align, Colour, Picture, round_step};

const SIZE: f32 = 11.0;
const TICK: f32 = 4.0;
/// The room that the axes need to the left of the map, and below it, beyond the margin.
pub(super) const ROOM: [f32; 2] = [28.0, 12.0];
/// The least distance between ticks, in pixels.
const SPACING: f64 = 64.0;

/// Ticks on the left and the bottom edge of `area`, in a map whose top left is at `left`, `top`.
pub(super) fn draw(picture: &mut Picture, area: &GameArea, [left, top]: [f32; 2]) {
    let (left, top) = (left + area.x as f32, top + area.y as f32);
    let bottom = top + area.height as f32;
    for (label, along) in ticks(area, 0) {
        picture.line([left + along, bottom], [left + along, bottom + TICK], Colour::FAINT_INK, 1.0);
        picture.text([left + along, bottom + TICK + 9.0], SIZE, Align::Centre, Colour::FAINT_INK, &label);
    }
    for (label, along) in ticks(area, 1) {
        picture.line([left - TICK, top + along], [left, top + along], Colour::FAINT_INK, 1.0);
        picture.text([left - TICK - 3.0, top + along], SIZE, Align::Right, Colour::FAINT_INK, &label);
    }
}

/// Each round coordinate in the area, and its distance in pixels from the top left corner.
fn ticks(area: &GameArea, axis: usize) -> impl Iterator<Item = (String, f32)> {
    let (start, end, step) = (area.corner[axis], area.far_corner()[axis], area.step[axis]);
    let interval = round_step((SPACING * step.abs()).max(1.0));
    let numbers = (start.min(end) / interval).ceil() as i64..=(start.max(end) / interval).floor() as i64;
    numbers.map(move |number| {
        let at = number as f64 * interval;
        (at.to_string(), ((at - start) / step).floor() as f32 + 0.5)
    })
}

/// `x -768 to 768, y -512 to 512`.
pub(super) fn extent(area: &GameArea) -> String {
    let span = |axis: usize| {
        let (start, end) = (area.corner[axis], area.far_corner()[axis]);
        format!("{:.0} to {:.0}", start.min(end), start.max(end))
    };
    format!("x {}, y {}", span(0), span(1))
}
