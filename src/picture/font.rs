//! The built-in typeface. Arimo has Arial's widths, so an SVG lays out like the PNG.

use std::sync::LazyLock;

use tiny_skia::{Path, PathBuilder};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

static FACE: LazyLock<Face<'static>> = LazyLock::new(|| {
    Face::parse(include_bytes!("../../assets/Arimo-subset.ttf"), 0).expect("the built-in font is valid")
});

/// Each glyph of `text` with its advance in font units.
fn glyphs(text: &str) -> impl Iterator<Item = (GlyphId, f32)> {
    let glyphs = text.chars().map(|character| FACE.glyph_index(character).unwrap_or_default());
    glyphs.map(|glyph| (glyph, FACE.glyph_hor_advance(glyph).unwrap_or(0).into()))
}

/// The width in pixels of `text` at `size`.
pub(crate) fn text_width(text: &str, size: f32) -> f32 {
    glyphs(text).map(|(_, advance)| advance).sum::<f32>() * size / f32::from(FACE.units_per_em())
}

/// The outline of `text`, starting on the baseline at `origin`.
pub(super) fn outline(text: &str, size: f32, origin: [f32; 2]) -> Option<Path> {
    let mut pen = Pen { path: PathBuilder::new(), origin, scale: size / f32::from(FACE.units_per_em()) };
    for (glyph, advance) in glyphs(text) {
        FACE.outline_glyph(glyph, &mut pen);
        pen.origin[0] += advance * pen.scale;
    }
    pen.path.finish()
}

struct Pen {
    path: PathBuilder,
    origin: [f32; 2],
    scale: f32,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> (f32, f32) {
        (self.origin[0] + x * self.scale, self.origin[1] - y * self.scale)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.place(x, y);
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.place(x, y);
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let ((x1, y1), (x, y)) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let ((x1, y1), (x2, y2), (x, y)) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
