//! A figure or a name in a report.

use std::fmt;

use serde::Serialize;

/// A figure or a name in a report. In JSON it is the plain value.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Unknown, or not applicable.
    Null,
    /// Yes or no.
    Bool(bool),
    /// A whole number that every JSON reader holds exactly.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// A name or a phrase.
    Text(String),
    /// Several values.
    List(Vec<Value>),
    /// Named values, in order.
    Map(Vec<(&'static str, Value)>),
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            /// Past 2^53 the number becomes text, because JavaScript and `jq` would round it.
            fn from(number: $integer) -> Self {
                let wide = number as i128;
                if wide.abs() <= 1 << 53 { Self::Int(wide as i64) } else { Self::Text(number.to_string()) }
            }
        }
    )*};
}
from_integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64);

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<f32> for Value {
    /// Goes by the shortest decimal, so that 0.1 does not become 0.10000000149.
    fn from(number: f32) -> Self {
        Self::Float(number.to_string().parse().unwrap_or(number.into()))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(values: Vec<T>) -> Self {
        values.into_iter().collect()
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(values: [T; N]) -> Self {
        values.into_iter().collect()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            Self::Null => Ok(()),
            Self::Bool(flag) => f.write_str(if *flag { "yes" } else { "no" }),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number}"),
            Self::Text(text) => f.write_str(text),
            Self::List(values) => f.write_str(&joined(values.iter().map(Self::to_string).collect())),
            Self::Map(pairs) => {
                f.write_str(&joined(pairs.iter().map(|(key, value)| format!("{key} {value}")).collect()))
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Int(number) => serializer.serialize_i64(*number),
            Self::Float(number) => serializer.serialize_f64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(values) => serializer.collect_seq(values),
            Self::Map(pairs) => serializer.collect_map(pairs.iter().map(|(key, value)| (key, value))),
        }
    }
}
