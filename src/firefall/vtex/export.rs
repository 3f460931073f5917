//! Writes the pictures of an export as PNG.

use std::io::Write;

use rayon::prelude::*;

use super::codes;
use super::faults;
use super::forms::Form;
use super::grid::check_layer;
use super::plan::Cutout;
use super::plan::Selection;
use super::set::TextureSet;
use super::stitch::Window;
use crate::firefall::AssetId;
use crate::picture::Image;
use crate::report::count;
use crate::{Context, Error, Finding, Progress, Remedy, Result};

const PNG_CHUNK_LEN: usize = 1 << 16;

impl TextureSet {
    /// Streams each picture of `cutout` to its sink as an RGBA PNG, in a few megabytes of memory.
    ///
    /// A tile that cannot be used stays transparent, and is among the findings as an error.
    pub fn write_cutout<W: Write + Send>(
        &self,
        cutout: &Cutout,
        sinks: &mut [W],
        progress: Progress<'_>,
    ) -> Result<Vec<Finding>> {
        self.stream_cutout(cutout, sinks, &Context::default().with_progress(progress))
    }

    /// An asset as a picture in memory, from the first image that has it, with what there is to say about it.
    ///
    /// The default level is the sharpest at hand.
    pub fn asset(&self, asset: AssetId, level: Option<usize>, context: &Context<'_>) -> Result<(Image, Vec<Finding>)> {
        let first = self.cutouts(&Selection::Assets(vec![asset]), level, None)?.into_iter().next();
        let mut cutout = first.ok_or_else(|| Error::refused(format!("no image has asset {asset}")))?;
        cutout.pictures.truncate(1);
        let mut png = [Vec::new()];
        let findings = [self.caveats(), self.stream_cutout(&cutout, &mut png, context)?].concat();
        Ok((Image::from_png(&png[0])?, findings))
    }

    /// [`Self::write_cutout`], which `context` can cancel.
    pub(crate) fn stream_cutout<W: Write + Send>(
        &self,
        cutout: &Cutout,
        sinks: &mut [W],
        context: &Context<'_>,
    ) -> Result<Vec<Finding>> {
        if sinks.len() != cutout.pictures.len() {
            return Err(Error::refused(format!(
                "{} cannot go to {}",
                count(cutout.pictures.len(), "picture"),
                count(sinks.len(), "sink")
            )));
        }
        let (level, layout) = (self.level(cutout.level)?, self.layout());
        let window = Window { level, layout, texels: self.checked_region(cutout.region)?.texels(layout, cutout.level) };
        let [width, height] = window.texels.clone().map(|span| span.len() as u32);
        let writers = sinks.iter_mut().zip(&cutout.pictures).map(|(sink, (layer, name))| {
            let mut encoder = Image::png_encoder(sink, width, height);
            encoder.set_compression(png::Compression::Fast);
            // The label stays with the file, wherever that goes.
            if let Some(guess) = guess(cutout, *layer, name) {
                encoder.add_text_chunk("Comment".to_owned(), guess.message).map_err(Image::png_error)?;
            }
            encoder.write_header().map_err(Image::png_error)
        });
        let mut writers = writers.collect::<Result<Vec<_>>>()?;
        let streams = writers.iter_mut().zip(&cutout.pictures).map(|(writer, (layer, name))| {
            let stream = writer.stream_writer_with_size(PNG_CHUNK_LEN).map_err(Image::png_error)?;
            Ok((check_layer(*layer)?, cutout.form_of(name), stream))
        });
        let mut streams = streams.collect::<Result<Vec<_>>>()?;
        let gaps = window.for_each_band(context, |band| {
            streams.par_iter_mut().try_for_each(|(layer, form, stream)| {
                let mut buffer = Vec::new();
                band.for_each_line(*layer, |line, present| {
                    Ok(stream.write_all(form.apply(line, present, &mut buffer).as_flattened())?)
                })
            })
        })?;
        streams.into_iter().try_for_each(|(.., stream)| stream.finish()).map_err(Image::png_error)?;
        writers.into_iter().try_for_each(png::Writer::finish).map_err(Image::png_error)?;

        let mut findings = faults::describe(self, level, &gaps.faults, 1);
        if let Some(last) = findings.pop() {
            let last =
                last.with_fix("such tiles are left transparent").with_remedy(Remedy::job("check"), "tells the cause");
            findings.push(last.with_remedy(Remedy::option("level"), "takes another level"));
        }
        if gaps.empty > 0 {
            let message = format!(
                "region {} has no tile in {} of level {}; they are transparent",
                cutout.region,
                count(gaps.empty, "place"),
                cutout.level
            );
            findings.push(codes::TILES_EMPTY.finding(message).with("level", cutout.level).with("tiles", gaps.empty));
        }
        findings.extend(cutout.pictures.iter().filter_map(|(layer, name)| guess(cutout, *layer, name)));
        Ok(findings)
    }
}

/// What a picture takes for granted, unless it holds the stored channels.
fn guess(cutout: &Cutout, layer: usize, name: &str) -> Option<Finding> {
    let (code, guess) = match cutout.form_of(name) {
        Form::Stored => return None,
        Form::Opaque => (codes::ALPHA_DROPPED, format!("the alpha of layer {layer} is taken to be no opacity")),
        Form::Normals(packing) => {
            (codes::NORMALS_DECODED, format!("layer {layer} looks like a normal map with {}", packing.words()))
        }
    };
    Some(code.finding(format!("{name} is a guess: {guess}")).with("picture", name))
}
