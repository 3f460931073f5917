"""What every format has in the Python package, held against the command line."""

import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading

import pytest

import worldkiln as package

SAMPLES = [
    "castle/kilnhold.aiv",
    "castle/kilnhold.aivjson",
    "map/kiln-valley.map",
    "vtex/static.vtex_idx",
    "minimap/100.worldDir",
    "stbsp/plaza.stbsp",
    "stbsp/mp_outpost.bsp",
]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_document_says_and_writes_what_the_command_line_does(name, samples, worldkiln, tmp_path):
    document = package.open(samples / name)
    info = json.loads(worldkiln("info", samples / name, "--json"))
    assert {"path": str(samples / name), "format": document.format, **document.info()} == info
    findings = json.loads(worldkiln("check", samples / name, "--json"))["findings"]
    assert [(it.code, it.severity, it.message) for it in document.check()] == [
        (it["code"], it["severity"], it["message"]) for it in findings
    ]
    worldkiln("render", samples / name, "out.png")
    assert document.render()._repr_png_() == (tmp_path / "out.png").read_bytes()
    if "json" in document.targets:
        assert document.convert("json") == worldkiln("convert", samples / name, "-", "--to", "json")
        assert document.diff(document) == []


def test_real_castles_convert_to_the_official_files(corpus):
    castles = sorted((corpus / "castles/pairs").glob("*.aiv"))
    with pytest.warns(package.FindingWarning, match="crowded"):
        converted = [package.open(path.read_bytes()).convert("aivjson") for path in castles]
    assert len(castles) == 144
    assert converted == [path.with_suffix(".aivjson").read_bytes() for path in castles]


def test_only_force_replaces_a_file(samples, tmp_path):
    document, path = package.open(samples / "castle/kilnhold.aiv"), tmp_path / "żółć" / "a.aivjson"
    document.save(path)
    path.write_text("mine")
    with pytest.raises(package.Error, match="`force=True`"):
        document.save(path)
    assert path.read_text() == "mine"
    document.save(path, force=True)
    assert package.open(path).format == "aivjson"


def test_a_model_is_saved_with_its_materials_and_never_without(samples, tmp_path):
    document = package.open(samples / "stbsp/plaza.stbsp")
    with pytest.raises(package.Error, match="more than one file"):
        document.convert("obj")
    document.save(tmp_path / "plaza.obj")
    assert sorted(os.listdir(tmp_path)) == ["plaza.mtl", "plaza.obj"]


def test_an_error_has_the_code_field_and_offset_of_the_command_line(samples, tmp_path):
    (tmp_path / "cut.aiv").write_bytes((samples / "castle/kilnhold.aiv").read_bytes()[:43_000])
    command = [os.environ["WORLDKILN_BIN"], "info", tmp_path / "cut.aiv", "--json"]
    expected = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["error"]
    with pytest.raises(package.Error) as raised:
        package.open(tmp_path / "cut.aiv")
    for error in [raised.value, pickle.loads(pickle.dumps(raised.value))]:
        assert (error.code, error.field, error.offset) == (expected["code"], expected["field"], expected["offset"])
        assert error.path == tmp_path / "cut.aiv"


@pytest.mark.parametrize("name", SAMPLES)
def test_a_cut_file_raises_nothing_but_an_error(name, samples):
    whole, refused = (samples / name).read_bytes(), 0
    for length in [0, 1, 7, 64, len(whole) // 2, len(whole) - 1]:
        try:
            package.open(whole[:length]).check()
        except package.Error:
            refused += 1
    assert refused >= 3


def test_a_wrong_option_or_model_is_named(samples):
    document = package.open(samples / "castle/kilnhold.aiv")
    with pytest.raises(package.Error, match=r"unknown field `split`.*split_steps"):
        document.convert("aivjson", split=True)
    with pytest.raises(package.Error, match="not streaming data"):
        document.streaming()


@pytest.mark.parametrize(
    ("name", "option", "value"),
    [
        ("vtex", "border", 2),
        ("stbsp/plaza.stbsp", "pair_order", "coverage-first"),
        ("minimap/100.worldDir", "texture_flip", True),
    ],
)
def test_a_keyword_overrides_an_open_point_as_its_flag_does(name, option, value, samples, worldkiln):
    flag = [f"--{option.replace('_', '-')}", *([] if value is True else [value])]
    picture = package.open(samples / name, **{option: value}).render().png()
    assert picture == worldkiln("render", samples / name, "-", *flag)
    assert picture != package.open(samples / name).render().png()


def test_a_long_call_lets_threads_run_and_stops_on_ctrl_c(samples):
    # Another thread can send the signal only if the lock is let go, and progress is seen only before the end.
    seen, begun = [], threading.Event()
    interrupter = threading.Thread(target=lambda: begun.wait() and os.kill(os.getpid(), signal.SIGINT))
    interrupter.start()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    probes = [[x, y, 64] for x in range(-1000, 1000, 10) for y in range(-1000, 0, 10)]
    with pytest.raises(KeyboardInterrupt):
        package.bake(
            samples / "stbsp/mp_outpost.bsp",
            quality="reference",
            probes=probes,
            progress=lambda done, total: (seen.append((done, total)), begun.set()),
        )
    signal.signal(signal.SIGINT, previous)
    interrupter.join()
    assert seen == sorted(seen)
    assert seen[-1][0] < seen[-1][1] == len(probes)


def test_an_exception_of_the_progress_callback_ends_the_work(samples):
    with pytest.raises(ZeroDivisionError):
        package.open(samples / "vtex/static.vtex_idx").check(progress=lambda done, total: 1 / 0)


def count_entries(path):
    return len(package.open(path).streaming().entries())


def test_a_forked_process_has_threads_of_its_own(samples):
    path = samples / "stbsp/plaza.stbsp"
    expected = count_entries(path)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_entries, [path]).get(60) == expected


def test_the_stubs_match_the_native_module(tmp_path):
    done = subprocess.run([sys.executable, "-m", "mypy.stubtest", "worldkiln._native"], cwd=tmp_path, check=False)
    assert done.returncode == 0


def test_all_that_is_public_has_a_docstring():
    public = [getattr(package, name) for name in package.__all__ if name not in ("Progress", "__version__")]
    members = [it for each in public for name, it in vars(each).items() if name[0] != "_" and callable(it)]
    assert [each for each in public + members if not each.__doc__] == []
