"""Generates Titanfall 2 maps: a town of retail size on rolling ground, and an open yard full of props."""

import struct
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from props import Props, strew

Floats = NDArray[np.float64]

CELL = 128
MATERIALS = 800
SKY, FIRST_TRANSLUCENT = 0, MATERIALS - 40
STOREY = 160
PLOT = 1100
TRIANGLES_A_MESH = 20_000
# The corners of a box's faces, clockwise from outside, as bits of (x, y, z).
BOX_FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


def ground_height(x: Floats, y: Floats) -> Floats:
    return np.asarray(120 * np.sin(x / 1500) * np.cos(y / 1900) + 6 * np.sin(x / 70) * np.sin(y / 90))


def split(quads: Floats) -> Floats:
    return quads.reshape(-1, 4, 3)[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3)


def box(low: ArrayLike, high: ArrayLike) -> Floats:
    bits = (np.array(BOX_FACES)[..., None] >> np.array([2, 1, 0])) & 1
    return split(np.where(bits, high, low).astype(float))


def grid(points: Floats) -> Floats:
    return split(np.stack([points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]], axis=2))


def boulder(centre: Floats, radii: Floats) -> Floats:
    around, down = np.meshgrid(np.linspace(0, 2 * np.pi, 11), np.linspace(0, np.pi, 7), indexing="ij")
    sphere = np.stack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), -np.cos(down)], axis=-1)
    # At each pole, one triangle of every pair has no area.
    return np.asarray(grid(sphere).reshape(10, 12, 3, 3)[:, [0, *range(2, 10), 11]].reshape(-1, 3, 3) * radii + centre)


def house(x: float, y: float, random: np.random.Generator) -> list[tuple[int, Floats]]:
    """Storeys of slabs, with pillars, parapets and windows all round."""
    slab, wall = random.integers(1, FIRST_TRANSLUCENT, 2)
    glass = random.integers(FIRST_TRANSLUCENT, MATERIALS)
    size = 96 * int(random.integers(5, 9))
    parts = []
    storeys = int(random.integers(1, 6))
    for storey in range(storeys + 1):
        z = 130 + storey * STOREY
        parts.append((slab, box((x, y, z - (16 if storey else 270)), (x + size, y + size, z))))
        for along in range(0, size if storey < storeys else 0, 96):
            for across in (0, size - 16):
                for turn in (1, -1):
                    for material, start, end, bottom, top in [
                        (wall, 0, 48, 0, 144),
                        (wall, 48, 96, 0, 48),
                        (glass, 48, 96, 48, 144),
                    ]:
                        low, high = (along + start, across)[::turn], (along + end, across + 16)[::turn]
                        parts.append(
                            (material, box((x + low[0], y + low[1], z + bottom), (x + high[0], y + high[1], z + top)))
                        )
    return parts


