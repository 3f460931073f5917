"""A map's triangles in Embree, read without worldkiln, and the rays of a probe."""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from embreex import mesh_construction, rtcore_scene
from numpy.typing import NDArray

Floats = NDArray[np.float32]

VERTEX_LUMPS = {0x000: (0x48, 9), 0x200: (0x49, 11), 0x400: (0x47, 5), 0x600: (0x4A, 7)}
SKY = ("tools/toolsskybox", "skybox/")
TOOLS = ("tools/", "common/caulk")


@dataclass(frozen=True)
class Triangles:
    """Each triangle's material, clockwise corners and UVs."""

    materials: NDArray[np.str_]
    corners: Floats
    uv: Floats


def in_embree(corners: Floats) -> Any:
    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, corners)
    return scene


def read_map(path: Path) -> Triangles:
    """All but the tool surfaces, of a map that has no external lumps and moves no brush model."""
    data = path.read_bytes()

    def lump(number: int) -> bytes:
        offset, length = struct.unpack_from("<II", data, 16 + 16 * number)
        return data[offset : offset + length]

    names = [lump(0x2B)[offset:].split(b"\0")[0].decode() for offset in np.frombuffer(lump(0x2C), "<u4")]
    indices = np.frombuffer(lump(0x4F), "<u2").astype(int)
    materials, meshes = [], []
    for first, triangles, sort, flags in struct.iter_unpack("<IH16xHI", lump(0x50)):
        texture, first_vertex = struct.unpack_from("<h6xi", lump(0x52), 12 * sort)
        name = names[struct.unpack_from("<i", lump(0x02), 36 * texture + 12)[0]].lower().replace("\\", "/")
        if name.startswith(SKY) or not name.startswith(TOOLS):
            number, words = VERTEX_LUMPS[flags & 0x600]
            vertices = np.frombuffer(lump(number), "<u4").reshape(-1, words)
            meshes.append(vertices[first_vertex + indices[first : first + 3 * triangles], :4])
            materials += [name] * triangles
    used = np.concatenate(meshes)
    corners = np.frombuffer(lump(0x03), "<f4").reshape(-1, 3)[used[:, 0]]
    return Triangles(np.array(materials), corners.reshape(-1, 3, 3), used[:, 2:].copy().view("<f4").reshape(-1, 3, 2))


def cube_rays(across: float = 0, down: float = 0) -> NDArray[np.float64]:
    """The 6 x 256 x 256 directions through the pixel centres, moved by some pixels."""
    centres = (np.arange(256) + 0.5) / 128 - 1
    x, y = (part.ravel() for part in np.meshgrid(centres + across / 128, centres + down / 128))
    faces = [np.stack([np.full_like(x, sign), x, y], axis=1) for sign in (1, -1)]
    return np.concatenate([np.roll(face, axis, axis=1) for axis in range(3) for face in faces])
