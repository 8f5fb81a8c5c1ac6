"""What requests and replies have in common: bounded text, and pages."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, TypeVar

from pydantic import (
    BaseModel,
    Field,
    StringConstraints,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)
from pydantic_core import PydanticCustomError

from graphcore.model import Model
from repomesh_operations.core.errors import invalid

MAX_PAGE = 5000

T = TypeVar("T")


def pattern_means(words: str) -> WrapValidator:
    """Put after a field's pattern, so that a refusal gives these words in its place."""

    def validate(value: object, inner: ValidatorFunctionWrapHandler) -> object:
        try:
            return inner(value)
        except ValidationError as error:
            if error.errors()[0]["type"] != "string_pattern_mismatch":
                raise
            raise PydanticCustomError("wrong_form", "must be {words}", {"words": words}) from None

    return WrapValidator(validate)


# One line, and more than dots, which a URL's path cannot carry.
Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True,
        min_length=1,
        max_length=200,
        pattern=r"^\.*[^.\x00-\x1f\x7f][^\x00-\x1f\x7f]*$",
    ),
    pattern_means("one line, and more than dots"),
]
Text = Annotated[str, StringConstraints(max_length=2000)]

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Nothing(Model):
    """A request or a reply with no fields."""


class PageRequest(Model):
    offset: int = Field(default=0, ge=0, lt=2**31)
    limit: int = Field(default=1000, ge=1, le=MAX_PAGE)

    @property
    def window(self) -> tuple[int, int]:
        """SQL's offset and limit. The extra row tells whether another page follows."""
        return self.offset, self.limit + 1

    def cut(self, rows: Sequence[T]) -> tuple[Sequence[T], int | None]:
        """The page among the rows of `window`, and the offset of the next one."""
        return rows[: self.limit], self.offset + self.limit if len(rows) > self.limit else None


def refuse_unstorable_text(value: object, name: str = "request") -> None:
    """Neither PostgreSQL nor UTF-8 holds a NUL character or half of a surrogate pair."""
    if isinstance(value, str):
        if _UNSTORABLE.search(value):
            raise invalid(f"{name}: holds a NUL character, or text that is not valid Unicode")
    elif isinstance(value, BaseModel):
        for field, item in vars(value).items():
            refuse_unstorable_text(item, field)
    elif isinstance(value, Mapping):
        refuse_unstorable_text(list(value.items()), name)
    elif isinstance(value, list | tuple | set | frozenset):
        for item in value:
            refuse_unstorable_text(item, name)
