from repomesh_scanner.linking.memo import Memo, Revision
from repomesh_scanner.linking.tree import FILE, LISTING, Tree, query
from tests.support.linking import DictFiles

ROOT = ("link", "app")


@query
def first_line(tree, path):
    return tree.parsed(path, lambda content: content.partition(b"\n")[0])


def is_stale(link, before, after, changed):
    tree = Tree(DictFiles(before, "host/repo"))
    revision = Revision(Memo(), tree, set())
    tree.evaluate(ROOT, link, tree)
    memo = revision.memo([ROOT])
    return Revision(memo, Tree(DictFiles(after, "host/repo")), changed).is_stale(ROOT)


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


def test_what_nothing_looks_at_any_more_is_forgotten():
    memo = Memo()
    for pointer in ("b", "c"):
        tree = Tree(DictFiles({"a": pointer, "b": "1", "c": "2"}, "host/repo"))
        revision = Revision(memo, tree, {(FILE, "a")})
        tree.evaluate(ROOT, lambda tree=tree: first_line(tree, first_line(tree, "a").decode()))
        memo = revision.memo([ROOT])

    assert {node for node in memo.nodes if node[0] == FILE} == {(FILE, "a"), (FILE, "c")}
    assert ROOT in memo.readers_of({(FILE, "c")})
