//! Values that plain JSON, or a trip through `jq`, would change.

use std::fmt::{self, Write};

use serde::de::{Error, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An `f32` that keeps its bits: a number where that is exact, else its bits as text, like `"0x7FC00000"`.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Float(pub(crate) f32);

/// A `u64` as hexadecimal text, since `jq` rounds past 2^53. A plain number is read too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Wide(pub(crate) u64);

/// Bytes as hexadecimal text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Hex(pub(crate) Vec<u8>);

/// A name from a file: text if it is UTF-8, else `{"hex": "..."}`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Text(pub(crate) Vec<u8>);

impl Hex {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Float {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = self.0;
        if !number.is_finite() || (number == 0.0 && number.is_sign_negative()) {
            return serializer.collect_str(&format_args!("{:#010X}", number.to_bits()));
        }
        // Readers go through f64, and for a rare value that rounds the shortest f32 decimal twice.
        let short = format!("{number:e}").parse::<f64>().ok().filter(|&short| short as f32 == number);
        serializer.serialize_f64(short.unwrap_or(number.into()))
    }
}

impl Serialize for Wide {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:#018X}", self.0))
    }
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut text = String::with_capacity(self.0.len() * 2);
        for nibble in self.0.iter().flat_map(|byte| [byte >> 4, byte & 15]) {
            let _ = text.write_char(char::from(b"0123456789abcdef"[usize::from(nibble)]));
        }
        serializer.serialize_str(&text)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(&self.0) {
            Ok(text) => serializer.serialize_str(text),
            Err(_) => serializer.collect_map([("hex", Hex(self.0.clone()))]),
        }
    }
}

fn hex_number(text: &str) -> Option<u64> {
    u64::from_str_radix(text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))?, 16).ok()
}

/// Implements `Deserialize` with a visitor that has the given methods.
macro_rules! deserialize_by {
    ($name:ident, $expecting:literal, $($methods:tt)*) => {
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Reader;
                impl<'de> Visitor<'de> for Reader {
                    type Value = $name;
                    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        f.write_str($expecting)
                    }
                    $($methods)*
                }
                deserializer.deserialize_any(Reader)
            }
        }
    };
}

deserialize_by! { Float, "a 32-bit float, or its bits like \"0x7FC00000\"",
    fn visit_f64<E: Error>(self, number: f64) -> Result<Float, E> {
        let narrow = number as f32;
        narrow.is_finite().then_some(Float(narrow)).ok_or_else(|| E::invalid_value(Unexpected::Float(number), &self))
    }
    fn visit_i64<E: Error>(self, number: i64) -> Result<Float, E> {
        self.visit_f64(number as f64)
    }
    fn visit_u64<E: Error>(self, number: u64) -> Result<Float, E> {
        self.visit_f64(number as f64)
    }
    fn visit_str<E: Error>(self, text: &str) -> Result<Float, E> {
        let bits = hex_number(text).and_then(|bits| u32::try_from(bits).ok());
        bits.map(|bits| Float(f32::from_bits(bits))).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}

deserialize_by! { Wide, "a 64-bit number like \"0x3C9AF4B3C2D1E723\"",
    fn visit_u64<E: Error>(self, number: u64) -> Result<Wide, E> {
        Ok(Wide(number))
    }
    fn visit_str<E: Error>(self, text: &str) -> Result<Wide, E> {
        let number = hex_number(text).or_else(|| text.parse().ok());
        number.map(Wide).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}

deserialize_by! { Hex, "bytes as pairs of hexadecimal digits",
    fn visit_str<E: Error>(self, text: &str) -> Result<Hex, E> {
        let digit = |byte: u8| char::from(byte).to_digit(16);
        let (pairs, odd) = text.as_bytes().as_chunks();
        let bytes: Option<Vec<u8>> = pairs.iter().map(|&[high, low]| Some((digit(high)? * 16 + digit(low)?) as u8)).collect();
        bytes.filter(|_| odd.is_empty()).map(Hex).ok_or_else(|| E::invalid_value(Unexpected::Other("other text"), &self))
    }
}

deserialize_by! { Text, "text, or {\"hex\": \"...\"}",
    fn visit_str<E: Error>(self, text: &str) -> Result<Text, E> {
        Ok(Text(text.into()))
    }
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Text, A::Error> {
        match map.next_entry::<String, Hex>()? {
            Some((key, bytes)) if key == "hex" => Ok(Text(bytes.0)),
            _ => Err(A::Error::missing_field("hex")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_keep_their_bits() {
        // 0x15AE43FD is the value whose shortest decimal rounds wrongly by way of f64.
        for bits in [0, 0x8000_0000, 0x7FC0_0001, 0xFF80_0000, 0x0080_0000, 1, 0x3DCC_CCCD, 0x15AE_43FD, 0x7F7F_FFFF] {
            let text = serde_json::to_string(&Float(f32::from_bits(bits))).unwrap();
            assert_eq!(serde_json::from_str::<Float>(&text).unwrap().0.to_bits(), bits, "{text}");
        }
        assert_eq!(serde_json::to_string(&Float(0.1)).unwrap(), "0.1");
    }

    #[test]
    fn wide_numbers_and_odd_names_survive() {
        let text = r#"["0xFFFFFFFFFFFFFFFF",{"hex":"61ff"}]"#;
        let values = (Wide(u64::MAX), Text(vec![b'a', 0xFF]));
        assert_eq!(serde_json::to_string(&values).unwrap(), text);
        assert_eq!(serde_json::from_str::<(Wide, Text)>(text).unwrap(), values);
    }
}
