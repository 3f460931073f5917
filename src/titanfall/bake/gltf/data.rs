//! The container of a glTF file, its buffers, and the numbers that accessors pick from them.

use std::borrow::Cow;

use base64::Engine;

use super::schema::{Accessor, Root};
use crate::binary::Cursor;
use crate::titanfall::bake::limits::{ACCESSOR_ELEMENTS, GLTF_BYTES};
use crate::{Context, Error, Result};

/// The JSON and, in a `.glb`, the binary chunk.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let mut cursor = Cursor::new(bytes);
    let [_, version, _] = cursor.array("header", u32::from_le_bytes)?;
    if version != 2 {
        return Err(Error::unsupported(format!("this is glTF version {version}; only version 2 is read")));
    }
    let mut chunk = |name: &str| {
        let [length, _] = cursor.array(name, u32::from_le_bytes)?;
        cursor.bytes(name, length.into()).map(|chunk| (chunk, cursor.rest().is_empty()))
    };
    let (json, is_last) = chunk("the JSON chunk")?;
    Ok((json, if is_last { None } else { Some(chunk("the binary chunk")?.0) }))
}

/// The item of a list that an index refers to.
pub(super) fn item<'a, T>(items: &'a [T], index: usize, noun: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| Error::malformed(format!("there is no {noun} {index}")))
}

fn percent_decoded(uri: &str) -> String {
    let mut parts = uri.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.split_at_checked(2).and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([byte].iter().chain(rest.as_bytes())),
            None => bytes.extend(b"%".iter().chain(part.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn load(uri: &str, context: Context<'_>) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let encoded = data.split_once(";base64,").map_or(data, |(_, encoded)| encoded);
        let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
        return decoded.map_err(|error| Error::malformed(format!("an embedded buffer is not base64: {error}")));
    }
    let name = percent_decoded(uri);
    let name = name.trim_start_matches("./");
    let file = context.folder.open(name)?.ok_or_else(|| {
        Error::malformed(format!("the buffer {name:.200} is not in the scene's folder"))
            .with_hint("keep it beside the .gltf, or export a single .glb")
    })?;
    file.read_all(GLTF_BYTES)
}

pub(super) struct Data<'a> {
    root: &'a Root,
    /// One that cannot be had is an error only if the geometry needs it.
    buffers: Vec<Result<Cow<'a, [u8]>>>,
    size: usize,
}

impl<'a> Data<'a> {
    pub fn load(root: &'a Root, chunk: Option<&'a [u8]>, context: Context<'_>) -> Result<Self> {
        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in &root.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => load(uri, context).map(Cow::from),
                None => Ok(chunk.filter(|_| buffers.is_empty()).unwrap_or_default().into()),
            };
            total = GLTF_BYTES.check(total + bytes.as_ref().map_or(0, |bytes| bytes.len()))?;
            buffers.push(bytes);
        }
        Ok(Self { root, buffers, size: total })
    }

    /// The elements of an accessor that must have `N` components, each as `convert` makes it.
    pub fn read<T: Copy + Default, const N: usize>(&self, index: usize, convert: fn(f64) -> T) -> Result<Vec<[T; N]>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        self.elements(accessor, convert).map_err(|error| error.within(format_args!("accessor {index}")))
    }

    fn elements<T: Copy + Default, const N: usize>(
        &self,
        accessor: &Accessor,
        convert: fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let has_shape = accessor.shape == ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        let Some(kind) = ComponentType::of(accessor.component_type).filter(|_| has_shape) else {
            return Err(Error::malformed(format!("its type is not {N} numbers an element")));
        };
        let number = ACCESSOR_ELEMENTS.check(accessor.count)?;
        let element = |bytes: &[u8]| -> [T; N] {
            std::array::from_fn(|part| convert(component(&bytes[part * kind.size()..], kind, accessor.normalized)))
        };
        let offset = accessor.byte_offset;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.strided(view, offset, number, N * kind.size())?.map(element).collect(),
            // Such an accessor is all zeros, so nothing else in the file vouches for its count.
            None if number > self.size => {
                return Err(Error::malformed("it has no data, and more elements than the buffers have bytes"));
            }
            None => vec![[T::default(); N]; number],
        };
        if let Some(sparse) = &accessor.sparse {
            let Some(index_kind) = ComponentType::of(sparse.indices.component_type) else {
                return Err(Error::malformed("its sparse indices are of no known type"));
            };
            let number = ACCESSOR_ELEMENTS.check(sparse.count)?;
            let places =
                self.strided(sparse.indices.buffer_view, sparse.indices.byte_offset, number, index_kind.size())?;
            let values = self.strided(sparse.values.buffer_view, sparse.values.byte_offset, number, N * kind.size())?;
            for (place, value) in places.zip(values) {
                let slot = elements.get_mut(component(place, index_kind, false) as usize);
                *slot.ok_or_else(|| Error::malformed("a sparse index lies past its last element"))? = element(value);
            }
        }
        Ok(elements)
    }

    /// `number` runs of `size` bytes in a buffer view.
    fn strided(&self, index: usize, offset: u64, number: usize, size: usize) -> Result<impl Iterator<Item = &[u8]>> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let stride = view.byte_stride.map_or(size, |stride| stride.max(size));
        let buffer = item(&self.buffers, view.buffer, "buffer")?.as_ref().map_err(Error::clone)?;
        let bytes = (|| {
            let start = usize::try_from(view.byte_offset).ok()?;
            let bytes =
                buffer.get(start..)?.get(usize::try_from(offset).ok()?..usize::try_from(view.byte_length).ok()?)?;
            bytes.get(..number.checked_sub(1).map_or(Some(0), |gaps| gaps.checked_mul(stride)?.checked_add(size))?)
        })();
        let bytes = bytes.ok_or_else(|| {
            Error::truncated(format!("the data lies past the end of buffer view {index} or of its buffer"))
        })?;
        Ok(bytes.chunks(stride))
    }
}

#[derive(Clone, Copy)]
enum ComponentType {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl ComponentType {
    fn of(code: u32) -> Option<Self> {
        Some(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return None,
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

fn component(bytes: &[u8], kind: ComponentType, normalised: bool) -> f64 {
    let (value, largest): (f64, f64) = match kind {
        ComponentType::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
        ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
        ComponentType::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
        ComponentType::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
        ComponentType::U32 => return u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        ComponentType::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    };
    if normalised { (value / largest).max(-1.0) } else { value }
}
