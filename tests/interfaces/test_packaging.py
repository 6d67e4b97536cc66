"""A wheel holds every file of the four source folders, however the sources were obtained."""

import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MAPPED = ("numeric", "report", "theorems")


def copy_sources(destination, symlinks):
    for folder in ("regretless", *MAPPED):
        shutil.copytree(
            ROOT / folder, destination / folder, symlinks=True, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in ("pyproject.toml", "setup.py", "README.md", "MANIFEST.in", "Makefile"):
        shutil.copy(ROOT / file, destination)
    for name in MAPPED:
        link = destination / "regretless" / name
        link.unlink()
        link.symlink_to(f"../{name}") if symlinks else link.write_text(f"../{name}")  # as git leaves it
    (destination / "tests/deeper").mkdir(parents=True)
    (destination / "tests/deeper/conftest.py").touch()
    (destination / "theorems/added/deeper").mkdir(parents=True)
    (destination / "theorems/added/deeper/lemma.py").touch()
    (destination / "theorems/added/table.csv").touch()


@pytest.mark.parametrize(("symlinks", "options"), [(True, []), (False, ["--wheel"])], ids=["by sdist", "no symlinks"])
def test_a_wheel_leaves_nothing_out(tmp_path, symlinks, options):
    source = tmp_path / "source"
    copy_sources(source, symlinks)
    files = [path for folder in ("regretless", *MAPPED) for path in (source / folder).rglob("*") if path.is_file()]
    names = {path.relative_to(source).as_posix().removeprefix("regretless/") for path in files} - set(MAPPED)
    built = subprocess.run([sys.executable, "-m", "build", "--no-isolation", *options], cwd=source, capture_output=True)
    assert built.returncode == 0, built.stderr.decode()
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name.removeprefix("regretless/") for name in wheel.namelist() if ".dist-info/" not in name} == names
    for archive in source.glob("dist/*.tar.gz"):
        with tarfile.open(archive) as sdist:
            assert {"Makefile", "tests/deeper/conftest.py"} <= {name.partition("/")[2] for name in sdist.getnames()}
