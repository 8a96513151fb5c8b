"""The bundled specs and audits."""

import shutil
from pathlib import Path

import foldproof
from foldproof.errors import InputError, Problem

FOLDERS = ("specs", "audits")


def write_examples(folder: Path) -> None:
    package = Path(foldproof.__file__).parent
    # A wheel carries them inside the package; a checkout has them beside src/.
    source = package / "bundled" if (package / "bundled").is_dir() else package.parents[1]
    if taken := [folder / name for name in FOLDERS if (folder / name).exists()]:
        raise InputError(
            *(Problem("this exists already", "name a new folder", str(p)) for p in taken)
        )
    for name in FOLDERS:
        shutil.copytree(source / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