def town(cells: int, triangles: int) -> tuple[NDArray[np.int64], Floats]:
    """Each triangle's material and corners."""
    random = np.random.default_rng(6)
    half = round(cells**0.5 / 2) * CELL
    steps = np.linspace(-half, half, int((triangles / 8) ** 0.5) + 1)
    x, y = np.meshgrid(steps, steps, indexing="ij")
    ground = grid(np.stack([x, y, ground_height(x, y)], axis=-1))
    patch = 1 + (ground[:, 0, 0] // 700 * 7 + ground[:, 0, 1] // 700).astype(int) % 60
    parts = [(material, ground[patch == material]) for material in range(1, 61)]
    parts.append((SKY, box((-half, -half, -400), (half, half, 4000))[:, ::-1]))
    plots = range(-half + 200, half - PLOT, PLOT)
    for plot_x in plots:
        for plot_y in plots:
            if random.random() < 0.6:
                parts += house(plot_x, plot_y, random)
    for _ in range((triangles - sum(len(part) for _, part in parts)) // 100 + 1):
        at = random.uniform(-half + 100, half - 100, 2)
        centre = np.append(at, ground_height(at[:1], at[1:]) + 10)
        parts.append((int(random.integers(1, MATERIALS)), boulder(centre, random.uniform(10, 60, 3))))
    materials = np.repeat([material for material, _ in parts], [len(part) for _, part in parts])
    return materials, np.concatenate([part for _, part in parts])


def planar_uv(corners: Floats) -> Floats:
    normal = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    axes = (np.abs(normal).argmax(axis=1)[:, None, None] + np.array([1, 2])) % 3
    return np.take_along_axis(corners, axes, axis=2) / 256


def write_town(path: Path, cells: int = 19_000, triangles: int = 1_000_000, props: int = 0) -> None:
    """The props are of 565 models, as many as a port of a retail level has."""
    materials, corners = town(cells, triangles)
    random, half = np.random.default_rng(7), corners[..., 0].max() - 100
    x, y = random.uniform(-half, half, (2, props))
    origins = np.stack([x, y, ground_height(x, y)], axis=1)
    names = [f"models/town/m{material:03}" for material in range(200)]
    write_map(path, materials, corners, strew(random, origins, min(565, props // 20), names) if props else None)


def write_yard(path: Path, props: int = 3000, models: int = 150) -> Props:
    """Flat ground 6,000 units square under a sky box, with 100 materials in all."""
    random = np.random.default_rng(16)
    ground, sky = box((-3000, -3000, -64), (3000, 3000, 0)), box((-3000, -3000, -64), (3000, 3000, 2000))[:, ::-1]
    origins = random.uniform([-2950, -2950, 0], [2950, 2950, 0], (props, 3))
    strewn = strew(random, origins, models, [f"models/yard/m{material:02}" for material in range(99)])
    write_map(path, np.repeat([1, SKY], 12), np.concatenate([ground, sky]), strewn)
    return strewn


def write_map(path: Path, materials: NDArray[np.int64], corners: Floats, props: Props | None) -> None:
    """The models go into a folder beside the map."""
    order = np.argsort(materials, kind="stable")
    materials, corners = materials[order], corners[order]
    vertices = np.zeros((len(corners) * 3, 5), "<u4")
    vertices[:, 0] = np.arange(len(vertices))
    vertices[:, 2:4] = planar_uv(corners).reshape(-1, 2).astype("<f4").view("<u4")

    meshes, sorts = bytearray(), bytearray()
    for material in range(MATERIALS):
        start, end = np.searchsorted(materials, [material, material + 1])
        for first in range(start, end, TRIANGLES_A_MESH):
            flags = 0x400 | (0x10 if material >= FIRST_TRANSLUCENT else 0)
            meshes += struct.pack("<IH16xHI", 0, min(TRIANGLES_A_MESH, end - first), len(sorts) // 12, flags)
            sorts += struct.pack("<h6xi", material, first * 3)
    names = [b"tools/toolsskybox\0"] + [b"world/town/m%03d\0" % material for material in range(1, MATERIALS)]
    lumps = {
        0x00: b'{\n"classname" "info_spawnpoint_human"\n"origin" "0 0 200"\n}\n\0',
        0x02: b"".join(struct.pack("<12xi20x", material) for material in range(MATERIALS)),
        0x03: corners.astype("<f4").tobytes(),
        0x0E: struct.pack("<24xII", 0, len(meshes) // 28),
        0x23: b"",
        0x2B: b"".join(names),
        0x2C: np.cumsum([0] + [len(name) for name in names[:-1]]).astype("<u4").tobytes(),
        0x47: vertices.tobytes(),
        0x4F: np.arange(TRIANGLES_A_MESH * 3, dtype="<u2").tobytes(),
        0x50: bytes(meshes),
        0x52: bytes(sorts),
    }
    if props:
        lumps[0x23] = props.lump(16 + 128 * 16 + sum(len(lumps[lump]) for lump in lumps if lump < 0x23))
        props.write_models(path.parent)
    header, offset = struct.pack("<4s3I", b"rBSP", 37, 0, 127), 16 + 128 * 16
    for lump in range(128):
        length = len(lumps.get(lump, b""))
        header += struct.pack("<4I", offset, length, 0, 0)
        offset += length
    path.write_bytes(header + b"".join(lumps.values()))
