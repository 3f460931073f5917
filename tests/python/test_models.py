"""Each game's models in the Python package, held against the command line and against the files' own bytes."""

import copy
import json

import numpy as np
import pytest
from PIL import Image

import worldkiln as package


def test_a_castle_is_built_from_code_and_refuses_what_does_not_fit():
    castle = package.Castle.with_keep()
    castle.draw("high-wall", [(30, 30), (70, 70)], "frame")
    castle.place("hovel", np.int64(33), 34)
    castle.mark("Archer", 30, 31)
    before = copy.deepcopy(castle)
    with pytest.raises(package.Error, match="hovel"):
        castle.place("hovel", 34, 34)
    assert castle == before
    written = json.loads(castle.convert("aivjson"))
    assert written["frames"][2] == {"itemType": 54, "tilePositionOfsets": [6533], "shouldPause": False}
    assert written["miscItems"] == [{"positionOfset": 6830, "itemType": 6, "number": 0}]
    grids = castle.grids()
    assert ((grids.items == "high-wall").sum(), grids.items[37, 36], grids.steps[37, 36]) == (160, "hovel", 3)
    castle.transform("mirror-x")
    assert castle.steps[2].placements == [("hovel", 63, 34)]


def test_a_real_castle_keeps_its_bytes_and_takes_edits(corpus, worldkiln, tmp_path):
    path = corpus / "castles/pairs/Community_rat1.aiv"
    castle = package.open(path).castle()
    assert castle.convert("aiv") == path.read_bytes()
    assert castle.cost()["wood"] == sum(row["wood"] for row in castle.item_costs()) > 0
    castle.pause_length += 1
    castle.save(tmp_path / "rat.aiv")
    assert len(package.open(path).diff(tmp_path / "rat.aiv")) == 1


def test_a_crowded_step_can_be_split():
    castle = package.Castle.with_keep()
    castle.steps.append(package.Step([package.Placement("hovel", 10, 10), package.Placement("well", 20, 10)]))
    assert len(json.loads(castle.convert("aivjson", split_steps=True))["frames"]) == 3


def test_a_loss_needs_leave():
    castle = package.Castle.with_keep()
    castle.place("bedouin-stockade", 10, 10)
    with pytest.raises(package.Error, match="`allow_loss=True`") as raised:
        castle.convert("aiv")
    assert raised.value.code == "would-lose"
    with pytest.warns(package.FindingWarning, match="Definitive"):
        castle.convert("aiv", allow_loss=True)


def test_a_map_has_layers_and_fits_castles(samples, worldkiln):
    valley, castle = samples / "map/kiln-valley.map", samples / "castle/kilnhold.aiv"
    terrain = package.open(valley).map()
    start = terrain.starts[0]
    assert terrain.layer("building layer")[start.y, start.x] > 0
    assert ((terrain.ground() == "river") <= (terrain.layer("logic flags") & 0x10_0000 > 0)).all()
    assert (terrain.ground() == "river").any()
    rows = [json.loads(line) for line in worldkiln("castle", "fit", castle, "--map", valley, "--json").splitlines()]
    for fits in [terrain.fit(castle), terrain.fit(package.open(castle).castle())]:
        assert [(it.player, it.score, it.blocked) for it in fits] == [
            (it["player"], it["score"], it["blocked"]) for it in rows
        ]


def test_a_texture_is_the_picture_that_the_command_line_exports(samples, worldkiln, tmp_path):
    textures = package.open(samples / "vtex").textures()
    worldkiln("vtex", "export", samples / "vtex", "--asset", "113473", "--out-dir", ".")
    assert 113473 in textures.assets
    assert np.array_equal(textures.asset(113473), Image.open(tmp_path / "113473.png"))
    assert textures.tile(0, 0, 0).shape == (128, 128, 4)


def test_a_bake_is_the_command_lines_and_can_be_queried(samples, worldkiln, tmp_path):
    level = samples / "stbsp/mp_outpost.bsp"
    baked = package.bake(level, quality="draft", bounds=[[-1000, 500], [-600, 900]])
    worldkiln("stbsp", "bake", level, "out.stbsp", "--quality", "draft", "--bounds", "-1000,500,-600,900")
    assert baked.document.convert("stbsp") == (tmp_path / "out.stbsp").read_bytes()
    assert baked.probes.shape == (baked.info["probes"], 3)
    streaming = baked.document.streaming()
    seen = json.loads(worldkiln("stbsp", "query", "out.stbsp", "--at=-900,700", "--json"))["materials"]
    assert streaming.query(-900, 700) == seen
    entries = streaming.entries()
    own = entries[(entries["x"] == -8) & (entries["y"] == 5)]
    assert np.array_equal(streaming.histogram(-900, 700)[own["material"], own["bin"]], own["coverage"])
    assert own["coverage"].sum() == pytest.approx(sum(it["coverage"] for it in seen))
    assert np.isfinite(streaming.heat()).sum() == baked.info["cells"]


def test_a_pack_is_ported_as_on_the_command_line(samples, worldkiln, tmp_path):
    pack = package.Pack(samples / "lords")
    assert [lord.name for lord in pack.lords] == ["Potter", "Stoker"]
    assert any("add up to 90" in finding.message for finding in pack.check())
    assert [lord.folder for lord in pack.port(tmp_path / "ours")] == [tmp_path / "ours" / it.name for it in pack.lords]
    worldkiln("lord", "port", samples / "lords", "--out-dir", "theirs")
    ours, theirs = ({it.name: it.read_bytes() for it in (tmp_path / name).glob("*/*")} for name in ["ours", "theirs"])
    assert ours == theirs


def test_a_pack_with_a_choice_asks_for_it(corpus):
    with pytest.raises(package.Error, match="`aiv=NAME`"):
        package.Pack(corpus / "lords/ucp2-patch").check()


def test_an_archive_is_read_and_extracted(samples, tmp_path):
    archive = package.Archive(samples / "vpk/englishclient_mp_depot.bsp.pak000_dir.vpk")
    level = archive.read("maps/mp_depot.bsp")
    assert (level[:4], len(level), archive.verify()) == (b"rBSP", archive.sizes["maps/mp_depot.bsp"], [])
    assert [path.read_bytes() for path in archive.extract(tmp_path, "*.bsp")] == [level]
    with pytest.warns(package.FindingWarning, match="exists"):
        assert archive.extract(tmp_path, "*.bsp") == []
