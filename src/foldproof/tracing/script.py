"""Reads a script or a notebook into cells of plain Python."""

import ast
import json
import re
import tokenize
from dataclasses import dataclass, field
from pathlib import Path

from foldproof.errors import InputError, Problem

# Libraries that take long to import, and that a forked process can go on using.
PRELOADED = (
    *("numpy", "pandas", "scipy", "sklearn", "imblearn", "xgboost", "lightgbm", "statsmodels"),
    *("matplotlib", "seaborn", "joblib", "pyarrow", "patsy", "tensorflow", "keras"),
)
# Magics that run the Python that follows them.
TRANSPARENT = re.compile(r"%%(time|timeit|capture|prun)\b.*|%time\s+(?=\S)")
MAGIC = re.compile(
    r"(\s*)(([\w., ]+=\s*)?[%!][^=]|[%!]$|\??\??[\w.]+\?\??$|\?\??[\w.]+$|pip install )"
)


@dataclass
class Script:
    path: Path
    # Each cell's number, counting all cells from 1 (None for a script), and its code.
    cells: list[tuple[int | None, str]]
    notes: list[str] = field(default_factory=list)

    @property
    def is_notebook(self) -> bool:
        return self.path.suffix.lower() == ".ipynb"

    def leading_imports(self) -> list[str]:
        """Libraries that it imports before it does anything else, so they can be loaded ahead."""
        names: list[str] = []
        for _, source in self.cells:
            try:
                body = ast.parse(source).body
            except SyntaxError:
                return names
            for node in body:
                if isinstance(node, ast.Import):
                    found = [alias.name for alias in node.names]
                elif isinstance(node, ast.ImportFrom) and node.module:
                    found = [node.module]
                elif _does_nothing(node):
                    continue
                else:
                    return names
                if any(self.is_local(name) for name in found):
                    return names
                names += preloadable(found)
        return names

    def is_local(self, module: str) -> bool:
        top = self.path.parent / module.partition(".")[0]
        return top.is_dir() or top.with_suffix(".py").is_file()


def _does_nothing(node: ast.stmt) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Pass)


def preloadable(modules: list[str]) -> list[str]:
    return [name for name in modules if name.partition(".")[0] in PRELOADED]


def read_script(path: Path) -> Script:
    if not path.is_file():
        remedy = "give the path of a .py script or an .ipynb notebook"
        raise InputError(Problem("there is no such script", remedy, str(path)))
    script = Script(path, [])
    try:
        if script.is_notebook:
            _read_notebook(script)
        else:
            with tokenize.open(path) as file:
                script.cells.append((None, file.read()))
    except (SyntaxError, ValueError, KeyError, TypeError, AttributeError) as error:
        what = (
            "a Jupyter notebook of format 4" if script.is_notebook else "a Python script in UTF-8"
        )
        raise InputError(
            Problem(f"this is not {what}", "save it again as one", str(path))
        ) from error
    return script


def _read_notebook(script: Script) -> None:
    notebook = json.loads(script.path.read_bytes())
    language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
    if not language.lower().startswith("python"):
        remedy = "assess its predictions with `foldproof evaluate`"
        raise InputError(Problem(f"this notebook is in {language}", remedy, str(script.path)))
    skipped = []
    for number, cell in enumerate(notebook["cells"], 1):
        if cell["cell_type"] == "code":
            source, lines = _without_magics("".join(cell["source"]))
            script.cells.append((number, source))
            skipped += [f"cell {number} line {line}" for line in lines]
    if skipped:
        more = f" and {len(skipped) - 8} more" if len(skipped) > 8 else ""
        script.notes.append(f"skipped the % and ! lines: {', '.join(skipped[:8])}{more}")


def _without_magics(source: str) -> tuple[str, list[int]]:
    """Lines keep their numbers. A `%` that goes on with a statement is left alone."""
    lines, skipped = source.splitlines(), []
    first = source.lstrip().partition("\n")[0]
    if first.startswith("%%") and not TRANSPARENT.match(first):
        return "", [1]
    continued = False
    for number, line in enumerate(lines):
        indent = line[: len(line) - len(line.lstrip())]
        if continued:
            lines[number] = ""
        elif not MAGIC.match(line) or not _between_statements(lines[:number]):
            continue
        elif passed := TRANSPARENT.match(line.lstrip()):
            lines[number] = indent + line.lstrip()[passed.end() :]
        else:
            lines[number] = f"{indent}pass"
            skipped.append(number + 1)
        continued = line.endswith("\\")
    return "\n".join(lines) + "\n", skipped


def _between_statements(lines: list[str]) -> bool:
    try:
        list(tokenize.generate_tokens(iter([f"{line}\n" for line in lines]).__next__))
    except (tokenize.TokenError, SyntaxError):
        return False
    return True
