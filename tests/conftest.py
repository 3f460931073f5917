"""What the tests in Python share. They need WORLDKILN_BIN and WORLDKILN_CORPUS."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus():
    return Path(os.environ["WORLDKILN_CORPUS"]).resolve()


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """The demo's folder, which no test may change."""
    folder = tmp_path_factory.mktemp("samples")
    subprocess.run([os.environ["WORLDKILN_BIN"], "demo", folder, "--quiet"], check=True)
    return folder


@pytest.fixture
def worldkiln(tmp_path):
    """Runs the program in the test's folder, and gives its stdout."""
    binary = Path(os.environ["WORLDKILN_BIN"]).resolve()

    def run(*arguments):
        done = subprocess.run([binary, *map(str, arguments)], cwd=tmp_path, capture_output=True, check=False)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    return run
