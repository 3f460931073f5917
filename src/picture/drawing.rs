//! A picture as a list of shapes, so that one description gives both PNG and SVG.

use super::{Colour, Image};
use crate::Finding;
use crate::report::printable;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rect {
    pub(crate) x: f32,
    pub(crate) y: f32,
    pub(crate) width: f32,
    pub(crate) height: f32,
}

impl Rect {
    pub(crate) fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    pub(crate) fn inset(self, by: f32) -> Self {
        Self::new(self.x + by, self.y + by, self.width - 2.0 * by, self.height - 2.0 * by)
    }

    pub(crate) fn centre(self) -> [f32; 2] {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Style {
    pub(super) fill: Option<Colour>,
    pub(super) stroke: Option<(Colour, f32)>,
}

impl Style {
    pub(crate) fn fill(colour: Colour) -> Self {
        Self { fill: Some(colour), stroke: None }
    }

    pub(crate) fn stroke(colour: Colour, width: f32) -> Self {
        Self { fill: None, stroke: Some((colour, width)) }
    }

    pub(crate) fn outlined(self, colour: Colour, width: f32) -> Self {
        Self { stroke: Some((colour, width)), ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Shape {
    Rect(Rect, Style),
    Circle {
        centre: [f32; 2],
        radius: f32,
        style: Style,
    },
    /// Open lines, or closed areas where the style has a fill.
    Paths(Vec<Vec<[f32; 2]>>, Style),
    /// `at` lies on the baseline.
    Text {
        at: [f32; 2],
        size: f32,
        align: Align,
        colour: Colour,
        text: String,
    },
    /// Stretched without smoothing, so that cells stay sharp.
    Image(Rect, Image),
}

/// A drawing of a file, which can be saved as PNG or SVG.
#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) shapes: Vec<Shape>,
    notes: Vec<Finding>,
}

impl Picture {
    /// An empty picture. Coordinates are pixels from the top left.
    pub(crate) fn new(width: u32, height: u32, background: Colour) -> Self {
        let mut picture = Self { width, height, shapes: Vec::new(), notes: Vec::new() };
        if background != Colour::CLEAR {
            picture.rect(picture.bounds(), Style::fill(background));
        }
        picture
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width as f32, self.height as f32)
    }

    pub(crate) fn rect(&mut self, rect: Rect, style: Style) {
        self.shapes.push(Shape::Rect(rect, style));
    }

    pub(crate) fn circle(&mut self, centre: [f32; 2], radius: f32, style: Style) {
        self.shapes.push(Shape::Circle { centre, radius, style });
    }

    /// Lines through each list of points, or areas if `style` has a fill.
    pub(crate) fn paths(&mut self, paths: Vec<Vec<[f32; 2]>>, style: Style) {
        self.shapes.push(Shape::Paths(paths, style));
    }

    pub(crate) fn line(&mut self, from: [f32; 2], to: [f32; 2], colour: Colour, width: f32) {
        self.paths(vec![vec![from, to]], Style::stroke(colour, width));
    }

    /// One line of text, `size` pixels high, whose middle is at the height of `at`.
    pub(crate) fn text(&mut self, at: [f32; 2], size: f32, align: Align, colour: Colour, text: &str) {
        let text = printable(text).chars().take(400).collect();
        self.shapes.push(Shape::Text { at: [at[0], (at[1] + size * 0.35).round()], size, align, colour, text });
    }

    pub(crate) fn image(&mut self, place: Rect, image: Image) {
        self.shapes.push(Shape::Image(place, image));
    }

    /// The same picture without the lines that say `unwanted`.
    pub(crate) fn without_text(mut self, unwanted: &str) -> Self {
        self.shapes.retain(|shape| !matches!(shape, Shape::Text { text, .. } if text == unwanted));
        self
    }

    /// Adds something that whoever asked for the picture should be told.
    pub(crate) fn note(&mut self, note: Finding) {
        self.notes.push(note);
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// What the picture cannot say itself: a reading that was guessed, a part left out, a scale that was forced.
    pub fn notes(&self) -> &[Finding] {
        &self.notes
    }
}

impl From<Image> for Picture {
    fn from(image: Image) -> Self {
        let mut picture = Self::new(image.width(), image.height(), Colour::CLEAR);
        picture.image(picture.bounds(), image);
        picture
    }
}
