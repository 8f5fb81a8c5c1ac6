"""The map as files to pass around: a picture, and a page that needs no server."""

import re
from base64 import b64encode
from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from string import Template
from xml.etree.ElementTree import Element, SubElement, tostring

from pydantic_core import to_json

from graphcore.identity.wording import key_in_words
from graphcore.vocabulary import Kind, Status
from repomesh_operations.pictures.compose import PAGE, compose
from repomesh_operations.pictures.layout import MARGIN
from repomesh_operations.pictures.model import Box, Member, Picture, Shape, Tie
from repomesh_operations.questions.export.model import ExportedGraph

# The dashboard serves these too.
STATIC = Path(__file__).with_name("static")
MAX_PLACES = 3

_LEGEND_STEP = 90


def as_svg(graph: ExportedGraph) -> str:
    picture = compose(*_contents(graph))
    width, height = max(picture.width, 7 * _LEGEND_STEP) + 2 * MARGIN, picture.height + 4 * MARGIN
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", width=str(width), height=str(height))
    root.attrib |= {"class": "picture", "viewBox": f"{-MARGIN} {-MARGIN} {width} {height}"}
    _add(root, "style", text=_read("theme.css", "picture.css"))
    _add(root, "rect", "backdrop", x=-MARGIN, y=-MARGIN, width=width, height=height)
    for lane in picture.lanes:
        _add(root, "rect", "lane", y=lane.y, width=picture.width, height=lane.height, rx=10)
        _add(root, "text", "lane-label", lane.label, x=12, y=lane.y + 18)
    for line in picture.lines:
        if not line.is_minor:
            _add(_add(root, "g", f"line {line.kind} {line.status}"), "path", "stroke", d=line.path)
    for box in picture.boxes:
        _add_box(root, box)
    _add_legend(root, picture)
    return f"{tostring(root, encoding='unicode')}\n"


def _add(
    parent: Element, tag: str, classes: str = "", text: str = "", **attributes: object
) -> Element:
    element = SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})
    element.attrib |= {"class": classes} if classes else {}
    # XML cannot hold these, even escaped.
    element.text = re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", text)
    return element


def _add_box(root: Element, box: Box) -> None:
    group = _add(root, "g", f"box {box.shape}", transform=f"translate({box.x} {box.y})")
    _add(group, "title", text=box.name)
    _add(group, "rect", width=box.width, height=box.height, rx=7)
    _add(group, "text", "label", box.label, x=12, y=17 if box.note else 25)
    _add(group, "text", "note", box.note, x=12, y=32)


def _add_legend(root: Element, picture: Picture) -> None:
    """With the arrowheads, which take their colour from the same classes."""
    y = picture.height + 2 * MARGIN
    for number, kind in enumerate(Kind):
        group, x = _add(root, "g", f"line {kind}"), number * _LEGEND_STEP
        size = {"markerWidth": 8, "markerHeight": 8, "markerUnits": "userSpaceOnUse"}
        marker = SubElement(group, "marker", {name: str(value) for name, value in size.items()})
        marker.attrib |= {"id": f"arrow-{kind}", "refX": "8", "refY": "4", "orient": "auto"}
        _add(marker, "path", "arrow", d="M0 0L8 4L0 8z")
        _add(group, "path", "stroke", d=f"M{x} {y - 4}h24")
        _add(group, "text", "note", kind, x=x + 30, y=y)
    if any(line.is_minor for line in picture.lines):
        _add(root, "text", "note", "Strongest lines only", x=5 * _LEGEND_STEP, y=y)


def as_html(graph: ExportedGraph) -> str:
    # The modules become one, so their imports of each other go.
    modules = _read("dom.js", "drawing.js", "viewer.js", "exported.js")
    script = re.sub(r"^import .*\n", "", modules, flags=re.MULTILINE)
    style = _read("theme.css", "picture.css", "viewer.css")
    return Template(_read("exported.html")).substitute(
        script=script,
        style=style,
        script_digest=_digest(script),
        style_digest=_digest(style),
        # No name may end the element that holds the data.
        data=to_json(_page_data(graph)).decode().replace("<", "\\u003c"),
    )


def _page_data(graph: ExportedGraph) -> dict[str, object]:
    members, ties = _contents(graph)
    overview = compose(members, ties)
    teams: dict[str, list[Member]] = defaultdict(list)
    if any(box.shape is not Shape.REPO for box in overview.boxes):
        for member in members:
            teams[member.group].append(member)
    pages = {team: _pages(inside, ties) for team, inside in teams.items()}
    edges = [
        (
            *(edge.from_, edge.to, edge.kind, edge.status),
            [f"{at.path}:{at.line} {key_in_words(at.key)}" for at in edge.evidence[:MAX_PLACES]],
        )
        for edge in graph.edges
    ]
    repos = [(repo.name, repo.team) for repo in graph.repos]
    return {"overview": overview, "teams": list(pages.items()), "repos": repos, "edges": edges}


def _pages(team: list[Member], ties: list[Tie]) -> list[Picture]:
    """A team by itself. Its edges to others are in the panel of each repository."""
    name = team[0].group
    within = [tie for tie in ties if tie.dependent.group == name == tie.target.group]
    first = compose(team, within)
    offsets = range(PAGE, len(team), PAGE) if first.next else ()
    return [first, *(compose(team, within, offset=offset) for offset in offsets)]


def _contents(graph: ExportedGraph) -> tuple[list[Member], list[Tie]]:
    repos = {repo.name: Member(Shape.REPO, repo.name, repo.team) for repo in graph.repos}
    ties = [
        Tie(repos[edge.from_], repos[edge.to], edge.kind, edge.status)
        for edge in graph.edges
        if edge.status is not Status.DISMISSED and edge.from_ in repos and edge.to in repos
    ]
    return list(repos.values()), ties


def _read(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)


def _digest(text: str) -> str:
    return b64encode(sha256(text.encode()).digest()).decode()
