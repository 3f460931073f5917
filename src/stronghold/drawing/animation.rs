//! The build order as an animated PNG.

use rayon::prelude::*;

use crate::picture::Image;
use crate::stronghold::{CastleFile, Options};
use crate::{Context, Result};

/// A longer build shows several steps a frame.
const MOST_FRAMES: usize = 150;
const FRAME_MILLISECONDS: u16 = 100;
const FINAL_MILLISECONDS: u16 = 3000;

impl CastleFile {
    /// The castle being built, up to [`Options::step`], as an APNG. A viewer without animation shows the last frame.
    pub fn animate(&self, context: &Context<'_>, options: &Options) -> Result<Vec<u8>> {
        let castle = self.castle()?;
        let last = options.step.unwrap_or(usize::MAX).min(castle.last_step());
        let building = castle.numbered_steps().filter(|(number, step)| *number < last && !step.placements.is_empty());
        let mut steps: Vec<usize> = building.map(|(number, _)| number).collect();
        steps = steps.iter().copied().step_by(steps.len().div_ceil(MOST_FRAMES).max(1)).chain([last]).collect();
        let frame = |step: usize| super::draw(&castle, context.name, Some(step), options.bare, &[]).to_image();

        let still = frame(last)?;
        let mut bytes = Vec::new();
        let mut encoder = Image::png_encoder(&mut bytes, still.width(), still.height());
        encoder
            .set_animated(steps.len() as u32, 0)
            .and_then(|()| encoder.set_sep_def_img(true))
            .map_err(Image::png_error)?;
        let mut writer = encoder.write_header().map_err(Image::png_error)?;
        writer.write_image_data(still.rgba()).map_err(Image::png_error)?;
        let (mut previous, mut done) = (None, 0);
        for batch in steps.chunks(rayon::current_num_threads().min(8)) {
            for image in batch.par_iter().map(|&step| frame(step)).collect::<Result<Vec<_>>>()? {
                done += 1;
                let delay = if done == steps.len() { FINAL_MILLISECONDS } else { FRAME_MILLISECONDS };
                writer.set_frame_delay(delay, 1000).map_err(Image::png_error)?;
                writer.set_blend_op(png::BlendOp::Over).map_err(Image::png_error)?;
                writer.write_image_data(&changed(previous.as_ref(), &image)).map_err(Image::png_error)?;
                previous = Some(image);
                (context.progress)(done as u64, steps.len() as u64);
            }
        }
        writer.finish().map_err(Image::png_error)?;
        Ok(bytes)
    }
}

/// The frame with its unchanged pixels clear, which packs to almost nothing.
fn changed(previous: Option<&Image>, image: &Image) -> Vec<u8> {
    let mut pixels = image.rgba().to_vec();
    let before = previous.map_or(&[][..], |previous| previous.rgba().as_chunks::<4>().0);
    pixels
        .as_chunks_mut::<4>()
        .0
        .iter_mut()
        .zip(before)
        .filter(|(now, before)| now == before)
        .for_each(|(now, _)| *now = [0; 4]);
    pixels
}
