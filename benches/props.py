"""Generates static models, and strews them over a level as props."""

import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

MEAN_TRIANGLES = 1500


@dataclass(frozen=True)
class Mesh:
    """Vertices, and triangles that are clockwise from outside."""

    material: str
    points: Floats
    uv: Floats
    triangles: Ints


Model = list[Mesh]


@dataclass(frozen=True)
class Props:
    """Models, and for each prop its model, origin, pitch, yaw and roll in degrees, and scale."""

    models: list[Model]
    model: Ints
    origins: Floats
    angles: Floats
    scales: Floats

    def corners(self) -> NDArray[np.float32]:
        """Every triangle of every prop, in the world."""
        own = [np.concatenate([mesh.points[mesh.triangles] for mesh in model]) for model in self.models]
        placed = zip(self.model, self.origins, self.angles, self.scales, strict=True)
        return np.concatenate(
            [(own[model] @ rotation(angles).T * scale + origin).astype("f4") for model, origin, angles, scale in placed]
        )

    def write_models(self, root: Path) -> None:
        (root / "models").mkdir(parents=True, exist_ok=True)
        for number, model in enumerate(self.models):
            (root / f"models/m{number}.mdl").write_bytes(mdl(model))

    def lump(self, offset: int) -> bytes:
        """Lump 0x23, for this offset in the map."""
        content = struct.pack("<I", len(self.models))
        content += b"".join(struct.pack("128s", b"models/m%d.mdl" % number) for number in range(len(self.models)))
        content += struct.pack("<3I", *[len(self.model)] * 3)
        for model, origin, angles, scale in zip(self.model, self.origins, self.angles, self.scales, strict=True):
            content += struct.pack("<7fHBBHH28x", *origin, *angles, scale, model, 6, 0, 0, 0xFFFF)
        return struct.pack("<I4s2H2I", 1, b"prps", 0, 13, offset + 20, len(content) + 4) + content + bytes(4)


def rotation(angles: Floats) -> Floats:
    (cp, cy, cr), (sp, sy, sr) = np.cos(np.radians(angles)), np.sin(np.radians(angles))
    yaw, pitch = np.array([[cy, -sy, 0], [sy, cy, 0], [0, 0, 1]]), np.array([[cp, 0, sp], [0, 1, 0], [-sp, 0, cp]])
    return np.asarray(yaw @ pitch @ np.array([[1, 0, 0], [0, cr, -sr], [0, sr, cr]]))


