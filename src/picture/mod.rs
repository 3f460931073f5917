//! Pictures: pixels, and drawings that become PNG or SVG.

mod animation;
mod colour;
mod drawing;
mod font;
mod image;
mod legend;
mod raster;
mod svg;

pub(crate) use animation::Animation;
pub use colour::Colour;
pub use drawing::Picture;
pub(crate) use drawing::{Align, Rect, Style};
pub(crate) use font::text_width;
pub use image::Image;
pub(crate) use image::PIXELS;
pub(crate) use legend::{LEGEND_ROW, round_step};
