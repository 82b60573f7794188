"""The base of everything that is written on the wire."""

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


def body_of(model: Model) -> str:
    """A model's fields as `,"name":value...}`, to follow a frame's envelope. Defaults are left out."""
    fields = model.__pydantic_serializer__.to_json(model, exclude_defaults=True).decode()
    return "}" if fields == "{}" else "," + fields[1:]
