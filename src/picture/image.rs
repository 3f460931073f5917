//! Pixels, and their PNG form.

use std::io;

use super::Colour;
use crate::binary::Limit;
use crate::{Error, Result};

pub(crate) const PIXELS: Limit = Limit::new("pixels in a picture", 1 << 27);

/// Rows of RGBA pixels from the top, 8 bits a channel, with straight alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<u8>,
}

impl Image {
    pub(crate) fn filled(width: u32, height: u32, colour: Colour) -> Result<Self> {
        let pixels = PIXELS.check(u64::from(width) * u64::from(height))?;
        Self::from_rgba(width, height, vec![colour.0; pixels].into_flattened())
    }

    /// An image of `width` x `height` pixels of four bytes each.
    pub fn from_rgba(width: u32, height: u32, pixels: Vec<u8>) -> Result<Self> {
        if pixels.is_empty() || u128::from(width) * u128::from(height) * 4 != pixels.len() as u128 {
            return Err(Error::refused(format!("{} bytes are no picture of {width} x {height} pixels", pixels.len())));
        }
        Ok(Self { width, height, pixels })
    }

    /// Reads a PNG of any colour type and depth.
    pub fn from_png(bytes: &[u8]) -> Result<Self> {
        let unreadable = |error: png::DecodingError| Error::malformed(format!("not a readable PNG: {error}"));
        let mut decoder = png::Decoder::new(io::Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
        // Editors can store many megabytes of history as text.
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let (width, height) = reader.info().size();
        let count = PIXELS.check(u64::from(width) * u64::from(height))?;
        // Deflate packs at most 1,032 to 1, so a short file cannot hold a large picture.
        if count as u64 * reader.info().bits_per_pixel() as u64 / 8 > bytes.len() as u64 * 1032 {
            return Err(Error::truncated(format!("the PNG is too short for its {width} x {height} pixels")));
        }
        let channels = reader.output_color_type().0.samples();
        let mut pixels = vec![0; count * channels];
        reader.next_frame(&mut pixels).map_err(unreadable)?;
        if channels == 2 {
            pixels = pixels.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
        }
        Self::from_rgba(width, height, pixels)
    }

    /// The image as a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut writer =
            Self::png_encoder(&mut bytes, self.width, self.height).write_header().map_err(Self::png_error)?;
        writer.write_image_data(&self.pixels).and_then(|()| writer.finish()).map_err(Self::png_error)?;
        Ok(bytes)
    }

    /// An RGBA encoder with the project's settings, for pictures that are streamed or animated.
    pub(crate) fn png_encoder<W: io::Write>(sink: W, width: u32, height: u32) -> png::Encoder<'static, W> {
        let mut encoder = png::Encoder::new(sink, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder
    }

    pub(crate) fn png_error(error: png::EncodingError) -> Error {
        match error {
            png::EncodingError::IoError(error) => error.into(),
            other => Error::refused(format!("cannot write the PNG: {other}")),
        }
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The pixels, four bytes each.
    pub fn rgba(&self) -> &[u8] {
        &self.pixels
    }

    pub(crate) fn row(&self, y: u32) -> &[[u8; 4]] {
        &self.pixels.as_chunks().0[y as usize * self.width as usize..][..self.width as usize]
    }

    pub(crate) fn row_mut(&mut self, y: u32) -> &mut [[u8; 4]] {
        &mut self.pixels.as_chunks_mut().0[y as usize * self.width as usize..][..self.width as usize]
    }

    /// Copies `other` over this image with its top left at `x`, `y`. What falls outside is left out.
    pub(crate) fn paste(&mut self, other: &Self, x: i64, y: i64) {
        let overlap = |at: i64, inner: u32, outer: u32| at.max(0)..(at + i64::from(inner)).min(outer.into());
        let columns = overlap(x, other.width, self.width);
        for row in overlap(y, other.height, self.height).filter(|_| !columns.is_empty()) {
            let source = &other.row((row - y) as u32)[(columns.start - x) as usize..(columns.end - x) as usize];
            self.row_mut(row as u32)[columns.start as usize..columns.end as usize].copy_from_slice(source);
        }
    }

    /// The rectangle at `x`, `y`. What lies outside this image is transparent.
    pub(crate) fn crop(&self, x: i64, y: i64, width: u32, height: u32) -> Result<Self> {
        let mut part = Self::filled(width, height, Colour::CLEAR)?;
        part.paste(self, -x, -y);
        Ok(part)
    }

    /// The image at another size: averaged where it shrinks, repeated where it grows.
    pub(crate) fn resized(&self, width: u32, height: u32) -> Result<Self> {
        let span = |at: u32, new: u32, old: u32| {
            let edge = |at: u32| (u64::from(at) * u64::from(old) / u64::from(new)) as u32;
            edge(at)..edge(at + 1).max(edge(at) + 1)
        };
        let mut resized = Self::filled(width, height, Colour::CLEAR)?;
        for y in 0..height {
            let rows = span(y, height, self.height);
            for (x, pixel) in (0..).zip(resized.row_mut(y)) {
                let columns = span(x, width, self.width);
                let mut sum = [0u64; 4];
                for source in rows.clone().flat_map(|row| &self.row(row)[columns.start as usize..columns.end as usize])
                {
                    sum = std::array::from_fn(|at| sum[at] + u64::from(source[at]));
                }
                let area = (rows.len() * columns.len()) as u64;
                *pixel = sum.map(|total| ((total + area / 2) / area) as u8);
            }
        }
        Ok(resized)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({} x {})", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cropping_resizing_and_png_keep_the_pixels() {
        let image = Image::from_rgba(2, 1, vec![0, 10, 20, 30, 100, 110, 120, 130]).unwrap();
        assert_eq!(image.crop(1, 0, 2, 1).unwrap().rgba(), [100, 110, 120, 130, 0, 0, 0, 0]);
        assert_eq!(image.resized(1, 1).unwrap().rgba(), [50, 60, 70, 80]);
        assert_eq!(image.resized(4, 2).unwrap().resized(2, 1).unwrap(), image);
        assert_eq!(Image::from_png(&image.to_png().unwrap()).unwrap(), image);
    }
}
