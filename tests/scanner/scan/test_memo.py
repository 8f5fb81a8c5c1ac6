import pytest

from repomesh_scanner.linking import memo as memos
from repomesh_scanner.linking.memo import Memo, StoredMemo
from repomesh_scanner.linking.revision import Revision
from repomesh_scanner.linking.tree import FILE, LISTING, Tree, kept_query, query
from tests.support.linking import DictFiles

ROOT = ("link", "app")


@query
def first_line(tree, path):
    return tree.parsed(path, lambda content: content.partition(b"\n")[0])


def is_stale(link, before, after, changed):
    tree = Tree(DictFiles(before, "host/repo"))
    revision = Revision(StoredMemo(), tree, set())
    tree.evaluate(ROOT, link, tree)
    memo = revision.memo([])
    return "app" in Revision(memo, Tree(DictFiles(after, "host/repo")), changed).stale


def test_a_change_stops_at_a_query_whose_result_stays():
    def link(tree):
        return first_line(tree, "a")

    assert not is_stale(link, {"a": "1\n2"}, {"a": "1\n3"}, {(FILE, "a")})
    assert is_stale(link, {"a": "1\n2"}, {"a": "0\n2"}, {(FILE, "a")})


def test_a_new_file_reaches_only_those_who_would_have_found_it():
    def link(tree):
        return tree.glob("*.toml")

    assert not is_stale(link, {}, {"a.json": ""}, {(LISTING,)})
    assert is_stale(link, {}, {"a.toml": ""}, {(LISTING,)})


@pytest.mark.parametrize("share", [0, 100], ids=["packed anew", "amended"])
def test_what_nothing_looks_at_any_more_is_forgotten(monkeypatch, share):
    monkeypatch.setattr(memos, "MAX_AMENDED_SHARE", share)
    stored = StoredMemo()
    for pointer in "bcbc":
        tree = Tree(DictFiles({"a": pointer, "b": "1", "c": "2"}, "host/repo"))
        revision = Revision(stored, tree, {(FILE, "a")})
        tree.evaluate(ROOT, lambda tree=tree: first_line(tree, first_line(tree, "a").decode()))
        stored = revision.memo([])

    memo = Memo(stored)
    assert len(stored.amendments) == (3 if share else 0)
    assert [path for path in "abc" if memo.position((FILE, path)) is not None] == ["a", "c"]
    assert ROOT in memo.readers_of({(FILE, "c")})


@kept_query(bytes)
def kept_line(tree, path):
    return first_line(tree, path)


@query
def both_lines(tree):
    return tree.parsed("a", bytes) + kept_line(tree, "b")


def test_a_kept_value_is_not_trusted_before_the_change_has_reached_it():
    tree = Tree(DictFiles({"a": "1", "b": "2"}, "host/repo"))
    revision = Revision(StoredMemo(), tree, [])
    tree.evaluate(ROOT, both_lines, tree)
    stored, tree = revision.memo([]), Tree(DictFiles({"a": "3", "b": "4"}, "host/repo"))

    Revision(stored, tree, [(FILE, "a"), (FILE, "b")])

    assert both_lines(tree) == b"34"
