//! Reading the three kinds of record. Keys match in any case, and with "offset" spelled either way.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Error, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Content, Frame, MiscItem};
use crate::stronghold::Castle;
use crate::stronghold::item::folded;

pub(super) const FRAMES: &str = "frames";
pub(super) const MARKERS: &str = "miscItems";
pub(super) const ITEM: &str = "itemType";
pub(super) const POSITIONS: &str = "tilePositionOfsets";
pub(super) const POSITION: &str = "positionOfset";
pub(super) const PAUSE_LENGTH: &str = "pauseDelayAmount";
pub(super) const PAUSE: &str = "shouldPause";
pub(super) const NUMBER: &str = "number";

/// The official spelling of `key`, if it is one of `known`.
pub(super) fn official(key: &str, known: &[&'static str]) -> Option<&'static str> {
    let loosely = || {
        let key = folded(key).replace("offset", "ofset");
        known.iter().find(|known| folded(known) == key)
    };
    known.iter().find(|known| **known == key).or_else(loosely).copied()
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// An `i32`, also as `61.0`, which some scripts write.
struct Whole(i32);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_i32(Self(0))
    }
}

impl Visitor<'_> for Whole {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number of 32 bits")
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self, E> {
        number.try_into().map(Self).map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self, E> {
        number.try_into().map(Self).map_err(|_| E::invalid_value(Unexpected::Unsigned(number), &self))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self, E> {
        let whole = number as i32;
        if f64::from(whole) == number {
            Ok(Self(whole))
        } else {
            Err(E::invalid_value(Unexpected::Float(number), &self))
        }
    }
}

/// Implements `Deserialize` for an object: each key is read into an `Option`, and the rest into `extra`.
macro_rules! record {
    ($name:ident, $expecting:literal, { $($key:ident => $field:ident: $type:ty),* }, $extra:ident, $build:expr) => {
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_map(Self::default())
            }
        }

        impl<'de> Visitor<'de> for $name {
            type Value = Self;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str($expecting)
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
                $(let mut $field: Option<$type> = None;)*
                let mut $extra = self.extra;
                while let Some(Key(key)) = map.next_key()? {
                    match official(&key, &[$($key),*]) {
                        $(Some($key) if $field.is_some() => return Err(Error::duplicate_field($key)),
                        Some($key) => $field = Some(map.next_value()?),)*
                        _ => drop($extra.insert(key.into_owned(), map.next_value()?)),
                    }
                }
                $build
            }
        }
    };
}

record!(Content, "a castle", { PAUSE_LENGTH => pause_length: Whole, FRAMES => frames: Vec<Frame>, MARKERS => markers: Option<Vec<MiscItem>> }, extra, {
    Ok(Self {
        pause_length: pause_length.map_or(Castle::USUAL_PAUSE_LENGTH, |length| length.0),
        frames: frames.ok_or_else(|| Error::missing_field(FRAMES))?,
        markers: markers.flatten().unwrap_or_default(),
        extra,
    })
});

record!(Frame, "a frame in braces", { ITEM => item: Whole, POSITIONS => positions: Vec<Whole>, PAUSE => pause: bool }, extra, {
    let item = item.map(|item| item.0);
    let positions: Option<Vec<i32>> = positions.map(|positions| positions.into_iter().map(|position| position.0).collect());
    match (item, &positions) {
        (None, Some(positions)) if !positions.is_empty() => Err(Error::missing_field(ITEM)),
        (Some(1..), None) => Err(Error::missing_field(POSITIONS)),
        _ => Ok(Self { item, positions, pause, extra }),
    }
});

record!(MiscItem, "a marker in braces", { POSITION => position: Whole, ITEM => kind: Whole, NUMBER => number: Whole }, extra, {
    Ok(Self {
        position: position.ok_or_else(|| Error::missing_field(POSITION))?.0,
        kind: kind.ok_or_else(|| Error::missing_field(ITEM))?.0,
        number: number.map_or(0, |number| number.0),
        extra,
    })
});
