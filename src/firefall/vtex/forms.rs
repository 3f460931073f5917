//! Other forms of a layer's texels than the stored one.

use serde::Deserialize;

use super::tile::Texel;
use crate::firefall::normals::Packing;
use crate::picture::Image;

/// What an exported picture holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Stored,
    Opaque,
    Normals(Packing),
}

impl Form {
    /// `line` in this form, for which `buffer` may be used. Where there is no tile it stays transparent.
    pub(super) fn apply<'a>(self, line: &'a [Texel], present: &[bool], buffer: &'a mut Vec<Texel>) -> &'a [Texel] {
        let texels = line.iter().zip(present);
        buffer.clear();
        match self {
            Self::Stored => return line,
            Self::Opaque => buffer.extend(texels.map(|(&[r, g, b, _], &present)| [r, g, b, 255 * u8::from(present)])),
            Self::Normals(packing) => {
                buffer.extend(texels.map(|(&texel, &present)| if present { packing.decode(texel) } else { texel }));
            }
        }
        buffer
    }
}

/// Which channels of a layer to show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Channels {
    /// The colours, opaque.
    #[default]
    Rgb,
    /// The colours, with alpha as their opacity.
    Rgba,
    /// Red, as grey.
    R,
    /// Green, as grey.
    G,
    /// Blue, as grey.
    B,
    /// Alpha, as grey.
    A,
}

impl Channels {
    pub(super) fn of_texel(self, [red, green, blue, alpha]: Texel) -> Texel {
        let grey = |value| [value, value, value, 255];
        match self {
            Self::Rgb => [red, green, blue, 255],
            Self::Rgba => [red, green, blue, alpha],
            Self::R => grey(red),
            Self::G => grey(green),
            Self::B => grey(blue),
            Self::A => grey(alpha),
        }
    }

    /// These channels of `image`, as RGBA bytes.
    pub fn of(self, image: &Image) -> Vec<u8> {
        image.rgba().as_chunks().0.iter().map(|&texel| self.of_texel(texel)).collect::<Vec<_>>().into_flattened()
    }
}
