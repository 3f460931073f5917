//! An animated PNG whose frames redraw only small areas of one opaque background.

use std::ops::Range;

use tiny_skia::Pixmap;

use super::{Image, Picture, Rect, raster};
use crate::{Error, Result};

type Pixel = [u8; 4];

pub(crate) struct Animation<'a> {
    writer: png::Writer<&'a mut Vec<u8>>,
    background: Image,
    /// Where frames are drawn. Outside a frame's own areas it holds leftovers.
    sketch: Pixmap,
    /// What a viewer shows after the frames so far; clear before the first.
    shown: Vec<Pixel>,
    is_started: bool,
}

impl<'a> Animation<'a> {
    /// Starts the file in `bytes`. A viewer without animation shows `still`, which has the size of the background.
    pub(crate) fn new(bytes: &'a mut Vec<u8>, still: &Image, background: Image, frames: usize) -> Result<Self> {
        let (width, height) = (still.width(), still.height());
        let mut encoder = Image::png_encoder(bytes, width, height);
        encoder
            .set_animated(frames as u32, 0)
            .and_then(|()| encoder.set_sep_def_img(true))
            .map_err(Image::png_error)?;
        let mut writer = encoder.write_header().map_err(Image::png_error)?;
        writer.write_image_data(still.rgba()).map_err(Image::png_error)?;
        let sketch = Pixmap::new(width, height).ok_or_else(|| Error::refused("the picture has no area"))?;
        Ok(Self { writer, shown: vec![[0; 4]; still.rgba().len() / 4], background, sketch, is_started: false })
    }

    /// Adds a frame in which `areas` show `shapes` over the background, and all else stays.
    pub(crate) fn redraw(&mut self, areas: &[Rect], shapes: &Picture, milliseconds: u16) -> Result<()> {
        let whole = [shapes.bounds()];
        let rows = self.rows(if self.is_started { areas } else { &whole });
        for row in &rows {
            let bytes = 4 * row.start..4 * row.end;
            self.sketch.data_mut()[bytes.clone()].copy_from_slice(&self.background.rgba()[bytes]);
        }
        shapes.shapes.iter().for_each(|shape| _ = raster::draw(&mut self.sketch, shape));
        self.write(&rows, milliseconds)
    }

    /// Adds a frame that shows `image`.
    pub(crate) fn show(&mut self, image: &Image, milliseconds: u16) -> Result<()> {
        self.sketch.data_mut().copy_from_slice(image.rgba());
        self.write(&self.rows(&[Rect::new(0.0, 0.0, image.width() as f32, image.height() as f32)]), milliseconds)
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.writer.finish().map_err(Image::png_error)
    }

    /// The pixels of the areas, as runs within a row.
    fn rows(&self, areas: &[Rect]) -> Vec<Range<usize>> {
        let (width, height) = (self.sketch.width() as usize, self.sketch.height() as usize);
        let span = |from: f32, size: f32, most: usize| (from as usize).min(most)..((from + size) as usize).min(most);
        let rows = |area: &Rect| {
            let columns = span(area.x, area.width, width);
            span(area.y, area.height, height).map(move |y| y * width + columns.start..y * width + columns.end)
        };
        areas.iter().flat_map(rows).filter(|row| !row.is_empty()).collect()
    }

    /// Writes the box around the pixels that changed. Its other pixels are clear, which packs to almost nothing.
    fn write(&mut self, rows: &[Range<usize>], milliseconds: u16) -> Result<()> {
        let (width, sketch) = (self.sketch.width() as usize, self.sketch.data().as_chunks::<4>().0);
        let changed: Vec<&Range<usize>> =
            rows.iter().filter(|&row| sketch[row.clone()] != self.shown[row.clone()]).collect();
        let span = |ends: &dyn Fn(&Range<usize>) -> [usize; 2]| {
            let all = changed.iter().map(|row| ends(row));
            all.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0, 1])
        };
        let [left, right] = span(&|row| [row.start % width, row.start % width + row.len()]);
        let [top, bottom] = span(&|row| [row.start / width, row.start / width + 1]);
        let mut frame = vec![0; 4 * (right - left) * (bottom - top)];
        for row in changed {
            let start = (row.start / width - top) * (right - left) + row.start % width - left;
            let pixels = frame.as_chunks_mut().0[start..].iter_mut().zip(&sketch[row.clone()]);
            for ((pixel, now), shown) in
                pixels.zip(&mut self.shown[row.clone()]).filter(|((_, now), shown)| now != shown)
            {
                (*pixel, *shown) = (*now, *now);
            }
        }
        // Filters help a whole picture, and only cost time on one that is mostly clear.
        if std::mem::replace(&mut self.is_started, true) {
            self.writer.set_filter(png::Filter::NoFilter);
        }
        let writer = &mut self.writer;
        (writer.reset_frame_position())
            .and_then(|()| writer.set_frame_dimension((right - left) as u32, (bottom - top) as u32))
            .and_then(|()| writer.set_frame_position(left as u32, top as u32))
            .and_then(|()| writer.set_frame_delay(milliseconds, 1000))
            .and_then(|()| writer.set_blend_op(png::BlendOp::Over))
            .and_then(|()| writer.write_image_data(&frame))
            .map_err(Image::png_error)
    }
}
