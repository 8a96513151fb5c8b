"""Turns pydantic's errors into problems with a file, a line and a remedy."""

from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from foldproof.errors import InputError, Problem, suggest
from foldproof.spec.strict_yaml import Document

Parsed = TypeVar("Parsed", bound=BaseModel)
MOST_TOLD = 200


def validate(model: type[Parsed], document: Document, file: str) -> Parsed:
    """A validator's ValueError reads "what is wrong | what to do"."""
    try:
        return model.model_validate(document.value)
    except ValidationError as failure:
        errors = failure.errors()
    found: dict[str, Problem] = {}
    for error in errors[:MOST_TOLD]:
        path = _written_path(document.value, error["loc"])
        missing = str(error["loc"][-1]) if error["type"] == "missing" else ""
        key = ".".join(path)
        message, remedy = _explain(model, error, key or "the file")
        place = document.places.get(key, (file, 1))
        found.setdefault(f"{key}.{missing}", Problem(message, remedy, *place))
    # A value that fits no member of a union fails once for each; the deepest failure says most.
    problems = [
        problem
        for key, problem in found.items()
        if not (key.endswith(".") and any(o != key and o.startswith(key) for o in found))
    ]
    problems.sort(key=lambda p: (p.file or "", p.line or 0))
    if len(errors) > MOST_TOLD:
        problems.append(Problem("there are more problems", "mend these first", file))
    raise InputError(*problems)


def _written_path(value: Any, loc: tuple[int | str, ...]) -> list[str]:
    """The part of an error's path that is in the document, without union members' names."""
    path = []
    for position, part in enumerate(loc):
        if isinstance(value, dict) and value.get("kind") == part and position < len(loc) - 1:
            continue
        in_list = isinstance(value, list) and isinstance(part, int) and part < len(value)
        if in_list or (isinstance(value, dict) and part in value):
            path.append(str(part))
            value = value[part]
    return path


def _explain(model: type[BaseModel], error: Any, key: str) -> tuple[str, str]:
    kind, last, context = error["type"], str((*error["loc"], "")[-2:][0]), error.get("ctx", {})
    if kind == "extra_forbidden":
        return f"unknown key `{key}`", suggest(last, _keys_at(model, error["loc"][:-1]))
    if kind == "missing":
        what = "another item" if last.isdigit() else f"`{last}`"
        return f"{key} needs {what}", "add it"
    if kind == "union_tag_not_found":
        return f"{key} needs `kind`", "add it"
    if kind == "value_error":
        message, _, remedy = str(context["error"]).partition(" | ")
        return f"{key}: {message}", remedy
    given = repr(context.get("tag", error["input"]))
    given = given if len(given) < 50 else given[:46] + " ..."
    if kind in ("union_tag_invalid", "literal_error"):
        listed = context.get("expected_tags") or context["expected"].replace(" or ", ", ")
        options = [option.strip("'") for option in listed.split(", ")]
        return f"{key} cannot be {given}", suggest(given.strip("'"), options)
    if kind in ("model_type", "model_attributes_type", "dict_type"):
        return f"{key} cannot be {given}", "give it `key: value` lines"
    return f"{key} cannot be {given}", error["msg"].replace("Input", "it", 1).replace(
        "String", "it"
    )


def _keys_at(model: type[BaseModel], loc: tuple[int | str, ...]) -> list[str]:
    """The keys of the section that an error's path leads to."""
    sections = [model]
    for part in loc:
        tagged = [
            section
            for section in sections
            if "kind" in section.model_fields
            and part in get_args(section.model_fields["kind"].annotation)
        ]
        fields = [s.model_fields[part] for s in sections if part in s.model_fields]
        if tagged and len(sections) > 1:
            sections = tagged
        elif fields and (inner := _sections_in(fields[0].annotation)):
            sections = inner
    return list(dict.fromkeys(key for section in sections for key in section.model_fields))


def _sections_in(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [section for inner in get_args(annotation) for section in _sections_in(inner)]
