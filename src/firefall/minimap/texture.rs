//! Recognising and decoding a tile's textures, whose form is not settled.

use std::fmt;
use std::str::FromStr;

use ddsfile::{Dds, DxgiFormat};
use serde::Deserialize;

use super::layers::u32_at;
use super::limits::TEXTURE_SIDE;
use super::tile::Payload;
use super::{Options, WorldMap};
use crate::codec::blocks::BlockFormat;
use crate::firefall::normals::Packing;
use crate::picture::Image;
use crate::report::{count, list};
use crate::{Error, Remedy, Result};

/// One of a tile's two textures.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Layer {
    /// The colours, in layer 10.
    #[default]
    Diffuse,
    /// The normals, in layer 11.
    Normal,
}

impl Layer {
    pub(super) const ALL: [Self; 2] = [Self::Diffuse, Self::Normal];

    pub(super) fn id(self) -> u32 {
        10 + self as u32
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["diffuse", "normal"][*self as usize])
    }
}

impl FromStr for Layer {
    type Err = Error;

    /// Takes the name, in any letter case, or the id.
    fn from_str(text: &str) -> Result<Self> {
        let is_meant = |layer: &Self| text.eq_ignore_ascii_case(&layer.to_string()) || text.parse() == Ok(layer.id());
        Self::ALL.into_iter().find(is_meant).ok_or_else(|| {
            Error::refused(format!("a mini-map has no layer `{text}`")).with_hint("its textures are diffuse and normal")
        })
    }
}

/// How a texture's pixels are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PixelFormat {
    /// Also called DXT1.
    Bc1,
    /// Also called DXT5.
    Bc3,
    /// Bytes of red, green, blue and alpha.
    Rgba,
    /// Bytes of blue, green, red and alpha.
    Bgra,
}

impl PixelFormat {
    fn bytes(self, [width, height]: [u32; 2]) -> u64 {
        let blocks = u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4));
        match self {
            Self::Bc1 => blocks * 8,
            Self::Bc3 => blocks * 16,
            Self::Rgba | Self::Bgra => u64::from(width) * u64::from(height) * 4,
        }
    }

    /// The number of mip levels, from `size` down, that fill exactly `length` bytes.
    fn levels_in(self, size: [u32; 2], length: usize) -> Option<u32> {
        let mut total = 0;
        (1..=size[0].max(size[1]).ilog2() + 1).find(|levels| {
            total += self.bytes(size.map(|side| (side >> (levels - 1)).max(1)));
            total == length as u64
        })
    }
}

impl fmt::Display for PixelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["BC1", "BC3", "RGBA", "BGRA"][*self as usize])
    }
}

impl FromStr for PixelFormat {
    type Err = Error;

    /// Takes `bc1` or `dxt1`, `bc3` or `dxt5`, `rgba` and `bgra`, in any letter case.
    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "bc1" | "dxt1" => Ok(Self::Bc1),
            "bc3" | "dxt5" => Ok(Self::Bc3),
            "rgba" => Ok(Self::Rgba),
            "bgra" => Ok(Self::Bgra),
            _ => Err(Error::refused("the pixel formats are bc1, bc3, rgba and bgra")),
        }
    }
}

/// What to assume about a texture. Whatever is `None` is recognised.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TextureOverride {
    /// How the pixels are stored.
    pub format: Option<PixelFormat>,
    /// Width and height in pixels.
    pub size: Option<[u32; 2]>,
    /// The bytes in the layer before the pixels.
    pub offset: Option<u32>,
    /// Turn each texture upside down. In a map, that is to say that its rows run from the north.
    pub flip: bool,
    /// The edge that a texture's rows start from.
    pub rows: Option<FirstRow>,
}

impl TextureOverride {
    pub(super) fn given_rows(&self) -> Option<FirstRow> {
        self.rows.or(self.flip.then_some(FirstRow::North))
    }
}

/// The edge of its tile that a texture's first row lies along. No source says.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FirstRow {
    /// Rows run the way that y does.
    #[default]
    South,
    /// A texture is north up as it is stored.
    North,
}

impl fmt::Display for FirstRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["south", "north"][*self as usize])
    }
}

