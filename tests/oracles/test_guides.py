"""Each guide, followed word for word in an empty folder, and the docs' links and tables of codes."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# The viewer's commands run until they are stopped; the browser's tests cover them.
GUIDES = [page for page in PAGES if page.parent.name == "guides" and page.stem != "viewer"]


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_can_be_followed(guide, tmp_path):
    commands = "".join(re.findall(r"```sh\n(.*?)```", guide.read_text(), re.DOTALL)).splitlines()
    assert commands
    path = f"{Path(os.environ['WORLDKILN_BIN']).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    for command in commands:
        done = subprocess.run(command, shell=True, cwd=tmp_path, env={**os.environ, "PATH": path}, capture_output=True)
        found_a_difference = command.startswith("worldkiln diff") and done.returncode == 1 and not done.stderr
        assert done.returncode == 0 or found_a_difference, f"{command}\n{done.stderr.decode()}"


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
