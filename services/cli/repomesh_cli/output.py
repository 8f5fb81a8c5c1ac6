"""Results go to stdout; progress and warnings to stderr. Text from repositories stays text."""

import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from graphcore.identity.wording import key_in_words

if TYPE_CHECKING:
    from repomesh_operations.graph.gaps import Gap

MAX_GAPS_SHOWN = 10

T = TypeVar("T")


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_json(value: object) -> None:
    import pydantic_core  # slow to load

    sys.stdout.buffer.write(pydantic_core.to_json(value, indent=2) + b"\n")


def table(rows: Iterable[Sequence[object]], header: Sequence[str] = (), indent: int = 0) -> None:
    """Columns that are never cut or wrapped, so that paths can be clicked and copied."""
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    cells = [row if "".join(row).isprintable() else list(map(printable, row)) for row in cells]
    if header:
        cells.insert(0, [title.upper() for title in header])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = (" " * indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    sys.stdout.write("".join(f"{line}\n" for line in lines))


def report(reply: object, as_json: bool, summary: str) -> None:
    if as_json:
        print_json(reply)
    else:
        say(summary)


def report_list(
    items: Sequence[T], as_json: bool, header: Sequence[str], row: Callable[[T], Sequence[object]]
) -> None:
    if as_json:
        print_json(items)
    else:
        table(map(row, items), header)


def moment(time: datetime | None) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}" if time else ""


def place(path: str | None, line: int | None) -> str:
    return f"{path}:{line}" if path and line else path or ""


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def warn_of(
    gaps: Sequence["Gap"], most: int | None = MAX_GAPS_SHOWN, listed_by: str = "repomesh status"
) -> None:
    """With no `most`, every gap in full. Otherwise the nearest, and the rest in short."""
    # Imported here so that a first scan can begin its store before the driver is loaded.
    from repomesh_operations.graph.gaps import GapKind

    if most is None:
        _list_gaps(gaps)
        return
    gaps = [gap for gap in gaps if gap.kind is not GapKind.SKIPPED]
    far = [gap for gap in gaps if gap.elsewhere]
    near = [gap for gap in gaps if not gap.elsewhere and not gap.calls]
    _list_gaps(near[:most])
    if len(near) > most:
        note(f"warning: {counted(len(near) - most, 'more gap')}; `{listed_by}` lists them")
    if calls := sorted(((gap.calls, gap.repo) for gap in gaps if gap.calls), reverse=True):
        counts = [f"{count:,} in {repo}" for count, repo in calls[:most]]
        counts += [f"more in {len(calls) - most:,} others"] * (len(calls) > most)
        note(f"warning: calls not followed, for want of an import or a type: {', '.join(counts)}")
    if len(far) > 1:
        note(
            f"warning: {len(far)} gaps in other repositories could hide more; "
            f"`{listed_by}` lists them"
        )
    else:
        _list_gaps(far)


def _list_gaps(gaps: Sequence["Gap"]) -> None:
    for gap in gaps:
        where = "/".join(filter(None, (gap.repo, place(gap.path, gap.line))))
        candidates = f" ({', '.join(gap.candidates)})" if gap.candidates else ""
        note(
            "warning: "
            + ": ".join(filter(None, (where, key_in_words(gap.key or ""), gap.message)))
            + candidates
        )
