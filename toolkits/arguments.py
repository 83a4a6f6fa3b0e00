"""Argument types that tools share. Each takes the spellings that the real app's form would take."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, GetPydanticSchema, WithJsonSchema
from pydantic_core import core_schema

_DOLLARS = re.compile(r"\$?\s*((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)\s*(?:USD)?")


def _plain_number(value: Any) -> Any:
    written = _DOLLARS.fullmatch(value.strip()) if isinstance(value, str) else None
    return written[1].replace(",", "") if written else value


def shaped(pattern: str, expected: str, *, drop: str = "") -> Callable[[str], str]:
    """A validator that lower-cases a value, drops the characters in `drop`, and requires `pattern`."""

    def validate(value: str) -> str:
        tidy = "".join(char for char in value.strip().lower() if char not in drop)
        if not re.fullmatch(pattern, tidy, re.ASCII):
            raise ValueError(f"must be {expected}")
        return tidy

    return validate


def among(*options: str) -> GetPydanticSchema:
    """One of some words, in any letter case: `Annotated[str, among("buy", "sell")]`."""
    spellings = {option.casefold(): option for option in options}
    schema = core_schema.no_info_before_validator_function(
        lambda value: spellings.get(str(value).strip().casefold(), value), core_schema.literal_schema(list(options))
    )
    return GetPydanticSchema(lambda source, handler: schema)


def _address_only(value: str) -> str:
    named = re.fullmatch(r"[^<>@]*<([^<>]+)>\s*", value)
    return named[1] if named else value


_NUMBER = WithJsonSchema({"type": "number"})

Money = Annotated[Decimal, Field(gt=0, lt=10**12, decimal_places=2), BeforeValidator(_plain_number), _NUMBER]
Quantity = Annotated[Decimal, Field(gt=0, lt=10**18, decimal_places=8), BeforeValidator(_plain_number), _NUMBER]
Email = Annotated[
    str, AfterValidator(_address_only), AfterValidator(shaped(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", "one email address"))
]
PageNumber = Annotated[int, Field(ge=1), WithJsonSchema({"type": "integer"})]
