"""Make a picture that stays readable at any size: collapse groups, and fade the weaker lines."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from graphcore.vocabulary import Kind, Status
from repomesh_operations.pictures.columns import Pair
from repomesh_operations.pictures.layout import BOX_HEIGHT, Node, Wire, lay_out
from repomesh_operations.pictures.model import Box, Lane, Line, Member, Picture, Shape, Tie

MAX_MEMBERS = 60
# How many members of an open group show at once.
PAGE = 30
MAX_PAIRS = 80
MAX_PAIRS_WITH_CROWDS = 8
MAX_MINOR_LINES = 2500
MAX_PLACES = 20
_MAX_LABEL = 30
_FIRMEST_FIRST = (Status.ACTIVE, Status.PROPOSED, Status.DISMISSED)


def compose(
    members: Sequence[Member], ties: Sequence[Tie], opened: str | None = None, offset: int = 0
) -> Picture:
    """Too many members collapse into their groups. `opened` stays open, a page at a time."""
    if len(members) <= MAX_MEMBERS:
        return _draw({member: member for member in members}, ties)
    degrees = Counter(tie.dependent for tie in ties) + Counter(tie.target for tie in ties)
    groups: dict[str, list[Member]] = defaultdict(list)
    for member in sorted(members, key=lambda member: (-degrees[member], member.name)):
        if not member.is_subject:
            groups[member.group].append(member)
    shown = {member: member for member in members if member.is_subject}
    following = None
    if len(groups) == 1:
        (opened,) = groups
    if opened in groups:
        inside = groups.pop(opened)
        offset = offset if offset < len(inside) else 0
        following = offset + PAGE if offset + PAGE < len(inside) else 0
        rest = len(inside) - len(inside[offset : offset + PAGE])
        more = Member(Shape.MORE, f"{rest:,} more", opened, "show the next")
        ties = _around(opened, ties) if not shown else ties
        shown |= dict.fromkeys(inside, more) | {one: one for one in inside[offset : offset + PAGE]}
    else:
        opened = None
    reached = {tie.dependent.group for tie in ties} | {tie.target.group for tie in ties}
    for name, inside in groups.items():
        if opened is None or name in reached:
            shown |= dict.fromkeys(inside, Member(Shape.GROUP, name, "", _count(inside)))
    return _draw(shown, ties).model_copy(update={"opened": opened, "next": following})


def _around(group: str, ties: Sequence[Tie]) -> list[Tie]:
    return [tie for tie in ties if group in (tie.dependent.group, tie.target.group)]


def _count(members: list[Member]) -> str:
    noun = "component" if members[0].shape is Shape.COMPONENT else "repo"
    return f"{len(members):,} {noun}{'s' * (len(members) > 1)}"


def _draw(shown: Mapping[Member, Member], ties: Sequence[Tie]) -> Picture:
    """`shown` has, for each member, itself or what stands for it."""
    members = sorted(set(shown.values()))
    positions = {member: position for position, member in enumerate(members)}
    position_of = {member: positions[stand_in] for member, stand_in in shown.items()}
    bundles: dict[tuple[int, int, Kind], list[Tie]] = defaultdict(list)
    for tie in ties:
        dependent, target = position_of[tie.dependent], position_of[tie.target]
        if dependent != target:
            bundles[dependent, target, tie.kind].append(tie)
    counts = {key: len(bundles[key]) for key in sorted(bundles)}
    major = _major(counts, members)
    minor = sorted((key for key in counts if key[:2] not in major), key=counts.__getitem__)
    keys = [key for key in counts if key[:2] in major] + minor[-MAX_MINOR_LINES:]
    lanes = _lanes(members, major)
    # A box whose lines are hidden must not look as if it had none.
    hidden = Counter(end for pair in {key[:2] for key in minor} for end in pair)
    for position, count in hidden.items():
        note = members[position].note or f"+{count} line{'s' * (count > 1)}"
        members[position] = members[position]._replace(note=note)
    layout = lay_out(
        [Node(lanes.index(member.group), _width(member)) for member in members],
        [Wire(*key, is_minor=key[:2] not in major) for key in keys],
    )
    return Picture(
        width=layout.width,
        height=layout.height,
        lanes=[
            Lane(label=name, y=y, height=height)
            for name, (y, height) in zip(lanes, layout.lanes, strict=True)
            if name
        ],
        boxes=[
            Box(**one._asdict(), label=_cut(one.name), x=x, y=y, width=width, height=BOX_HEIGHT)
            for one, (x, y, width) in zip(members, layout.nodes, strict=True)
        ],
        lines=[
            _line(key, bundles[key], path, is_minor=key[:2] not in major)
            for key, path in zip(keys, layout.paths, strict=True)
        ],
    )


def _lanes(members: list[Member], pairs: set[Pair]) -> list[str]:
    """Those that depend come above those depended on. Collapsed groups share the nameless one."""
    needs = Counter(members[dependent].group for dependent, _ in pairs)
    needs.subtract(members[target].group for _, target in pairs)
    return sorted({member.group for member in members}, key=lambda name: (-needs[name], name))


def _line(key: tuple[int, int, Kind], ties: list[Tie], path: str, is_minor: bool) -> Line:
    return Line(
        dependent=key[0],
        target=key[1],
        kind=key[2],
        status=min({tie.status for tie in ties}, key=_FIRMEST_FIRST.index),
        count=len(ties),
        path=path,
        is_minor=is_minor,
        places=[tie.place for tie in ties if tie.place][:MAX_PLACES],
    )


def _major(counts: Mapping[tuple[int, int, Kind], int], members: list[Member]) -> set[Pair]:
    """All pairs or, where there are too many, the strongest."""
    weights: Counter[Pair] = Counter()
    for (dependent, target, _), count in counts.items():
        weights[dependent, target] += count
    if len(weights) <= MAX_PAIRS:
        return set(weights)
    # A line between two things says more than one to a crowd.
    single = {at for at, one in enumerate(members) if one.shape not in (Shape.GROUP, Shape.MORE)}
    if len(single) <= 1:
        return _strongest_of_each(weights)
    between = Counter({pair: weights[pair] for pair in weights if single.issuperset(pair)})
    to_crowds = {pair for pair, _ in (weights - between).most_common(MAX_PAIRS_WITH_CROWDS)}
    return to_crowds | (set(between) if len(between) <= MAX_PAIRS else _strongest_of_each(between))


def _strongest_of_each(weights: Counter[Pair]) -> set[Pair]:
    needed = Counter(target for _, target in weights)
    ranked = sorted(weights, key=lambda pair: (weights[pair], needed[pair[1]]))
    chosen = set({pair[0]: pair for pair in ranked}.values())
    touched = {end for pair in chosen for end in pair}
    return chosen | set({pair[1]: pair for pair in ranked if pair[1] not in touched}.values())


def _cut(name: str) -> str:
    """Names tend to differ at their ends."""
    half = _MAX_LABEL // 2
    return name if len(name) <= _MAX_LABEL else f"{name[: half - 1]}…{name[-half:]}"


def _width(member: Member) -> int:
    """An estimate, since the reader's font is not known."""

    def em(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF" or letter in "mwMW@…":
            return 1
        return 0.75 if letter.isupper() else 0.62

    return 24 + round(max(13 * sum(map(em, _cut(member.name))), 6.4 * len(member.note), 56))
