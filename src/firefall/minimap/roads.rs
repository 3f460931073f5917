//! A tile's roads: a triangle mesh, which the game is reported to draw in white.

use std::fmt::Write;

use serde_json::json;

use super::limits::ROAD_TRIANGLES;
use super::tile::{Payload, WorldMap};
use crate::Result;
use crate::binary::Cursor;
use crate::report::{count, grouped};

pub(super) const ROAD_LAYER: u32 = 61;

/// Roads as a triangle mesh.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Roads {
    /// East, north and height, in metres from `origin`.
    pub vertices: Vec<[f64; 3]>,
    /// For each vertex, its place across the road: 0 and 255 along the two edges, 128 where roads meet.
    pub across: Vec<u8>,
    /// Indices into `vertices`.
    pub triangles: Vec<[u32; 3]>,
    /// What the vertices are measured from.
    pub origin: RoadOrigin,
}

/// What the vertices of [`Roads`] are measured from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RoadOrigin {
    /// The centre of their tile.
    #[default]
    TileCentre,
    /// The south-west corner of the zone's tiles, for want of a `.zone` file.
    MapCorner,
    /// The origin of the game's coordinates.
    Game,
}

impl std::fmt::Display for RoadOrigin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::TileCentre => "in metres from the tile's centre",
            Self::MapCorner => "in metres from the map's south-west corner",
            Self::Game => "in the game's coordinates",
        })
    }
}

impl Roads {
    fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        let number = u64::from(cursor.u32("vertex count")?);
        let positions = cursor.list("positions", 3 * number, f32::from_le_bytes)?;
        let across = cursor.bytes("alphas", number)?.to_vec();
        let indices = cursor.u32("index count")?;
        let indices = cursor.list("indices", indices.into(), u16::from_le_bytes)?;
        ROAD_TRIANGLES.check(indices.len() / 3)?;
        if !positions.iter().all(|part| part.is_finite()) {
            return Err(crate::Error::malformed("a vertex is no number"));
        }
        if let Some(index) = indices.iter().find(|&&index| u64::from(index) >= number) {
            return Err(crate::Error::malformed(format!("a triangle uses vertex {index} of {}", grouped(number))));
        }
        Ok(Self {
            vertices: positions.as_chunks().0.iter().map(|vertex| vertex.map(f64::from)).collect(),
            across,
            triangles: indices.as_chunks().0.iter().map(|corners| corners.map(u32::from)).collect(),
            origin: RoadOrigin::TileCentre,
        })
    }

    /// Adds the roads of a tile whose centre lies at `x`, `y`.
    pub(super) fn append(&mut self, tile: Self, [x, y]: [f64; 2]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(tile.vertices.iter().map(|vertex| [vertex[0] + x, vertex[1] + y, vertex[2]]));
        self.across.extend(tile.across);
        self.triangles.extend(tile.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
    }

    /// Each triangle's corners, anticlockwise when seen from above.
    pub(super) fn corners(&self) -> impl Iterator<Item = [[f64; 3]; 3]> {
        self.triangles.iter().filter_map(|triangle| {
            let [a, b, c] = triangle.map(|corner| self.vertices.get(corner as usize).copied());
            let [a, b, c] = [a?, b?, c?];
            Some(if (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0]) { [a, c, b] } else { [a, b, c] })
        })
    }

    /// The mesh as Wavefront OBJ, with z up. A vertex's first texture coordinate is its place across the road.
    pub fn to_obj(&self) -> String {
        let mut text = format!("# Roads {}: x east, y north, z up\no roads\n", self.origin);
        for ([x, y, z], &across) in self.vertices.iter().map(|vertex| vertex.map(to_millimetre)).zip(&self.across) {
            let _ = writeln!(text, "v {x} {y} {z}\nvt {} 0", to_millimetre(f64::from(across) / 255.0));
        }
        for [a, b, c] in self.triangles.iter().map(|corners| corners.map(|corner| u64::from(corner) + 1)) {
            let _ = writeln!(text, "f {a}/{a} {b}/{b} {c}/{c}");
        }
        text
    }

    /// The triangles as one GeoJSON feature, in metres, for a web map with a flat coordinate system.
    pub fn to_geojson(&self) -> String {
        let ring =
            |[a, b, c]: [[f64; 3]; 3]| format!("[{}]", json!(([a, b, c, a].map(|corner| corner.map(to_millimetre)))));
        let polygons = self.corners().map(ring).collect::<Vec<_>>().join(",\n");
        let head = format!(r#"{{"type":"Feature","properties":{}"#, json!({ "origin": self.origin }));
        format!("{head},\"geometry\":{{\"type\":\"MultiPolygon\",\"coordinates\":[\n{polygons}\n]}}}}\n")
    }
}

/// `8 vertices and 6 triangles`.
impl std::fmt::Display for Roads {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let noun = if self.vertices.len() == 1 { "vertex" } else { "vertices" };
        write!(f, "{} {noun} and {}", grouped(self.vertices.len()), count(self.triangles.len(), "triangle"))
    }
}

fn to_millimetre(metres: f64) -> f64 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}

impl Payload<'_> {
    pub(super) fn roads(&self) -> Result<Option<Roads>> {
        let parse = |data| {
            Roads::parse(&mut Cursor::new(data)).map_err(|error| {
                crate::Error::new(error.kind(), format!("the roads cannot be read: {}", error.message()))
            })
        };
        self.layer(ROAD_LAYER).filter(|data| !data.is_empty()).map(parse).transpose()
    }
}

impl WorldMap {
    /// The tile's roads, if it has that layer.
    pub fn roads(&self) -> Result<Option<Roads>> {
        self.payload()?.roads()
    }
}

/// The part of a convex polygon that lies between `low` and `high` on both axes.
pub(super) fn clip(mut polygon: Vec<[f64; 2]>, low: [f64; 2], high: [f64; 2]) -> Vec<[f64; 2]> {
    for (axis, edge, sign) in [(0, low[0], 1.0), (1, low[1], 1.0), (0, high[0], -1.0), (1, high[1], -1.0)] {
        let depth = |point: [f64; 2]| (point[axis] - edge) * sign;
        if polygon.iter().all(|&point| depth(point) >= 0.0) {
            continue;
        }
        let mut kept = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            kept.extend((depth(from) >= 0.0).then_some(from));
            if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
                let share = depth(from) / (depth(from) - depth(to));
                let crossing = |other: usize| from[other] + (to[other] - from[other]) * share;
                kept.push([0, 1].map(|other| if other == axis { edge } else { crossing(other) }));
            }
        }
        polygon = kept;
    }
    polygon
}
