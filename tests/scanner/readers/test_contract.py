"""Whatever the bytes, every reader gives facts or `Unreadable`, and never an exception."""

import random
import re
from pathlib import Path

import msgspec
import pytest

from benchmarks.workspaces import LABELS, load_labels
from repomesh_scanner.linking.facts import link_file
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import LOWEST_LIMIT, Unreadable
from repomesh_scanner.readers.catalog import READERS, readers_for
from tests.scanner.readers.samples import SAMPLES
from tests.support.linking import DictFiles, link_repo

SHOP = Path(__file__).parents[3] / "examples/shop"
MAX_SAMPLES = 4
ROUNDS = 40
WRONG = ["[]", "{}", "null", "1", "true", '""', '[["a"]]', '{"a": {}}', "()", "=", ",", "\0", "$"]
NOT_OF_ANY_FORMAT = [
    *(text.encode() for text in ["", "\n", '"a"', "[1]", "<a/>", "a = 1", "a: 1", "- a", *WRONG]),
    b"\xef\xbb\xbf",
    b"\xff\xfe\x00",
    bytes(range(256)),
    b"[" * 2000,
    b"(" * 2000 + b")" * 2000,
]


def known_files():
    yield from SAMPLES.items()
    for case in sorted(LABELS.glob("cases/*.json")):
        for repo in load_labels(case)["repos"]:
            yield from (
                item for item in repo["files"].items() if item[0] not in repo.get("encodings", ())
            )
    for file in sorted(SHOP.rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            yield "/".join(file.relative_to(SHOP).parts[1:]), file.read_text()


KNOWN = list(known_files())
every_reader = pytest.mark.parametrize("reader", READERS, ids=lambda reader: reader.name)


def samples_for(reader):
    return [(path, text) for path, text in KNOWN if reader in readers_for(path)][:MAX_SAMPLES]


def outcome(reader, path, content):
    """The file's facts or its refusal, having linked the manifests that may consult it too."""
    reading = reader.read(content)
    if isinstance(reading, Unreadable):
        assert reading.reason
        return reading
    tree = Tree(DictFiles(neighbours(path) | {path: content}, "h.dev/acme/app"))
    facts = link_file(tree, path, [reader])
    for neighbour in neighbours(path):
        link_file(tree, neighbour, readers_for(neighbour))
    msgspec.msgpack.encode(facts)
    for fact in (*facts.provides, *facts.uses):
        assert 1 <= fact.line <= content.count(b"\n") + 1
    return facts


def neighbours(path):
    families = (r"gradle", r"proj$|props$", r"^package.*json|pnpm|yarn", "^Cargo", "^go")
    family = next((family for family in families if re.search(family, path)), "^$")
    return {other: text for other, text in SAMPLES.items() if re.search(family, other)}


def damaged(text, rng):
    """The text cut short, or with a value, a word or a symbol dropped or of another type."""
    pieces = re.findall(r'"[^"\n]*"|\[[^][\n]*\]|\{[^{}\n]*\}|\w+|\s+|.', text)
    if rng.random() < 0.3:
        return text[: rng.randrange(len(text) + 1)]
    pieces = pieces if rng.random() < 0.5 else re.findall(r"\w+|\s+|.", text)
    if pieces:
        pieces[rng.randrange(len(pieces))] = rng.choice(["", "", rng.choice(pieces), *WRONG])
    return "".join(pieces)


@every_reader
def test_input_of_no_format_is_read_or_refused(reader):
    path = reader.patterns[0].replace("*", "a")
    for content in NOT_OF_ANY_FORMAT:
        outcome(reader, path, content)


@every_reader
def test_truncated_and_wrongly_typed_input_is_read_or_refused(reader):
    rng = random.Random(reader.name)
    for path, text in samples_for(reader):
        for _ in range(ROUNDS):
            outcome(reader, path, damaged(text, rng).encode())


@every_reader
def test_a_byte_order_mark_and_crlf_change_no_fact(reader):
    for path, text in samples_for(reader):
        clean = outcome(reader, path, text.encode())
        assert not isinstance(clean, Unreadable)
        for saved in (f"\ufeff{text}", text.replace("\n", "\r\n")):
            assert outcome(reader, path, saved.encode()) == clean


def test_names_are_unique_because_cached_readings_go_by_them():
    assert len({reader.name for reader in READERS}) == len(READERS)


def test_a_nul_anywhere_in_a_fact_is_reported_and_not_stored():
    linked = link_repo({"CODEOWNERS": "* @a/b\n/c\0d @a/b\n"})["CODEOWNERS"]

    assert linked.provides == ()
    assert "control character" in linked.blind[0].reason


def test_no_limit_is_below_the_size_that_is_taken_without_asking():
    assert min(reader.max_bytes for reader in READERS) >= LOWEST_LIMIT
