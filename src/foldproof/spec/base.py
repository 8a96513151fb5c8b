"""What all sections of a spec share."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        # Building every section's validator on import would slow each command.
        defer_build=True,
    )


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, bool | int | float) else value


# A column name or a level. YAML reads `1` as a number; the user meant the label.
Label = Annotated[str, BeforeValidator(_as_text, json_schema_input_type=str | bool | int | float)]
# Names of models, samples and predictor sets become parts of file names.
Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}$")]
Text = Annotated[str, Field(pattern=r"\S")]
Share = Annotated[float, Field(gt=0, lt=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Folds = Annotated[int, Field(ge=2, le=1000)]
Repeats = Annotated[int, Field(ge=1, le=200)]
Resamples = Annotated[int, Field(ge=20, le=20_000)]
Settings = dict[str, Any]
