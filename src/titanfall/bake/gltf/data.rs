//! The container of a glTF file, its buffers, and the numbers that accessors pick from them.

use std::borrow::Cow;

use base64::Engine;
use gltf_json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf_json::validation::Checked;
use gltf_json::{Accessor, Index, Root, buffer};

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
pub(super) fn item<'a, T>(items: &'a [T], index: Index<T>, noun: &str) -> Result<&'a T> {
    items.get(index.value()).ok_or_else(|| Error::malformed(format!("there is no {noun} {}", index.value())))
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
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Data<'a> {
    pub fn load(root: &'a Root, chunk: Option<&'a [u8]>, context: Context<'_>) -> Result<Self> {
        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in &root.buffers {
            let bytes: Cow<'_, [u8]> = match &buffer.uri {
                Some(uri) => load(uri, context)?.into(),
                None => chunk.filter(|_| buffers.is_empty()).unwrap_or_default().into(),
            };
            total = GLTF_BYTES.check(total + bytes.len())?;
            buffers.push(bytes);
        }
        Ok(Self { root, buffers })
    }

    /// The elements of an accessor that must have `N` components, each as `convert` makes it.
    pub fn read<T: Copy + Default, const N: usize>(
        &self,
        index: Index<Accessor>,
        convert: fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        self.elements(accessor, convert).map_err(|error| error.within(format_args!("accessor {}", index.value())))
    }

    fn elements<T: Copy + Default, const N: usize>(
        &self,
        accessor: &Accessor,
        convert: fn(f64) -> T,
    ) -> Result<Vec<[T; N]>> {
        let (Checked::Valid(GenericComponentType(kind)), true) =
            (accessor.component_type, matches!(accessor.type_, Checked::Valid(shape) if shape.multiplicity() == N))
        else {
            return Err(Error::malformed(format!("its type is not {N} numbers an element")));
        };
        let number = ACCESSOR_ELEMENTS.check(accessor.count.0)?;
        let element = |bytes: &[u8]| -> [T; N] {
            std::array::from_fn(|part| convert(component(&bytes[part * kind.size()..], kind, accessor.normalized)))
        };
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let mut elements = match accessor.buffer_view {
            Some(view) => self.strided(view, offset, number, N * kind.size())?.map(element).collect(),
            // Such an accessor is all zeros, so nothing else in the file vouches for its count.
            None if number > self.buffers.iter().map(|buffer| buffer.len()).sum() => {
                return Err(Error::malformed("it has no data, and more elements than the buffers have bytes"));
            }
            None => vec![[T::default(); N]; number],
        };
        if let Some(sparse) = &accessor.sparse {
            let Checked::Valid(IndexComponentType(index_kind)) = sparse.indices.component_type else {
                return Err(Error::malformed("its sparse indices are of no known type"));
            };
            let number = ACCESSOR_ELEMENTS.check(sparse.count.0)?;
            let places =
                self.strided(sparse.indices.buffer_view, sparse.indices.byte_offset.0, number, index_kind.size())?;
            let values =
                self.strided(sparse.values.buffer_view, sparse.values.byte_offset.0, number, N * kind.size())?;
            for (place, value) in places.zip(values) {
                let slot = elements.get_mut(component(place, index_kind, false) as usize);
                *slot.ok_or_else(|| Error::malformed("a sparse index lies past its last element"))? = element(value);
            }
        }
        Ok(elements)
    }

    /// `number` runs of `size` bytes in a buffer view.
    fn strided(
        &self,
        index: Index<buffer::View>,
        offset: u64,
        number: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = &[u8]>> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let stride = view.byte_stride.map_or(size, |stride| stride.0.max(size));
        let bytes = (|| {
            let buffer = self.buffers.get(view.buffer.value())?;
            let start = usize::try_from(view.byte_offset.map_or(0, |offset| offset.0)).ok()?;
            let bytes =
                buffer.get(start..)?.get(usize::try_from(offset).ok()?..usize::try_from(view.byte_length.0).ok()?)?;
            bytes.get(..number.checked_sub(1).map_or(Some(0), |gaps| gaps.checked_mul(stride)?.checked_add(size))?)
        })();
        let bytes = bytes.ok_or_else(|| {
            Error::truncated(format!("the data lies past the end of buffer view {} or of its buffer", index.value()))
        })?;
        Ok(bytes.chunks(stride))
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
