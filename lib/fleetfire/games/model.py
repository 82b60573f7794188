"""The base of everything that is written on the wire."""

from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel


class Model(BaseModel):
    """Immutable, and camelCase in JSON.

    Reading is lenient, as a client must be with a newer server. The server asks for strictness when it
    reads what a client sent.
    """

    model_config = ConfigDict(
        frozen=True,
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )


def fields_of(model: Model) -> dict[str, Any]:
    """A model's fields as JSON values, under their names on the wire. Defaults are left out."""
    fields: dict[str, Any] = model.__pydantic_serializer__.to_python(
        model, mode="json", exclude_defaults=True
    )
    return fields
