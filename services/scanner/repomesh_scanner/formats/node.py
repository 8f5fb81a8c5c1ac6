"""One tree for JSON, TOML and YAML."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from repomesh_scanner.formats import Malformed


@dataclass(slots=True)
class Node:
    """A value and its line, which for an entry of a mapping is the line of its key.

    Scalars stay text, so that the version `1.10` is not the number 1.1. Null and absent are None.
    Indexing, iteration, `items` and `text` find nothing in a value of another type. `mapping`,
    `sequence` and `string` refuse one, for files whose shape is known.
    """

    value: "dict[str, Node] | list[Node] | str | None"
    line: int
    # A YAML tag as written, such as `!reference`.
    tag: str | None = None

    def __getitem__(self, key: str) -> "Node":
        found = self.value.get(key) if isinstance(self.value, dict) else None
        return Node(None, self.line) if found is None else found

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __iter__(self) -> Iterator["Node"]:
        return iter(self.value if isinstance(self.value, list) else ())

    def __bool__(self) -> bool:
        return self.value is not None

    def items(self) -> Iterable[tuple[str, "Node"]]:
        return self.value.items() if isinstance(self.value, dict) else ()

    @property
    def text(self) -> str | None:
        return self.value if isinstance(self.value, str) else None

    @property
    def is_true(self) -> bool:
        return self.value in ("true", "True", "TRUE")

    def one_or_many(self) -> list["Node"]:
        """The elements of a list, or the value itself where a format lets one stand alone."""
        return self.value if isinstance(self.value, list) else [self] if self else []

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the order of the file."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            if isinstance(node.value, dict):
                pending += reversed(node.value.values())
            elif isinstance(node.value, list):
                pending += reversed(node.value)

    def mapping(self) -> dict[str, "Node"]:
        # PHP, among others, writes an empty mapping as `[]`.
        if not isinstance(self.value, dict) and self.value:
            raise Malformed("expected a mapping", self.line)
        return self.value if isinstance(self.value, dict) else {}

    def sequence(self) -> list["Node"]:
        if not isinstance(self.value, list) and self.value:
            raise Malformed("expected a list", self.line)
        return list(self)

    def string(self) -> str | None:
        if isinstance(self.value, dict | list):
            raise Malformed("expected a string", self.line)
        return self.value
