from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Money:
    """An amount in whole cents."""

    cents: int

    def times(self, factor: float) -> "Money":
        return Money(round(self.cents * factor))


def total(amounts: Iterable[Money]) -> Money:
    return Money(sum(amount.cents for amount in amounts))
