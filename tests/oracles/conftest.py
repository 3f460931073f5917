"""Tests that hold worldkiln's output against independent tools. They need WORLDKILN_BIN and WORLDKILN_CORPUS."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus():
    return Path(os.environ["WORLDKILN_CORPUS"]).resolve()


@pytest.fixture
def worldkiln(tmp_path):
    """Runs the program in the test's folder, and gives its stdout."""
    binary = Path(os.environ["WORLDKILN_BIN"]).resolve()

    def run(*arguments):
        done = subprocess.run([binary, *map(str, arguments)], cwd=tmp_path, capture_output=True, check=False)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    return run