impl FromStr for FirstRow {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = [Self::South, Self::North].into_iter().find(|edge| text.eq_ignore_ascii_case(&edge.to_string()));
        found.ok_or_else(|| Error::refused("rows run from the south or the north"))
    }
}

/// How a texture was read. It displays as words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Reading {
    container: Container,
    format: PixelFormat,
    pub(super) size: [u32; 2],
    levels: u32,
    offset: usize,
    /// The fourth byte of a pixel is not its alpha.
    opaque: bool,
    basis: Basis,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Container {
    Dds,
    /// A `u32` length, then the pixels.
    Counted,
    Bare,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Basis {
    Header,
    Length,
    Content,
    Override,
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { format, size: [width, height], levels, offset, .. } = self;
        write!(f, "{format}, {width} x {height}")?;
        if *levels > 1 {
            write!(f, ", {levels} mip levels")?;
        }
        match self.container {
            Container::Dds => f.write_str(", in a DDS file")?,
            Container::Counted => f.write_str(", after its length")?,
            Container::Bare if *offset > 0 => write!(f, ", from byte {offset}")?,
            Container::Bare => f.write_str(", with no header")?,
        }
        f.write_str(match self.basis {
            Basis::Header => "",
            Basis::Length => " (guessed from its length)",
            Basis::Content => " (guessed from its length and content)",
            Basis::Override => " (as told)",
        })
    }
}

impl Reading {
    /// Works out how to read a texture layer, without decoding it.
    pub(super) fn of(data: &[u8], overrides: &TextureOverride) -> Result<Self> {
        let recognised = match overrides.offset {
            Some(offset) => Self::bare(data.get(offset as usize..).unwrap_or_default(), Container::Bare, overrides)
                .map(|reading| Self { offset: offset as usize, ..reading }),
            None => Self::recognise(data, overrides),
        };
        let mut reading = recognised?;
        if overrides.format.is_some() || overrides.size.is_some() || overrides.offset.is_some() {
            reading.basis = Basis::Override;
        }
        let needed = reading.format.bytes(checked_size(reading.size)?);
        match data.len().saturating_sub(reading.offset) {
            available if (available as u64) < needed => Err(Error::truncated(format!(
                "as {reading} it needs {}, but has {}",
                count(needed, "byte"),
                count(available, "byte")
            ))),
            _ => Ok(reading),
        }
    }

    fn recognise(data: &[u8], overrides: &TextureOverride) -> Result<Self> {
        if data.starts_with(b"DDS ") {
            return Self::dds(data, overrides);
        }
        let counted = u32_at(data, 0).and_then(|length| data[4..].get(..length as usize));
        let after_length = |inner: &[u8]| {
            let reading = if inner.starts_with(b"DDS ") {
                Self::dds(inner, overrides)
            } else {
                Self::bare(inner, Container::Counted, overrides)
            };
            reading.map(|reading| Self { offset: reading.offset + 4, ..reading })
        };
        match counted {
            Some(inner) if inner.len() + 4 == data.len() => {
                after_length(inner).or_else(|error| Self::bare(data, Container::Bare, overrides).map_err(|_| error))
            }
            // Bytes may follow the counted pixels, but then the first four may as well be a pixel.
            Some(inner) => {
                Self::bare(data, Container::Bare, overrides).or_else(|error| after_length(inner).map_err(|_| error))
            }
            None => Self::bare(data, Container::Bare, overrides),
        }
    }

