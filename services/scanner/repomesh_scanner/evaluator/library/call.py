"""A call of a library function, as the function that gives its meaning sees it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphcore.facts.text import UNKNOWN, Text
from repomesh_scanner.evaluator import (
    calls,
    records,
    texts,
)
from repomesh_scanner.evaluator.expressions import (
    Collection,
)
from repomesh_scanner.evaluator.values import (
    NOTHING,
    Function,
    Invocation,
    Record,
    String,
    Value,
    string,
)

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator


@dataclass(frozen=True)
class LibraryCall:
    evaluator: "Evaluator"
    invocation: Invocation
    receiver: Value = NOTHING

    def argument(self, *where: int | str) -> list[Value]:
        return calls.argument(self.evaluator, self.invocation, *where)

    def strings(self, *where: int | str) -> list[String]:
        return texts.strings(self.evaluator, self.argument(*where))

    def all_arguments(self) -> list[list[Value]]:
        call, frame = self.invocation
        return records.items(self.evaluator, Record(Collection(call.arguments), frame))

    def build(
        self, groups: Iterable[list[Value]], build: Callable[[list[Text]], Text]
    ) -> list[Value]:
        given = [texts.strings(self.evaluator, group) or [string(UNKNOWN)] for group in groups]
        return [*texts.combined(given, build)]

    def operands(self) -> list[list[Value]]:
        """The receiver, if it is text, and then the arguments."""
        return [[self.receiver]] * isinstance(self.receiver, String) + self.all_arguments()

    def result_of(self, values: list[Value]) -> list[Value]:
        """The values, with each lambda replaced by what it gives."""
        run = (
            calls.run(self.evaluator, v, None) if isinstance(v, Function) else [v] for v in values
        )
        return [value for group in run for value in group]


Meaning = Callable[[LibraryCall], list[Value]]


def first_argument(call: LibraryCall) -> list[Value]:
    return call.result_of(call.argument(0))


def itself(call: LibraryCall) -> list[Value]:
    return [call.receiver]
