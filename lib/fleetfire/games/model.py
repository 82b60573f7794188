"""The base of everything that is written on the wire."""

from typing import Any

from pydantic import BaseModel, ConfigDict, WrapValidator
from pydantic.alias_generators import to_camel

# For a `Literal` to which a newer server may add values: any string is read, and the schema lists today's.
# Code that reads such a field needs a case for a value that it does not know.
OR_NEWER = WrapValidator(lambda value, validate: value if isinstance(value, str) else validate(value))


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