    fn dds(data: &[u8], overrides: &TextureOverride) -> Result<Self> {
        const LONGEST_HEADER: usize = 148;
        let dds = Dds::read(&data[..data.len().min(LONGEST_HEADER)])
            .map_err(|_| Error::malformed("its DDS header is damaged or cut off"))?;
        let pixels = &dds.header.spf;
        let stored = match (dds.get_dxgi_format(), pixels.rgb_bit_count, pixels.r_bit_mask, pixels.b_bit_mask) {
            (Some(DxgiFormat::BC1_Typeless | DxgiFormat::BC1_UNorm | DxgiFormat::BC1_UNorm_sRGB), ..) => {
                Some(PixelFormat::Bc1)
            }
            (Some(DxgiFormat::BC3_Typeless | DxgiFormat::BC3_UNorm | DxgiFormat::BC3_UNorm_sRGB), ..) => {
                Some(PixelFormat::Bc3)
            }
            (Some(DxgiFormat::R8G8B8A8_UNorm | DxgiFormat::R8G8B8A8_UNorm_sRGB), ..)
            | (_, Some(32), Some(0xFF), Some(0xFF_0000)) => Some(PixelFormat::Rgba),
            (Some(DxgiFormat::B8G8R8A8_UNorm | DxgiFormat::B8G8R8A8_UNorm_sRGB), ..)
            | (_, Some(32), Some(0xFF_0000), Some(0xFF)) => Some(PixelFormat::Bgra),
            _ => None,
        };
        let format = overrides.format.or(stored).ok_or_else(|| {
            let name = dds.get_dxgi_format().map_or("another pixel format".to_owned(), |format| format!("{format:?}"));
            Error::unsupported(format!("it is a DDS file of {name}, not BC1, BC3, RGBA or BGRA"))
        })?;
        Ok(Self {
            container: Container::Dds,
            format,
            size: overrides.size.unwrap_or([dds.header.width, dds.header.height]),
            levels: dds.get_num_mipmap_levels().max(1),
            offset: if dds.header10.is_some() { LONGEST_HEADER } else { 128 },
            opaque: pixels.rgb_bit_count == Some(32) && pixels.fourcc.is_none() && pixels.a_bit_mask.unwrap_or(0) == 0,
            basis: Basis::Header,
        })
    }

    fn bare(data: &[u8], container: Container, overrides: &TextureOverride) -> Result<Self> {
        let reading = |format, size, levels| Self {
            container,
            format,
            size,
            levels,
            offset: 0,
            opaque: false,
            basis: Basis::Length,
        };
        let formats =
            overrides.format.map_or(vec![PixelFormat::Bc3, PixelFormat::Bc1, PixelFormat::Rgba], |format| vec![format]);
        let sizes = match overrides.size {
            Some(size) => vec![checked_size(size)?],
            None => (2..=TEXTURE_SIDE.max.ilog2()).map(|power| [1 << power; 2]).collect(),
        };
        let fit = |&format: &PixelFormat| {
            // From the largest down, since the last mip levels of a block format are all one block.
            sizes.iter().rev().find_map(|&size| Some(reading(format, size, format.levels_in(size, data.len())?)))
        };
        let side = data.len().isqrt() as u32;
        let is_square_bc3 = side > 0 && side.is_multiple_of(4) && (side as usize).pow(2) == data.len();
        match (formats.iter().filter_map(fit).collect::<Vec<_>>().as_slice(), overrides.format, overrides.size) {
            // BC3 takes as many bytes as RGBA of half the side.
            ([bc3, .., rgba], ..) if container == Container::Bare && rgba.format == PixelFormat::Rgba => {
                Ok(Self { basis: Basis::Content, ..*if repeats_by_block(data) { bc3 } else { rgba } })
            }
            ([first, ..], ..) => Ok(*first),
            (_, Some(format), Some(size)) => Ok(reading(format, size, 1)),
            (_, None | Some(PixelFormat::Bc3), None) if container == Container::Counted && is_square_bc3 => {
                Ok(reading(PixelFormat::Bc3, [side; 2], 1))
            }
            (_, _, size) => Err(Error::unsupported(format!(
                "its {} fit no {} as {}",
                count(data.len(), "byte"),
                size.map_or("square of a power of two".to_owned(), |[x, y]| format!("picture of {x} x {y}")),
                list(&formats, 3).replace(" and ", " or ")
            ))),
        }
    }

