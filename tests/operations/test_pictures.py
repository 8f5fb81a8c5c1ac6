import re
from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from graphcore.vocabulary import Kind, Status
from repomesh_operations.pictures.compose import MAX_MEMBERS, MAX_PAIRS, compose
from repomesh_operations.pictures.files import as_svg
from repomesh_operations.pictures.model import Member, Shape, Tie
from repomesh_operations.questions.export.model import ExportedGraph, ExportedRepo

pairs = st.lists(st.tuples(st.integers(0, 24), st.integers(0, 24)), max_size=60)


def graph(size, teams, arrows):
    repos = [Member(Shape.REPO, f"r{n}", f"team{n % teams}") for n in range(size)]
    return repos, [Tie(repos[a], repos[b], Kind.CODE, Status.ACTIVE) for a, b in arrows if a != b]


def flats(path):
    """The level stretches of a path, as (y, left, right). Its curves lie between columns."""
    x = y = None
    for command, text in re.findall(r"([MHC])([^MHC]+)", path):
        numbers = [int(number) for number in text.split()]
        if command == "H":
            yield y, *sorted((x, numbers[0]))
        x, y = (numbers[0], y) if command == "H" else numbers[-2:]


@given(pairs, st.integers(1, 4))
@settings(max_examples=60)
def test_boxes_keep_to_their_lanes_and_nothing_runs_over_them(arrows, teams):
    picture = compose(*graph(25, teams, arrows))

    lanes = {lane.label: lane for lane in picture.lanes}
    for box in picture.boxes:
        lane = lanes[box.group]
        assert lane.y < box.y < box.y + box.height < lane.y + lane.height
        for y, left, right in (flat for line in picture.lines for flat in flats(line.path)):
            assert not (box.y <= y <= box.y + box.height and left <= box.x + box.width / 2 <= right)
    for one, other in combinations(picture.boxes, 2):
        assert one.x != other.x or abs(one.y - other.y) > one.height
    assert len(picture.lines) == len({(a, b) for a, b in arrows if a != b})


@given(pairs)
@settings(max_examples=40)
def test_without_cycles_every_arrow_points_right(arrows):
    picture = compose(*graph(25, 3, map(sorted, arrows)))

    for line in picture.lines:
        assert picture.boxes[line.dependent].x < picture.boxes[line.target].x


def test_a_large_graph_collapses_by_team_and_paging_reaches_every_repository():
    repos, ties = graph(2000, 20, ((n, n * step // 11) for n in range(2000) for step in range(9)))

    overview = compose(repos, ties)
    assert {(box.shape, box.note) for box in overview.boxes} == {(Shape.GROUP, "100 repos")}
    assert 0 < sum(not line.is_minor for line in overview.lines) <= MAX_PAIRS
    crossing = sum(tie.dependent.group != tie.target.group for tie in ties)
    assert sum(line.count for line in overview.lines) == crossing

    pages = [compose(repos, ties, "team3")]
    while pages[-1].next:
        pages.append(compose(repos, ties, "team3", pages[-1].next))
    seen = [box.name for page in pages for box in page.boxes if box.shape is Shape.REPO]
    assert sorted(seen) == sorted(repo.name for repo in repos if repo.group == "team3")
    assert max(len(page.boxes) for page in pages) <= MAX_MEMBERS


def test_the_svg_holds_any_name_as_text():
    names = ["</text><script>alert(1)</script>", "a&b]]>", "bell\a"]
    repos = [ExportedRepo(name=name, url="", team="<g>", owners=[], commit=None) for name in names]

    root = ElementTree.fromstring(as_svg(ExportedGraph(repos=repos, edges=[], gaps=[])))

    assert {title.text for title in root.findall(".//{*}title")} == {*names[:2], "bell\ufffd"}
    assert not root.findall(".//{*}script")
