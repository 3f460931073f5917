"""The bake against Embree's rays, bsp_tool's reader and trimesh's glTF writer."""

import csv
from collections import Counter

import numpy as np
import pytest
import trimesh
from bsp_tool.extensions.stbsp import StreamBsp

from rays import SKY, Triangles, cube_rays, in_embree, read_map

# Above the spawn points.
EYES = {
    "couloire": (3, 16, 128),
    "criss_cross": (1077, -3, 8292),
    "crumbling_cave": (-1168, -125, -192),
    "dev_palace": (-19152, -23470, 29248),
    "hippodrome": (-144, 3, 20544),
    "mirror_city": (-190, -1824, 3664),
    "sahel": (-1552, 19182, 432),
}


def seen_by_embree(triangles, eye, ties):
    """Coverage by material and bin. Of faces in one plane, the first material by name wins if `ties` is 1."""
    corners, eye = triangles.corners.astype(float), np.array(eye, float)
    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 1] - corners[:, 0])
    front = np.einsum("ij,ij->i", normals, eye - corners[:, 0]) > 0
    depth = 1 + ties * 2e-5 * np.unique(triangles.materials, return_inverse=True)[1][front, None, None]
    facing = Triangles(triangles.materials[front], ((corners[front] - eye) * depth).astype("f4"), triangles.uv[front])
    hit = in_embree(facing.corners).run(np.zeros((6 << 16, 3), "f4"), cube_rays().astype("f4"))
    counted = (hit >= 0) & ~np.array([name.startswith(SKY) for name in facing.materials])[hit]
    hit = hit[counted]
    inverse = np.linalg.inv(corners[front] - eye)[hit]

    def uv_at(across, down):
        weights = np.einsum("ij,ijk->ik", cube_rays(across, down)[counted], inverse)
        return np.einsum("ij,ijk->ik", weights / weights.sum(axis=1, keepdims=True), facing.uv[hit])

    step = 1e-3
    changes = [uv_at(step, 0) - uv_at(-step, 0), uv_at(0, step) - uv_at(0, -step)]
    d = np.linalg.norm(changes, axis=2).max(axis=0) / (2 * step)
    # Whole floors lie exactly on the border between two bins, where rounding must not decide.
    bins = np.clip(np.log2(4096 * d) + 1e-5, 0, 15).astype(int)
    return {key: pixels / 65536 for key, pixels in Counter(zip(facing.materials[hit], bins, strict=True)).items()}


def seen_by_worldkiln(worldkiln, folder, level, eye):
    (folder / "eye.txt").write_text(" ".join(map(str, eye)))
    worldkiln("stbsp", "bake", level, "out.stbsp", "--probes", "eye.txt", "--quality", "reference", "--force")
    worldkiln("convert", "out.stbsp", "out.csv", "--force")
    rows = csv.DictReader((folder / "out.csv").read_text().splitlines())
    return {(row["material"], int(row["bin"])): float(row["coverage"]) for row in rows}


def share_off(found, expected):
    return sum(abs(found.get(key, 0) - expected.get(key, 0)) for key in {*found, *expected}) / sum(expected.values())


@pytest.mark.parametrize("name", EYES)
def test_reference_sees_what_embree_sees(worldkiln, tmp_path, corpus, name):
    level = corpus / f"maps/mp_{name}.bsp"
    one, other = (seen_by_embree(read_map(level), EYES[name], ties) for ties in (1, -1))
    found = seen_by_worldkiln(worldkiln, tmp_path, level, EYES[name])
    # Where a map has two faces in one plane, either may be seen.
    nearest = {key: np.median([side.get(key, 0) for side in (one, other, found)]) for key in {*one, *other, *found}}
    assert share_off(found, nearest) < 0.001


@pytest.mark.parametrize("name", EYES)
def test_every_map_bakes_with_no_flags_to_a_file_that_bsp_tool_opens(worldkiln, tmp_path, corpus, name):
    level = corpus / f"maps/mp_{name}.bsp"
    worldkiln("stbsp", "bake", level, "out.stbsp")
    worldkiln("check", "--strict", "out.stbsp")
    opened = StreamBsp.from_file(str(tmp_path / "out.stbsp"))
    assert set(opened.materials.values()) == {name for name in read_map(level).materials if not name.startswith(SKY)}


def test_a_map_exported_by_trimesh_bakes_alike(worldkiln, tmp_path, corpus):
    level = corpus / "maps/mp_couloire.bsp"
    triangles, scene = read_map(level), trimesh.Scene()
    for name in np.unique(triangles.materials):
        own = triangles.materials == name
        x, y, z = triangles.corners[own][:, ::-1].reshape(-1, 3).T
        material = trimesh.visual.material.PBRMaterial(name=str(name))
        visual = trimesh.visual.TextureVisuals(triangles.uv[own][:, ::-1].reshape(-1, 2), material)
        faces = np.arange(len(x)).reshape(-1, 3)
        scene.add_geometry(trimesh.Trimesh(np.stack([x, z, -y], axis=1), faces, visual=visual, process=False))
    scene.export(tmp_path / "level.glb")
    exported, compiled = (
        seen_by_worldkiln(worldkiln, tmp_path, path, EYES["couloire"]) for path in ("level.glb", level)
    )
    assert share_off(exported, compiled) < 0.001
