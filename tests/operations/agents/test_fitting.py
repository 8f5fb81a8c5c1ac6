"""A pack keeps to its budget, with whole items, whatever repositories hold."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from repomesh_operations.packs.fitting import Material, fitted
from repomesh_operations.packs.markdown import markdown
from repomesh_operations.packs.model import MIN_BUDGET, Item, Mode, NextCall, Reason, Section
from repomesh_operations.packs.modes import WEIGHTS

PIECES = [
    "`",
    "```",
    "\n# x",
    "\n```\n",
    "\r",
    "\u2028",
    "\n===",
    "<h1>",
    "😀" * 40,
    '"\\',
    "a ",
    "\t",
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
items = st.builds(
    Item,
    section=st.sampled_from(Section),
    id=texts,
    repo=st.none() | texts,
    path=st.none() | texts,
    line=st.just(7),
    summary=texts,
    source=st.none() | texts,
)
materials = st.builds(
    Material,
    subject=texts,
    items=st.lists(items, min_size=8, max_size=30),
    gaps=st.lists(texts, max_size=3),
    next=st.just([NextCall(tool="impact", arguments={"target": "`\n# x"})]),
)


@settings(max_examples=60)
@given(materials, st.sampled_from(Mode), st.integers(MIN_BUDGET, 6000))
def test_a_pack_is_within_its_budget_whole_and_accounted_for(material, mode, budget):
    pack = fitted(material, mode, budget)
    text = markdown(pack)

    assert max(len(text.encode()), len(pack.model_dump_json().encode())) <= budget
    assert not Counter(pack.items) - Counter(material.items)
    wanted = [item for item in material.items if item.section in WEIGHTS[mode]]
    omitted = sum(count for each in pack.omitted for count in each.counts.values())
    kept = len(pack.items) + len(pack.gaps) + len(pack.next)
    assert kept + omitted == len(wanted) + len(material.gaps) + 1

    tokens = MarkdownIt().parse(text)
    fences = [token.content.count("\n") for token in tokens if token.type == "fence"]
    sources = [item.source.count("\n") + 1 for item in pack.items if item.source is not None]
    assert sorted(fences) == sorted(sources)
    others = map(bool, (pack.omitted, pack.gaps, pack.commits, pack.next))
    headings = 1 + len({item.section for item in pack.items}) + sum(others)
    assert sum(token.type == "heading_open" for token in tokens) == headings
    assert not any("html" in part.type for token in tokens for part in token.children or ())


def test_the_lowest_ranks_go_first_and_a_long_item_takes_no_other_with_it():
    callers = [Item(section=Section.CALLERS, id=f"caller{number}") for number in range(50)]
    long = Item(section=Section.SOURCE, id="long", source="line\n" * 500)

    pack = fitted(Material("x", items=[long, *callers]), Mode.FIX, 2000)

    assert 10 < len(pack.items) < 50 and pack.items == callers[: len(pack.items)]
    assert {each.reason: each.counts for each in pack.omitted} == {
        Reason.TOO_LONG: {"source": 1},
        Reason.BUDGET: {"callers": 50 - len(pack.items)},
    }


def test_the_smallest_budget_holds_the_longest_account_of_what_was_left_out():
    sections = max(WEIGHTS.values(), key=len)
    left_out = Counter({(reason, section): 99999 for reason in Reason for section in sections})

    pack = fitted(Material("😀" * 4000, left_out=left_out), Mode.CHANGE_IMPACT, MIN_BUDGET)

    assert max(len(pack.model_dump_json().encode()), len(markdown(pack).encode())) <= MIN_BUDGET
