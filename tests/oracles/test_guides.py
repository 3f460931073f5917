"""Each guide, followed word for word in an empty folder, and the docs' links and tables of codes."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
GUIDES = [page for page in PAGES if page.parent.name == "guides"]
# The viewer's commands run until they are stopped; the browser's tests cover them.
COMMAND_GUIDES = [page for page in GUIDES if page.stem not in ("viewer", "python")]


def follow(command, folder):
    path = f"{Path(os.environ['WORLDKILN_BIN']).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "MPLBACKEND": "agg", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]


def commands_of(guide, shell):
    """A block for PowerShell stands in for the block before it."""
    blocks = []
    for language, text in re.findall(r"```(sh|powershell)\n(.*?)```", guide.read_text(), re.DOTALL):
        if language == "sh":
            blocks.append(text)
        elif shell == "pwsh":
            blocks[-1] = text
    assert blocks
    return "".join(blocks).splitlines()


@pytest.mark.parametrize("guide", COMMAND_GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_can_be_followed_in_sh_and_powershell_to_the_same_files(guide, tmp_path):
    # Only `diff` may end with 1, for a difference.
    checks = {"sh": "[ $? -le {} ] || exit 9", "pwsh": "if ($LASTEXITCODE -gt {}) {{ exit 9 }}; $LASTEXITCODE = 0"}
    written = []
    for shell, check in checks.items():
        lines = [f"{it}\n{check.format(int(it.startswith('worldkiln diff')))}" for it in commands_of(guide, shell)]
        (folder := tmp_path / shell).mkdir()
        start = ["$ErrorActionPreference = 'Stop'"] if shell == "pwsh" else []
        follow([shell, "-c", "\n".join([*start, *lines, "exit 0"])], folder)
        files = [path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts]
        written.append({path.relative_to(folder): path.read_bytes() for path in files})
    assert [name for name in written[0] | written[1] if written[0].get(name) != written[1].get(name)] == []


def test_the_python_guide_and_the_readme_can_be_followed(samples, tmp_path):
    (tmp_path / "samples").symlink_to(samples)
    for page in [ROOT / "README.md", ROOT / "docs/guides/python.md"]:
        follow(
            [sys.executable, "-c", "".join(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))], tmp_path
        )
    assert {"fort.aiv", "fort.aivjson", "costs.png", "mp_outpost.stbsp"} <= set(os.listdir(tmp_path))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_every_change_has_a_row():
    source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.rs"))
    codes = set(re.findall(r'Change::new\(\s*"([a-z]+(?:-[a-z]+)+)"', source))
    rows = "".join(line for page in PAGES for line in page.read_text().splitlines() if line.startswith("| "))
    assert len(codes) > 20
    assert {code for code in codes if f"`{code}`" not in rows} == set()


def test_every_limit_has_a_row():
    source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.rs"))
    limits = set(re.findall(r'Limit::new\("([^"]+)"', source))
    table = (ROOT / "docs/limits.md").read_text()
    assert len(limits) > 30
    assert {limit for limit in limits if f"| {limit} |" not in table} == set()