def part(random: np.random.Generator, material: str, triangles: int, radii: Floats, centre: Floats) -> Mesh:
    """A lumpy rock, a barrel, a crate or a ring, with a texture wrapped around it."""
    rows = max(3, round((triangles / 4) ** 0.5))
    columns = max(4, round(triangles / 2 / rows))
    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1), indexing="ij")
    around, kind = 2 * np.pi * u, random.integers(4)
    if kind == 3:
        ring = 0.8 - 0.2 * np.cos(2 * np.pi * v)
        points = np.stack([ring * np.cos(around), ring * np.sin(around), -0.3 * np.sin(2 * np.pi * v)], axis=-1)
        points = np.roll(points, random.integers(3), axis=-1)
    else:
        down = np.pi * (0.01 + 0.98 * v)
        points = np.stack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), -np.cos(down)], axis=-1)
        lumps = 1 + sum(0.07 * np.sin(points @ random.normal(0, 4, 3) + random.uniform(0, 6)) for _ in range(4))
        barrel = np.maximum(np.hypot(points[..., 0], points[..., 1]), np.abs(points[..., 2]))
        points = points / np.asarray([1 / lumps, barrel, np.abs(points).max(axis=-1)])[kind, ..., None]
    index = np.arange(u.size).reshape(u.shape)
    quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1).reshape(-1, 4)
    uv = np.stack([u, v], axis=-1).reshape(-1, 2) * 2 ** random.uniform(-1, 1.5)
    return Mesh(material, points.reshape(-1, 3) * radii + centre, uv, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def model(random: np.random.Generator, materials: list[str]) -> Model:
    """A body that stands on the origin, with up to three smaller parts stuck on."""
    radii = 12 * 4 ** random.random() * 2 ** random.uniform(-0.7, 0.7, 3)
    extras, triangles = random.integers(4), MEAN_TRIANGLES * random.uniform(0.2, 1.8)
    centre = radii * [0, 0, 0.9]
    meshes = [part(random, random.choice(materials), round(triangles * (1 - 0.15 * extras)), radii, centre)]
    for _ in range(extras):
        size, place = radii * random.uniform(0.15, 0.5, 3), centre + radii * random.uniform(-1, 1, 3)
        meshes.append(part(random, random.choice(materials), round(triangles * 0.15), size, place))
    return meshes


def strew(random: np.random.Generator, origins: Floats, models: int, materials: list[str]) -> Props:
    """A prop at each origin, turned about all three axes and scaled at random."""
    count = len(origins)
    angles = random.uniform([-30, 0, -30], [30, 360, 30], (count, 3))
    made = [model(random, materials) for _ in range(models)]
    return Props(made, random.integers(models, size=count), origins, angles, 2 ** random.uniform(-1, 1, count))


def mdl(meshes: Model) -> bytes:
    """A static model of version 53 with one body part. It holds only what a bake reads."""
    count, points = len(meshes), np.concatenate([mesh.points for mesh in meshes])
    materials_at = 720
    skin_at = materials_at + 44 * count
    part_at = skin_at + 4 * count
    names_at = part_at + 16 + 148 + 116 * count
    records, mesh_records, names, first = b"", b"", b"", 0
    for number, mesh in enumerate(meshes):
        records += struct.pack("<i40x", names_at + len(names) - materials_at - 44 * number)
        names += mesh.material.encode() + b"\0"
        mesh_records += struct.pack("<i4x2i100x", number, len(mesh.points), first)
        first += len(mesh.points)
    records += np.arange(count, dtype="<i2").tobytes().ljust(4 * count, b"\0")
    records += struct.pack("<4i", 0, 1, 1, 16) + struct.pack("<72x4i60x", count, 148, first, 0) + mesh_records + names

    strip_meshes, groups = b"", b""
    for number, mesh in enumerate(meshes):
        corners = b"".join(struct.pack("<4xH3x", vertex) for vertex in range(len(mesh.points)))
        strip_meshes += struct.pack("<2iB", 1, 9 * (count - number) + len(groups), 0)
        groups += struct.pack("<6i9x", len(mesh.points), 33, mesh.triangles.size, 33 + len(corners), 0, 0)
        groups += corners + mesh.triangles.astype("<u2").tobytes()
    strips = struct.pack("<i16x4i", 7, 1, 0, 1, 36) + struct.pack("<6if", 1, 8, 1, 8, count, 12, 0)
    strips += strip_meshes + groups

    vertices = np.zeros((len(points), 12), "<f4")
    vertices[:, 4:7], vertices[:, 10:] = points, np.concatenate([mesh.uv for mesh in meshes])
    vertex_data = struct.pack("<4s4i28x4i", b"IDSV", 4, 0, 1, len(points), 0, 64, 64, 0) + vertices.tobytes()

    header = bytearray(materials_at)
    strips_at = materials_at + len(records)
    struct.pack_into("<4si", header, 0, b"IDST", 53)
    struct.pack_into("<i", header, 80, strips_at + len(strips) + len(vertex_data))
    struct.pack_into("<6f", header, 108, *points.min(axis=0), *points.max(axis=0))
    struct.pack_into("<i", header, 156, 0x10)
    struct.pack_into("<9i", header, 208, count, materials_at, 0, 0, count, 1, skin_at, 1, part_at)
    struct.pack_into("<8i", header, 428, strips_at, strips_at + len(strips), 0, 0, len(strips), len(vertex_data), 0, 0)
    return bytes(header) + records + strips + vertex_data
