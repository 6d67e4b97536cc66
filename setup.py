"""The list of packages, which pyproject.toml cannot find by itself: three top-level folders install under one name."""

from setuptools import find_namespace_packages, setup

FOLDERS = {"regretless": "regretless"} | {f"regretless.{name}": name for name in ("numeric", "report", "theorems")}

packages = set(FOLDERS)
for package, folder in FOLDERS.items():
    packages |= {f"{package}.{name}" for name in find_namespace_packages(folder, exclude=["*__pycache__*"])}

setup(
    packages=sorted(packages),
    package_dir=FOLDERS,
    package_data={"": ["*.*"]},  # with a dot: a clone without symlinks has the plain file regretless/theorems
    include_package_data=False,
)
