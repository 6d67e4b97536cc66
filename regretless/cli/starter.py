"""`regretless new`: a working file to start from."""

from __future__ import annotations

from importlib.resources import files
from pathlib import Path
from string import Template

from regretless.errors import BadInput


def write_starter(name: str) -> Path:
    """A bare name goes into the folder theorems/, if there is one here."""
    path = Path(name)
    if path.suffix == ".toml":
        stem = path.name.removesuffix(".toml").removesuffix(".claims")
        template, path = "claims.toml.txt", path.with_name(f"{stem}.claims.toml")
    else:
        stem = path.name.removesuffix(".py").replace("-", "_").replace(".", "_")
        if not stem.isidentifier() or stem.startswith(("test_", "__")) or stem.endswith("_test") or stem == "conftest":
            raise BadInput(f"{name!r}: use letters, digits and underscores, and no name that pytest takes for a test")
        folder = Path("theorems") if path.name == name and Path("theorems").is_dir() else path.parent
        template, path = "theorem.py.txt", folder / f"{stem}.py"
    text = Template((files("regretless.cli") / "templates" / template).read_text(encoding="utf-8"))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text.substitute(name=stem))
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}; nothing was written") from None
    return path
