//! Textured triangles, and what their names say about them.

use glam::{Vec2, Vec3};

use super::limits::NAME_BYTES;
use crate::Result;

/// Anticlockwise, seen from the front.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Triangle {
    pub(crate) corners: [Vec3; 3],
    pub(crate) uv: [Vec2; 3],
}

impl Triangle {
    /// From positions with their UVs in the order of the game's files, where front faces are clockwise.
    pub(super) fn from_clockwise([a, c, b]: [(Vec3, Vec2); 3]) -> Self {
        Self { corners: [a.0, b.0, c.0], uv: [a.1, b.1, c.1] }
    }
}

/// How a surface takes part in a bake.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Surface {
    #[default]
    Opaque,
    /// Counted, but hides nothing.
    Translucent,
    /// Hides what is behind it, but is not counted.
    Sky,
    /// Never seen. It closes brushes, and so helps to tell where solids are.
    Caulk,
    /// Never seen, but it stops a pilot.
    Clip,
}

impl Surface {
    /// `None` for any other tool. The name overrules `flagged`, since community compilers set no flags.
    pub(crate) fn of(normal_name: &str, flagged: Self) -> Option<Self> {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| normal_name.starts_with(prefix));
        if flagged == Self::Sky || starts(&["tools/toolsskybox", "skybox/"]) {
            Some(Self::Sky)
        } else if starts(&["common/caulk", "tools/caulk", "common/toolsnodraw", "tools/toolsnodraw"]) {
            Some(Self::Caulk)
        } else if starts(&["tools/toolsclip", "tools/toolsplayerclip"]) && !starts(&["tools/toolsclip_titan"]) {
            Some(Self::Clip)
        } else {
            (!starts(&["tools/"])).then_some(flagged)
        }
    }

    /// Whether it has a material that a player sees.
    pub(crate) fn is_drawn(self) -> bool {
        matches!(self, Self::Opaque | Self::Translucent)
    }
}

/// A name or a path as the game compares it, and as a `.stbsp` stores it.
pub(crate) fn normal_name(name: &str) -> String {
    name.trim().to_ascii_lowercase().replace('\\', "/")
}

/// Whether entities of this class, or glTF nodes of this name, are where players start.
pub(crate) fn is_spawn_point(class: &str) -> bool {
    let class = class.to_ascii_lowercase();
    class.starts_with("info_spawnpoint_") || class.starts_with("info_player_start")
}

/// The text up to the first NUL, or all of it.
pub(super) fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// The name that `rest` starts with.
pub(super) fn read_name(rest: &[u8]) -> Result<String> {
    let name = until_nul(&rest[..rest.len().min(NAME_BYTES.max as usize + 1)]);
    NAME_BYTES.check(name.len())?;
    Ok(normal_name(&String::from_utf8_lossy(name)))
}

/// Without one, nothing tells which mip a triangle needs.
pub(super) fn has_uv_area([a, b, c]: [Vec2; 3]) -> bool {
    (b - a).perp_dot(c - a).abs() > 0.0
}
