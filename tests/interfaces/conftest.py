import os
import subprocess
import sys
import textwrap

import pytest


@pytest.fixture
def write(tmp_path):
    """Write a file in the test's folder. A Python file gets the language imported."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        header = "from regretless.language import *\n" if name.endswith(".py") and "@" in text else ""
        path.write_text(header + textwrap.dedent(text), encoding="utf-8")
        return path

    return write


@pytest.fixture
def report(write):
    """An earlier report, which a run that does not finish must leave alone."""
    return write("report.html", '<!doctype html><body class="regretless">a good report')


@pytest.fixture
def claims(write):
    """Write a claims file over one real x, from names and formulas."""

    def claims(file="a.claims.toml", **shows):
        tables = [
            f'[[claim]]\nname = "{name}"\nlet = {{ x = "real" }}\nshow = "{show}"\n' for name, show in shows.items()
        ]
        return write(file, "".join(tables))

    return claims


@pytest.fixture
def run(tmp_path):
    """Run `python -m MODULE ...` in the test's folder, as a user would."""

    def run(module, *arguments):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        command = [sys.executable, "-m", module, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
