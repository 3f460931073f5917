"""Inputs past each limit, which must be refused by name within 1 GiB and 5 seconds; and ten times the usual size."""

from __future__ import annotations

import base64
import json
import shutil
import struct
import subprocess
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import aiv
import bench_minimap
import bench_stbsp
from bench_lords import make_pack
from bench_minimap import layer, string
from bench_vpk import repeated
from harness import Bench, Row, measure, seconds
from town import write_town

Arguments = Sequence[str | Path]
Case = tuple[str, Arguments]
"""Words that the refusal must have, and the command that meets it."""

MIB = 1 << 20


class Files:
    """Writes inputs beside the demo's samples."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.folder = bench, bench.scratch / "limits"
        bench.run("demo", self.folder)

    def write(self, name: str, content: bytes | str, size: int = 0) -> Path:
        """A file, filled up to `size` with a hole."""
        path = self.folder / name
        with path.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.truncate(max(size, file.tell()))
        return path

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def check(self, content: bytes | str, size: int = 0) -> Arguments:
        return ["info", self.write("input", content, size)]

    def document(self, name: str) -> Any:
        self.bench.run("convert", self.folder / name, self.folder / "document.json", "--force")
        return json.loads(self.read("document.json"))

    def bake(self, level: Path, *flags: str | Path) -> Arguments:
        return ["stbsp", "bake", level, self.folder / "out.stbsp", *flags]


def run(bench: Bench) -> Iterator[Row]:
    files, costs = Files(bench), []
    for group in (castles, castle_maps, textures, minimaps, streaming, maps, props, archives, scenes):
        for words, arguments in group(files):
            command = ["timeout", "5", "prlimit", f"--as={1 << 30}", str(bench.worldkiln), *map(str, arguments)]
            done = subprocess.run(command, capture_output=True, text=True)
            # A port goes on without its portrait.
            code = 0 if "portrait" in words else 1
            if done.returncode == code and words in done.stdout + done.stderr:
                costs.append(measure(command, codes=(code,)))
            else:
                yield Row(words, f"exit {done.returncode}: {done.stderr[:200]!r}", "a refusal by name", False)
    most = f"at most {seconds(max(cost.wall for cost in costs))} and {max(cost.megabytes for cost in costs):.0f} MB"
    yield Row(f"{len(costs)} inputs past a limit, refused by name", most, "5 s and 1 GiB", True)
    if not bench.quick:
        yield from ten_times(files)


def plan(frames: list[dict[str, Any]], markers: int = 0) -> str:
    marker = {"positionOfset": 5050, "itemType": 6, "number": 0}
    return json.dumps({"pauseDelayAmount": 100, "frames": frames, "miscItems": [marker] * markers})


def castles(files: Files) -> Iterator[Case]:
    castle, wall = files.read("castle/kilnhold.aiv"), {"itemType": 25, "tilePositionOfsets": [5050]}
    yield "bytes in a file that is read whole", files.check(castle, (1 << 30) + 1)
    yield "bytes in a castle file", files.check(castle, 32 * MIB + 1)
    yield "steps in a castle", files.check(plan([wall] * 30_001))
    yield "steps in a castle", files.check(plan([{}] * 8_000_000))
    yield "positions in a castle", files.check(plan([{**wall, "tilePositionOfsets": [5050] * 100_001}]))
    yield "markers in a castle", files.check(plan([], 10_001))
    yield "levels of nesting", files.check('{"frames":[],"miscItems":[],"x":' + "[" * MIB + "]" * MIB + "}")
    document = files.document("castle/kilnhold.aiv")
    yield "slots in an .aiv", files.check(json.dumps({**document, "slots": 1001}))
    stream = aiv.pack(bytes(5 * MIB))
    section = struct.pack("<3I", 5 * MIB, len(stream), 0) + stream
    columns = b"".join(struct.pack("<I396x", first) for first in (5 * MIB, len(section), 2007, 1, 0))
    bomb = struct.pack("<4I16x", 2036, len(section), 1, 200) + columns + bytes(4) + section
    yield "unpacked bytes in an .aiv", files.check(bomb)
    (crowd := files.folder / "crowd").mkdir()
    for number in range(1001):
        (crowd / f"{number}.aiv").hardlink_to(files.folder / "castle/kilnhold.aiv")
    yield "castles on a contact sheet", ["render", crowd, files.folder / "sheet.png"]
    files.write("lords/resources/ai/Potter/portrait.png", b"\x89PNG", 16 * MIB + 1)
    yield (
        "bytes in a lord's portrait",
        ["lord", "port", files.folder / "lords", "--out-dir", files.folder / "ported", "--force"],
    )
    files.write("lords/resources/ai/Stoker/character.json", "{}", 4 * MIB + 1)
    yield "bytes in a lord's JSON file", ["lord", "check", files.folder / "lords"]
    (host := files.folder / "host/aic").mkdir(parents=True)
    for number in range(40):
        (host / f"{number}.json").write_text(json.dumps({"AICharacters": [{"Name": "Rat"}] * 256}))
    yield "lords in a pack", ["lord", "list", host.parent]


def castle_maps(files: Files) -> Iterator[Case]:
    valley, document = files.read("map/kiln-valley.map"), files.document("map/kiln-valley.map")
    yield "bytes in a map", files.check(valley, 64 * MIB + 1)
    yield "bytes in a map's document", files.check(json.dumps(document) + " " * 256 * MIB)
    yield "blocks in a map", files.check(json.dumps({**document, "blocks": document["blocks"] * 5}))
    directory = document["directory"]
    yield "slots in a map's", files.check(json.dumps({**document, "directory": {**directory, "slots": 1001}}))
    zeros = {"id": 1, "compressed": 1, "content": {"stream": base64.b64encode(aiv.pack(bytes(8 * MIB))).decode()}}
    bombs = {**document, "directory": {**directory, "sections": [zeros] * 33}}
    yield "unpacked bytes in a map", files.check(json.dumps(bombs))


def textures(files: Files) -> Iterator[Case]:
    index = files.read("vtex/static.vtex_idx")
    yield (
        "images in a texture index",
        files.check(struct.pack("<II", 1, MIB + 1) + index[8:20], 8 + 76 * (MIB + 1) + 28),
    )
    run_of_zeros = b"\x20\0\xe0" + b"\xff" * (8 * MIB) + b"\0\0"
    tables = 8 + 76 * struct.unpack_from("<I", index, 4)[0]
    bombs = index[:tables] + (struct.pack("<I", len(run_of_zeros)) + run_of_zeros) * 7
    yield "table-too-large", ["check", files.write("bombs.vtex_idx", bombs)]
    document = files.document("vtex/static.vtex_idx")
    document["levels"][0]["rows"] = 1 << 31
    yield "rows in a tile table", files.check(json.dumps(document))

    header = b"IHDR" + struct.pack(">IIB4B", 12_000, 12_000, 8, 6, 0, 0, 0)
    chunks = [header, b"IDAT" + zlib.compress(bytes(9))]
    png = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    manifest = files.write("manifest.json", json.dumps({"images": [{"layers": [{"asset": 1, "file": "a.png"}]}]}))
    for words, content, size in [
        ("pixels in a picture", png, 0),
        ("bytes in a PNG file", files.read("vtex/source/rock-colour.png"), (1 << 30) + 1),
    ]:
        files.write("a.png", content, size)
        yield words, ["vtex", "pack", manifest, "--out-dir", files.folder / "packed"]


def minimaps(files: Files) -> Iterator[Case]:
    def directory(count: int, rest: bytes) -> bytes:
        return (
            layer(0, b"WMAP" + struct.pack("<IIB", 3, count, 0) + string("") + struct.pack("<I", 30 + len(rest))) + rest
        )

    def tile(payload: bytes, size: int) -> bytes:
        stream = zlib.compress(payload, 1)
        header = layer(0, struct.pack("<II36xB", 0, 11, 1))
        return b"GTNO\2\0\0\0" + header + layer(100, struct.pack("<II", size, len(stream)) + stream)

    yield "tiles in a mini-map directory", files.check(directory(65_537, layer(100, string("") + bytes(56)) * 65_537))
    yield "layers in a row", files.check(directory(0, layer(7, b"") * 4097))
    yield "layers in a row", files.check(tile(bytes(100 * MIB), 100 * MIB))
    yield "bytes in a mini-map tile", files.check(tile(bytes(129 * MIB), 129 * MIB))
    yield "past its stated", files.check(tile(bytes(129 * MIB), 1000))


def streaming(files: Files) -> Iterator[Case]:
    def stbsp(block: int, count: int, record: bytes, data: bytes = b"") -> bytes:
        table = [(392, 0)] * 6
        table[5], table[block] = (392, len(data)), (392 + len(data), count)
        header = struct.pack("<I2H4iI2f132x", 0xCB00CBB5, 8, 0, 0, 0, 3, 3, 4, 128, 128)
        return header + b"".join(struct.pack("<QQ", *row) for row in table) + bytes(128) + data + record * count

    def column(size: int, side: int) -> bytes:
        return struct.pack("<QIf4h", 0, size, 1, 0, 0, side, side)

    yield "bytes of names", files.check(stbsp(0, 4 * MIB + 1, b"\0"))
    yield "materials in a .stbsp", files.check(stbsp(1, 65_537, bytes(24)))
    yield "textures in a .stbsp", files.check(stbsp(2, 65_537, bytes(4)))
    yield "uses of textures", files.check(stbsp(3, 131_073, bytes(2)))
    yield "columns in a .stbsp", files.check(stbsp(4, MIB + 1, column(0, 4)))
    yield "columns of a .stbsp share", files.check(stbsp(4, 1000, column(MIB, 4), bytes(MIB)))
    yield "cells in a .stbsp", files.check(stbsp(4, 1, column(2 * 4097**2, 4097), bytes(2 * 4097**2)))
    wide = files.write("wide.stbsp", stbsp(4, 1, column(2 * 1449**2, 1449), bytes(2 * 1449**2)))
    yield "quads in the model", ["convert", wide, files.folder / "wide.glb", "--cells"]
    document = files.document("stbsp/plaza.stbsp")
    document["materials"][0]["name"] = "a" * 1025
    yield "bytes in the name of a material", files.check(json.dumps(document))


def maps(files: Files) -> Iterator[Case]:
    outpost = files.folder / "stbsp/mp_outpost.bsp"
    yield "bytes in a list or table", files.bake(outpost, "--probes", files.write("probes", "1 2 3\n", 64 * MIB + 1))
    yield "cells in a list or table", files.bake(outpost, "--probes", files.write("probes", "1 2 3\n" * 2_000_001))
    yield "columns in", files.bake(outpost, "--probes", files.write("probes", "0 0 0\n300000 300000 0\n"))
    level = files.write("level.bsp", outpost.read_bytes())
    for words, name, content, size in [
        ("bytes in a lump", "level.bsp.0003.bsp_lump", b"", 513 * MIB),
        ("bytes in an .ent file", "level_spawn.ent", b"", 65 * MIB),
    ]:
        beside = files.write(name, content, size)
        yield words, files.bake(level)
        beside.unlink()
    for words, meshes, triangles in [("meshes placed", 1_000_001, 0), ("triangles in a level", 123, 65_535)]:
        files.write("level.bsp.000e.bsp_lump", struct.pack("<24xII", 0, meshes))
        files.write("level.bsp.0050.bsp_lump", struct.pack("<IH22x", 0, triangles) * meshes)
        yield words, files.bake(level)


def props(files: Files) -> Iterator[Case]:
    """A model or a material past its limit is left out with a warning, which `--strict` makes a failure."""
    depot = files.folder / "depot"
    files.bench.run("vpk", "extract", next(files.folder.glob("vpk/*_dir.vpk")), "--out-dir", depot)
    level, model = files.read("depot/maps/mp_depot.bsp"), "depot/models/depot/drum.mdl"
    check: Arguments = ["check", depot / "maps/mp_depot.bsp", "--strict"]
    for words, name, size in [
        ("bytes in an .mdl file", model, 256 * MIB + 1),
        ("bytes in a .vmt file", "depot/materials/world/outpost/glass.vmt", MIB + 1),
    ]:
        content = files.read(name)
        files.write(name, content, size)
        yield words, check
        files.write(name, content)

    start, count = struct.unpack_from("<I", level, 16 + 16 * 0x23)[0], 1_000_001
    content = struct.pack("<I128s3I", 1, b"models/depot/drum.mdl", *[count] * 3) + bytes(64 * count)
    lump = struct.pack("<I4s2H2I", 1, b"prps", 0, 13, start + 20, len(content)) + content
    crowded = bytearray(level[:start] + lump)
    struct.pack_into("<I", crowded, 20 + 16 * 0x23, len(lump))
    files.write("depot/maps/mp_depot.bsp", bytes(crowded))
    yield "props in a level", check


def archives(files: Files) -> Iterator[Case]:
    def directory(tree: bytes, size: int = 0) -> Arguments:
        files.write("a_000.vpk", b"", 17 * MIB)
        header = struct.pack("<4I", 0x55AA1234, 3 << 16 | 2, size or len(tree), 0)
        return ["vpk", "verify", files.write("a_dir.vpk", header + tree, size + 16)]

    def entry(packed: int, size: int, chunks: int = 1) -> bytes:
        chunk = struct.pack("<IH3Q", 0x101, 0, 0, packed, size)
        return b"a\0" + bytes(8) + b"\0\0".join([chunk] * chunks) + b"\xff\xff"

    yield "bytes in the list of a VPK's files", directory(b"a" * 65 * MIB, 65 * MIB)
    yield "bytes in all the paths of a VPK", directory(b"x\0" + b"f" * MIB + b"\0" + entry(1, 1) * 65 + bytes(3))
    yield "bytes in a chunk of a VPK", directory(b"x\0f\0" + entry(16 * MIB + 1, 16 * MIB + 1) + bytes(3))
    yield "bytes in a file of a VPK", directory(b"x\0f\0" + entry(MIB, MIB, 4097) + bytes(3))


def scenes(files: Files) -> Iterator[Case]:
    def scene(vertices: int, nodes: int = 1, primitives: int = 1, material: str = "a") -> Arguments:
        corners = {"bufferView": 0, "componentType": 5123, "count": 3, "type": "SCALAR"}
        positions = {"componentType": 5126, "count": vertices, "type": "VEC3", "min": [0] * 3, "max": [0] * 3}
        data = base64.b64encode(struct.pack("<3H", 0, 1, 2)).decode()
        root = {
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": 6, "uri": f"data:application/octet-stream;base64,{data}"}],
            "bufferViews": [{"buffer": 0, "byteLength": 6}],
            "accessors": [corners, positions],
            "materials": [{"name": material}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 1}, "indices": 0, "material": 0}] * primitives}],
            "nodes": [{"mesh": 0}] * nodes,
            "scenes": [{"nodes": list(range(nodes))}],
        }
        return files.bake(files.write("scene.gltf", json.dumps(root)))

    yield "bytes in a glTF file", files.bake(files.write("scene.glb", b"glTF", (1 << 30) + 1))
    yield "elements in a glTF accessor", scene(24_000_001)
    yield "primitives placed", scene(3, nodes=1001, primitives=1000)
    yield "bytes in the name of a level's material", scene(3, material="a" * 1025)


def ten_times(files: Files) -> Iterator[Row]:
    def row(name: str, *arguments: str | Path) -> Row:
        cost = files.bench.run(*arguments, codes=(0, 1) if arguments[0] == "check" else (0,))
        return Row(name, f"{seconds(cost.wall)}, {cost.megabytes:.0f} MB")

    frames = [{"itemType": 25, "tilePositionOfsets": [101 + step % 9700] * 4} for step in range(10_000)]
    yield row("`check` of a castle of 10,000 steps and 40,000 tiles", "check", files.write("ten", plan(frames, 2000)))

    yield row("`lord check` of 320 lords with 2,560 castles", "lord", "check", make_pack(files.bench, 320))
    archive = repeated(files.bench.corpus / "titanfall/vpk", files.folder, 80)
    yield row("`vpk verify` of a real archive's files, 80 times over", "vpk", "verify", archive)

    bench_minimap.write_install(zone := files.folder / "zone", 140, 1)
    yield row("`check` of a zone of 140 tiles", "check", zone / "0.worldDir", "--strict")
    yield row("`render` of it", "render", zone / "0.worldDir", files.folder / "zone.png")
    shutil.rmtree(zone)

    size = bench_stbsp.generate(stbsp := files.folder / "ten.stbsp", 10, bench_stbsp.MEAN_ENTRIES)
    yield row(f"`render` of a `.stbsp` of {size:.0f} MB", "render", stbsp, files.folder / "ten.png")
    yield row("`convert` of it to json", "convert", stbsp, files.folder / "ten.json")
    yield row("and back", "convert", files.folder / "ten.json", stbsp, "--force")

    write_town(town := files.folder / "town.bsp", 190_000, 7_900_000)
    yield row("a `draft` bake of 190,000 cells and 7.9 million triangles", *files.bake(town, "--quality", "draft"))
