"""Our .stbsp files in bsp_tool, and our models in trimesh and assimp."""

import json
import shutil
import subprocess

import numpy as np
import pytest
import trimesh
from bsp_tool.extensions.stbsp import StreamBsp

PLAZA = "samples/stbsp/plaza.stbsp"


@pytest.mark.parametrize("version", ["8.0", "8.1"])
def test_bsp_tool_opens_a_new_and_edited_file(worldkiln, tmp_path, version):
    worldkiln("demo", "samples")
    assert len(StreamBsp.from_file(str(tmp_path / PLAZA)).columns) == 196
    document = json.loads(worldkiln("convert", PLAZA, "-", "--to", "json"))
    document["stbsp_version"] = version
    document["materials"][0]["name"] = "code_private/depth_shadow"
    (tmp_path / "edited.json").write_text(json.dumps(document))
    worldkiln("convert", "edited.json", "edited.stbsp")

    theirs = StreamBsp.from_file(str(tmp_path / "edited.stbsp"))
    assert theirs.version == tuple(map(int, version.split(".")))
    assert [theirs.materials[m.material] for m in theirs.material_infos] == [m["name"] for m in document["materials"]]
    assert theirs.material_infos[0].guid == 0x7EB9E904C412E925
    assert [theirs.materials[theirs.vtfs[index]] for index in theirs.vmts] == ["water/ripples", "water/ripples_normal"]
    assert [[c.mins_x, c.mins_y] for c in theirs.columns] == [column["lowest"] for column in document["columns"]]
    assert sum(column.length for column in theirs.columns) == len(theirs.column_data)


@pytest.mark.parametrize("name", ["model.obj", "model.glb"])
@pytest.mark.parametrize(("flags", "quads"), [([], 20), (["--cells", "--heat", "dominant"], 320)])
def test_importers_find_coloured_quads_facing_up(worldkiln, corpus, tmp_path, name, flags, quads):
    worldkiln("convert", corpus / "synthetic/stbsp/v8.0.stbsp", name, *flags)
    scene = trimesh.load_scene(tmp_path / name)
    meshes = list(scene.geometry.values())
    # The world's y, from -896 to 1152, runs along -z.
    assert scene.bounds.tolist() == [[-1280, 0, -1152], [1280, 0, 896]]
    assert sum(len(mesh.faces) for mesh in meshes) == 2 * quads
    assert sum(mesh.area for mesh in meshes) == 2560 * 2048
    assert all(np.allclose(mesh.face_normals, [0, 1, 0]) for mesh in meshes)
    assert len({tuple(mesh.visual.material.main_color) for mesh in meshes}) > 5


@pytest.mark.skipif(not shutil.which("assimp"), reason="needs assimp")
@pytest.mark.parametrize("name", ["model.obj", "model.glb"])
def test_assimp_validates_a_model(worldkiln, corpus, tmp_path, name):
    worldkiln("convert", corpus / "synthetic/stbsp/v8.0.stbsp", name)
    report = subprocess.run(["assimp", "info", name], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert ["Faces:", "40"] in [line.split() for line in report.splitlines()]
    assert "no_data" in report
