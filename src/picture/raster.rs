//! From shapes to pixels.

use tiny_skia::{
    ColorU8, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform,
};

use super::drawing::Shape;
use super::{Align, Colour, Image, PIXELS, Picture, Rect, Style, font};
use crate::{Error, Result};

impl Picture {
    /// The picture as pixels.
    pub fn to_image(&self) -> Result<Image> {
        self.plain_image().map_or_else(|| rasterise(self), |image| Ok(image.clone()))
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        self.plain_image().map_or_else(|| self.to_image()?.to_png(), Image::to_png)
    }

    /// The image that is the whole picture. It bypasses drawing, which would round the colours of faint pixels.
    fn plain_image(&self) -> Option<&Image> {
        match self.shapes.as_slice() {
            [Shape::Image(place, image)] if *place == self.bounds() => {
                Some(image).filter(|image| (image.width(), image.height()) == (self.width, self.height))
            }
            _ => None,
        }
    }
}

fn rasterise(picture: &Picture) -> Result<Image> {
    let (width, height) = (picture.width, picture.height);
    PIXELS.check(u64::from(width) * u64::from(height))?;
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| Error::refused("the picture has no area"))?;
    for shape in &picture.shapes {
        draw(&mut pixmap, shape);
    }
    let mut pixels = pixmap.take();
    for pixel in pixels.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | 255)) {
        let alpha = u16::from(pixel[3]);
        pixel[..3].iter_mut().for_each(|channel| *channel = ((u16::from(*channel) * 255 + alpha / 2) / alpha) as u8);
    }
    Image::from_rgba(width, height, pixels)
}

/// Gives `None` for a shape with no area, which draws nothing.
pub(super) fn draw(pixmap: &mut Pixmap, shape: &Shape) -> Option<()> {
    match shape {
        Shape::Rect(rect, style) => {
            let rect = tiny_skia::Rect::from_xywh(rect.x, rect.y, rect.width, rect.height)?;
            // Up to a width of 1 tiny-skia draws hairlines, which smear the corners.
            let stroke = style.stroke.map(|(colour, width)| (colour, width.max(1.001)));
            paint_path(pixmap, &PathBuilder::from_rect(rect), Style { stroke, ..*style }, LineJoin::Miter);
        }
        Shape::Circle { centre: [x, y], radius, style } => {
            paint_path(pixmap, &PathBuilder::from_circle(*x, *y, *radius)?, *style, LineJoin::Round);
        }
        Shape::Paths(paths, style) => {
            let mut builder = PathBuilder::new();
            for ([x, y], rest) in paths.iter().filter_map(|points| points.split_first()) {
                builder.move_to(*x, *y);
                rest.iter().for_each(|[x, y]| builder.line_to(*x, *y));
                if style.fill.is_some() {
                    builder.close();
                }
            }
            paint_path(pixmap, &builder.finish()?, *style, LineJoin::Round);
        }
        Shape::Text { at: [x, y], size, align, colour, text } => {
            let shift = match align {
                Align::Left => 0.0,
                Align::Centre => font::text_width(text, *size) / 2.0,
                Align::Right => font::text_width(text, *size),
            };
            paint_path(pixmap, &font::outline(text, *size, [x - shift, *y])?, Style::fill(*colour), LineJoin::Round);
        }
        Shape::Image(place, image) => draw_image(pixmap, *place, image)?,
    }
    Some(())
}

fn paint_path(pixmap: &mut Pixmap, path: &Path, style: Style, line_join: LineJoin) {
    let paint = |Colour([red, green, blue, alpha])| {
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, alpha);
        paint
    };
    if let Some(colour) = style.fill {
        pixmap.fill_path(path, &paint(colour), FillRule::Winding, Transform::identity(), None);
    }
    if let Some((colour, width)) = style.stroke {
        let stroke = Stroke { width, line_join, line_cap: LineCap::Square, ..Stroke::default() };
        pixmap.stroke_path(path, &paint(colour), &stroke, Transform::identity(), None);
    }
}

fn draw_image(pixmap: &mut Pixmap, place: Rect, image: &Image) -> Option<()> {
    let mut source = Pixmap::new(image.width(), image.height())?;
    for (pixel, &[red, green, blue, alpha]) in source.pixels_mut().iter_mut().zip(image.rgba().as_chunks().0) {
        *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
    }
    let stretch = Transform::from_scale(place.width / image.width() as f32, place.height / image.height() as f32);
    pixmap.draw_pixmap(0, 0, source.as_ref(), &PixmapPaint::default(), stretch.post_translate(place.x, place.y), None);
    Some(())
}
