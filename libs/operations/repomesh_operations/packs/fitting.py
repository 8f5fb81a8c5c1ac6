"""Fill a budget with whole entries, highest rank first."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from graphcore.prompts import flattened
from repomesh_operations.packs.markdown import markdown
from repomesh_operations.packs.model import Item, Mode, NextCall, Omitted, Pack, Reason, Section
from repomesh_operations.packs.modes import WEIGHTS

MAX_SUBJECT = 100
GAP_WEIGHT = 8
NEXT_WEIGHT = 9
# How fast a section's further items give way to the first ones of other sections.
DECAY = 0.25

Entry = Item | NextCall | str


@dataclass
class Material:
    """All that a pack could hold. Each section's items come best first."""

    subject: str
    commits: Mapping[str, str | None] = field(default_factory=dict)
    items: list[Item] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    next: list[NextCall] = field(default_factory=list)
    left_out: Counter[tuple[Reason, str]] = field(default_factory=Counter)


def size_of(pack: Pack) -> int:
    return max(len(pack.model_dump_json().encode()), len(markdown(pack).encode()))


def fitted(material: Material, mode: Mode, budget: int) -> Pack:
    left_out = material.left_out.copy()
    entries: list[Entry] = []
    room = budget
    for entry in _ranked(material, mode):
        size = _own_size(entry) if room > 0 else 0
        # One long definition must not push out all that ranks below it.
        if size > budget // 2:
            left_out[Reason.TOO_LONG, _section_of(entry)] += 1
        elif room <= 0:
            left_out[Reason.BUDGET, _section_of(entry)] += 1
        else:
            entries.append(entry)
            room -= size

    def pack_of(count: int) -> Pack:
        dropped = Counter((Reason.BUDGET, _section_of(entry)) for entry in entries[count:])
        return _pack(material, mode, budget, entries[:count], left_out + dropped)

    # Every count that bisection settles on has been measured, but for none at all.
    counts = range(1, len(entries) + 1)
    return pack_of(bisect_right(counts, budget, key=lambda count: size_of(pack_of(count))))


def _ranked(material: Material, mode: Mode) -> list[Entry]:
    weights: dict[str, float] = {"gaps": GAP_WEIGHT, "next": NEXT_WEIGHT}
    weights.update(WEIGHTS[mode].items())
    seen: Counter[str] = Counter()
    ranks: list[tuple[float, Entry]] = []
    entries: list[Entry] = [*material.items, *material.next, *material.gaps]
    for entry in entries:
        if (section := _section_of(entry)) in weights:
            decay = 1 if isinstance(entry, str) else DECAY
            ranks.append((weights[section] / (1 + decay * seen[section]), entry))
            seen[section] += 1
    return [entry for _, entry in sorted(ranks, key=lambda each: -each[0])]


def _section_of(entry: Entry) -> str:
    if isinstance(entry, Item):
        return entry.section
    return "gaps" if isinstance(entry, str) else "next"


def _own_size(entry: Entry) -> int:
    return len((entry if isinstance(entry, str) else entry.model_dump_json()).encode())


def _pack(
    material: Material,
    mode: Mode,
    budget: int,
    entries: Sequence[Entry],
    left_out: Counter[tuple[Reason, str]],
) -> Pack:
    items = [entry for entry in entries if isinstance(entry, Item)]
    reasons: dict[Reason, dict[str, int]] = {}
    for (reason, section), count in sorted(left_out.items()):
        reasons.setdefault(reason, {})[section] = count
    named = (item.repo for item in items if item.repo and item.section is not Section.REPOS)
    return Pack(
        subject=flattened(material.subject, MAX_SUBJECT),
        mode=mode,
        budget=budget,
        commits={repo: material.commits.get(repo) for repo in named},
        items=items,
        omitted=[Omitted(reason=reason, counts=counts) for reason, counts in reasons.items()],
        gaps=[entry for entry in entries if isinstance(entry, str)],
        next=[entry for entry in entries if isinstance(entry, NextCall)],
    )
