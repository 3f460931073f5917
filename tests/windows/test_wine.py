"""The Windows program under Wine, beside the Linux one. It needs WORLDKILN_EXE, Wine and MinGW."""

import json
import os
import pty
import re
import select
import shutil
import subprocess
import urllib.request
from pathlib import Path

import pytest

ODD = "My Mod żółć"
LONG = "/".join([ODD, *["a folder with a rather long name " + str(number) for number in range(9)]])


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    """The command that starts the program, and its environment. Paths given to it are Windows' own."""
    home = tmp_path_factory.mktemp("wine")
    program = Path(shutil.copy(os.environ["WORLDKILN_EXE"], home / "worldkiln.exe"))
    source = Path(__file__).with_name("prng.c")
    subprocess.run(["x86_64-w64-mingw32-gcc", "-shared", "-o", home / "bcryptprimitives.dll", source], check=True)
    environment = {**os.environ, "WINEPREFIX": str(home / "prefix"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
    environment |= {"WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winebrowser.exe=d", "NO_COLOR": "1"}
    (home / "prefix").mkdir()
    quietly = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
    subprocess.run(["wineserver", "--persistent"], **quietly)
    subprocess.run(["wine", "wineboot", "--init"], **quietly)
    yield ["wine", str(program)], environment
    subprocess.run(["wineserver", "--kill"], **quietly)


@pytest.fixture
def windows(wine, tmp_path):
    def run(*arguments, code=0):
        done = subprocess.run([*wine[0], *arguments], cwd=tmp_path, env=wine[1], capture_output=True, encoding="utf-8")
        assert done.returncode == code, done.stderr
        return done

    return run


def spelled(path):
    return ("Z:" if isinstance(path, Path) else "") + str(path).replace("/", "\\")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_same(first, second):
    first, second = contents(first), contents(second)
    assert first
    assert [name for name in first | second if first.get(name) != second.get(name)] == []


def test_the_demo_is_the_same_bytes(windows, samples, tmp_path):
    windows("demo", spelled(LONG))
    assert_same(tmp_path / LONG, samples)


def test_real_castles_convert_and_check_through_wildcards_and_long_paths(windows, corpus, tmp_path):
    (tmp_path / LONG).mkdir(parents=True)
    castles = sorted((corpus / "castles/pairs").glob("Community_rat?.aiv"))
    for castle in castles:
        shutil.copyfile(castle, tmp_path / LONG / castle.name)
    assert len(spelled(LONG)) > 260
    for force in [[], ["--force"]]:
        windows("convert", spelled(f"{LONG}/*RAT?.aiv"), "--to", "aivjson", "--out-dir", spelled(f"{LONG}/out"), *force)
    official = [castle.with_suffix(".aivjson") for castle in castles]
    assert contents(tmp_path / LONG / "out") == {Path(path.name): path.read_bytes() for path in official}
    assert f"checked {2 * len(castles)} files" in windows("check", spelled(tmp_path / ODD) + "\\").stderr
    assert f"checked {len(castles)} files" in windows("check", f"{ODD}\\**\\*.aivjson").stderr


def test_a_backslash_before_the_closing_quote_is_named(windows, samples, tmp_path):
    assert "backslash" in windows("check", f'{ODD}" --strict', code=1).stdout
    castle = spelled(samples / "castle/kilnhold.aiv")
    assert "backslash" in windows("convert", castle, "--to", "json", "--out-dir", f'{ODD}" --force', code=1).stderr


def test_a_bake_with_props_is_the_same_bytes(windows, worldkiln, samples, tmp_path):
    shutil.copytree(samples / "vpk", tmp_path / ODD / "vpk")
    archive = f"{ODD}/vpk/englishclient_mp_depot.bsp.pak000_dir.vpk"
    windows("vpk", "extract", spelled(archive), "maps\\*", "--out-dir", spelled(LONG))
    level, flags = f"{LONG}/maps/mp_depot.bsp", ["--game", ODD, "--bounds", "-1000,-400,0,0", "--quality", "draft"]
    windows("stbsp", "bake", spelled(level), spelled(f"{LONG}/windows.stbsp"), *flags)
    assert (tmp_path / LONG / "windows.stbsp").read_bytes() == worldkiln("stbsp", "bake", level, "-", *flags)


def test_a_texture_is_replaced_with_the_same_bytes(windows, worldkiln, samples, tmp_path):
    for folder in [LONG, "linux"]:
        shutil.copytree(samples / "vtex", tmp_path / folder)
    picture = samples / "vtex/source/rock-colour.png"
    windows("vtex", "replace", spelled(LONG), "--asset", "113473", spelled(picture))
    worldkiln("vtex", "replace", "linux", "--asset", "113473", picture)
    assert_same(tmp_path / LONG, tmp_path / "linux")
    assert contents(tmp_path / LONG) != contents(samples / "vtex")


def test_games_are_found_through_the_registry_and_in_usual_folders(wine, windows):
    drive = Path(wine[1]["WINEPREFIX"]) / "drive_c"
    for game in ["Valve/steamapps/common/Titanfall2", "GOG Games/Stronghold Crusader HD"]:
        (drive / game / "data").mkdir(parents=True)
    key = ["HKLM\\SOFTWARE\\Wow6432Node\\Valve\\Steam", "/v", "InstallPath", "/d", "C:\\Valve"]
    subprocess.run(["wine", "reg", "add", *key], env=wine[1], capture_output=True, check=True)
    found = [json.loads(line)["path"] for line in windows("games", "--json").stdout.splitlines()]
    assert found == ["C:\\GOG Games\\Stronghold Crusader HD", "C:\\Valve\\steamapps\\common\\Titanfall2"]


class Console:
    """A program in a console, as the first process there. That is how Explorer starts one."""

    def __init__(self, command, environment):
        self.screen, own = pty.openpty()
        streams = {"stdin": own, "stdout": own, "stderr": own}
        self.process = subprocess.Popen(["setsid", "--ctty", "--wait", *command], env=environment, **streams)
        os.close(own)
        self.text = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.write(self.screen, b"\x03")
        self.process.wait(60)
        os.close(self.screen)

    def wait_for(self, pattern):
        def shown():
            return re.sub(r"\x1b\[[?\d;]*[a-zA-Z]|\s", "", self.text.decode(errors="replace"))

        while not (found := re.search(pattern, shown())):
            assert select.select([self.screen], [], [], 240)[0], shown()
            self.text += os.read(self.screen, 4096)
        return found

    def ask(self, route, body=None):
        address, token = self.wait_for(r"(http://127\.0\.0\.1:\d+/)\?token=([0-9a-f]{32})").groups()
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{address}api/{route}", data, {"X-Worldkiln-Token": token})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.load(reply)


def test_a_double_click_opens_the_viewer_and_a_terminal_prints_the_help(wine):
    (_, program), environment = wine
    with Console(wine[0], environment) as console:
        assert isinstance(console.ask("installs"), list)
        console.wait_for("showingthebuilt-insamples")
    with Console(["wine", "cmd", "/k", spelled(Path(program))], environment) as console:
        console.wait_for("Usage:.*Commands:")
        os.write(console.screen, b"exit\r")


def test_a_folder_that_is_dragged_onto_it_is_edited_in_place(wine, samples, tmp_path):
    castle = tmp_path / LONG / "żółć.aivjson"
    castle.parent.mkdir(parents=True)
    shutil.copyfile(samples / "castle/kilnhold.aivjson", castle)
    with Console([*wine[0], spelled(tmp_path / ODD)], wine[1]) as console:
        file = f"file={urllib.parse.quote(console.ask('files')['first'])}"
        revision = console.ask(f"castle?{file}")["revision"]
        edited = console.ask(f"castle/edit?{file}&revision={revision}", {"op": "set-pause-length", "turns": 257})
        assert edited["draft_problem"] is None
        console.ask(f"castle/save?{file}&revision={edited['revision']}", {})
    assert json.loads(castle.read_text())["pauseDelayAmount"] == 257