    /// Decodes the sharpest mip level of the layer that this reading is of.
    pub(super) fn decode(&self, data: &[u8], flip: bool) -> Result<Image> {
        let [width, height] = self.size;
        let data = &data[self.offset..][..self.format.bytes(self.size) as usize];
        let alpha = |stored: u8| if self.opaque { 255 } else { stored };
        let of_blocks = |format: BlockFormat| {
            Image::from_rgba(width, height, format.decode(data, width as usize, height as usize).unwrap_or_default())
        };
        let mut image = match self.format {
            PixelFormat::Bc1 => of_blocks(BlockFormat::Bc1)?,
            PixelFormat::Bc3 => of_blocks(BlockFormat::Bc3)?,
            PixelFormat::Rgba | PixelFormat::Bgra => {
                let red = if self.format == PixelFormat::Rgba { 0 } else { 2 };
                let pixels =
                    data.as_chunks::<4>().0.iter().map(|pixel| [pixel[red], pixel[1], pixel[2 - red], alpha(pixel[3])]);
                Image::from_rgba(width, height, pixels.collect::<Vec<_>>().into_flattened())?
            }
        };
        if flip {
            turn_over(&mut image);
        }
        Ok(image)
    }
}

fn checked_size(size: [u32; 2]) -> Result<[u32; 2]> {
    TEXTURE_SIDE.check(size[0].max(size[1]))?;
    if size.contains(&0) { Err(Error::malformed("it has no width or no height")) } else { Ok(size) }
}

/// Whether bytes are more like those a block of 16 away than those a pixel of 4 away. In a picture they are not.
fn repeats_by_block(data: &[u8]) -> bool {
    const SAMPLES: usize = 512;
    let pairs = data.as_chunks::<32>().0;
    let distance = |lag: usize| -> u64 {
        let sampled = pairs.iter().step_by((pairs.len() / SAMPLES) | 1);
        sampled.flat_map(|pair| (0..16).map(move |at| u64::from(pair[at].abs_diff(pair[at + lag])))).sum()
    };
    distance(4) * 8 > distance(16) * 9
}

/// Mirrors an image top to bottom.
pub(super) fn turn_over(image: &mut Image) {
    for top in 0..image.height() / 2 {
        let mut row = image.row(top).to_vec();
        image.row_mut(image.height() - 1 - top).swap_with_slice(&mut row);
        image.row_mut(top).copy_from_slice(&row);
    }
}

impl Payload<'_> {
    /// The layer of a texture, and how to read it.
    pub(super) fn reading(&self, layer: Layer, overrides: &TextureOverride) -> Result<(&[u8], Reading)> {
        let data = self.layer(layer.id()).filter(|data| !data.is_empty());
        let data = data.ok_or_else(|| Error::refused(format!("the tile has no {layer} texture")))?;
        let reading = Reading::of(data, overrides).map_err(|error| {
            let named = Error::new(error.kind(), format!("the {layer} texture cannot be read: {}", error.message()));
            let overrides = [
                ("texture_format", "says how it is stored"),
                ("texture_size", "how large it is"),
                ("texture_offset", "where it starts"),
            ];
            overrides
                .into_iter()
                .fold(named, |error, (option, effect)| error.with_remedy(Remedy::option(option), effect))
        })?;
        Ok((data, reading))
    }

    /// A texture as a map shows it: opaque, and with normals decoded.
    pub(super) fn picture(&self, layer: Layer, overrides: &TextureOverride, flip: bool) -> Result<(Image, Reading)> {
        let (data, reading) = self.reading(layer, overrides)?;
        let mut image = reading.decode(data, flip)?;
        // If alpha were x here, all the ground would be a wall.
        let is_packed = layer == Layer::Normal && image.rgba().as_chunks::<4>().0.iter().any(|pixel| pixel[3] < 250);
        for y in 0..image.height() {
            match is_packed {
                true => image.row_mut(y).iter_mut().for_each(|pixel| *pixel = Packing::XInAlpha.decode(*pixel)),
                false => image.row_mut(y).iter_mut().for_each(|pixel| pixel[3] = 255),
            }
        }
        Ok((image, reading))
    }
}

impl WorldMap {
    /// The texture that [`Options::layer`] names, with its rows and channels as they are stored.
    pub fn texture(&self, options: &Options) -> Result<Image> {
        let payload = self.payload()?;
        let (data, reading) = payload.reading(options.layer, &options.texture)?;
        reading.decode(data, options.texture.flip)
    }

    pub(super) fn stored_diffuse(&self, overrides: &TextureOverride) -> Option<Image> {
        let payload = self.payload().ok()?;
        let (data, reading) = payload.reading(Layer::Diffuse, overrides).ok()?;
        reading.decode(data, false).ok()
    }
}
