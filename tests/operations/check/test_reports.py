from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from repomesh_operations.graph.gaps import Gap
from repomesh_operations.questions.check.model import Checked, Consumer, Finding, Waiver
from repomesh_operations.questions.check.reports import as_markdown, as_sarif

MARKUP = [
    "`",
    "``",
    "|",
    "\\",
    "\n",
    "\r",
    " ",
    "*",
    "<b>",
    "</details>",
    "[a](b)",
    "@all",
    "/close",
]


def named(name, places=1):
    consumer = Consumer(repo=name, component=".", path=name, line=1, owners=[name], note=name)
    finding = Finding(
        severity="waived",
        change=name,
        kind="removed",
        subject=name,
        repo=name,
        path=name,
        consumers=[consumer] * places,
        consumer_count=places,
        waiver=Waiver(subject="a", reason=f"a{name}", expires="2999-01-01"),
    )
    return Checked(findings=[finding], gaps=[Gap(kind="limit", message=name)])


def outline(checked):
    """What a reader of the comment gets, but for the content of code spans."""
    blocks = MarkdownIt("commonmark").enable("table").parse(as_markdown(checked))
    tokens = (token for block in blocks for token in block.children or [block])
    return [(token.type, token.type == "code_inline" or token.content) for token in tokens]


@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=8).map("".join))
@example("a\\|b`\n\n# @all")
def test_no_name_adds_markup_to_the_comment(name):
    assert outline(named(name)) == outline(named("plain"))


def test_a_long_comment_is_cut_to_what_a_host_takes():
    (finding,) = named("n" * 200, places=100).findings

    comment = as_markdown(Checked(findings=[finding] * 50, gaps=[]))

    assert len(comment) < 65_536 and "more findings are left out" in comment


def test_names_make_no_link_or_placeholder_in_sarif():
    (result,) = as_sarif(named("[a](1) {0}#?"), "1.0")["runs"][0]["results"]

    assert result["message"]["text"].startswith(r"waived: \[a\](1) {{0}}#?.")
    location = result["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"] == "%5Ba%5D%281%29%20%7B0%7D%23%3F"
    assert result["suppressions"][0]["kind"] == "external"
