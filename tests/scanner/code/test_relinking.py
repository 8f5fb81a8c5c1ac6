import random

import msgspec
import pytest

from repomesh_scanner.linking.facts import link_file
from repomesh_scanner.linking.memo import StoredMemo
from repomesh_scanner.linking.revision import Revision
from repomesh_scanner.linking.tree import EXISTS, FILE, LISTING, Tree
from repomesh_scanner.readers.catalog import readers_for
from tests.support.linking import DictFiles, link_repo

# Each defines {own} on top of {other}, which may close a cycle, and perhaps the method {method}.
TEMPLATES = {
    "py": "from {other} import *\nclass {own}({other}):\n  def {method}(self): self.a(); self.b()",
    "ts": "export * from './{other}'; import {{ {other} }} from './{star}';\n"
    "export class {own} extends {other} {{ {method}() {{ this.a(); this.b() }} }}",
    "java": "package p; class {own} extends {other} {{ void {method}() {{ a(); b(); }} }}",
    "cs": "partial class {star} : {other} {{ void {method}() {{ a(); b(); }} }}",
    "go": "package p\ntype {own} struct{{ {other} }}\nfunc (x {star}) {method}() {{ x.a();x.b() }}",
}
NAMES = ["A", "B", "C", "D"]


def rescan(files, before, memo, facts):
    """Relink what the memo calls stale. Returns the new memo, and the paths relinked."""
    tree = Tree(DictFiles(files, "github.com/acme/app"))
    changed = {(FILE, p) for p in files.keys() | before.keys() if files.get(p) != before.get(p)}
    if came_or_went := files.keys() ^ before.keys():
        changed |= {(LISTING,), *((EXISTS, path) for path in came_or_went)}
    revision = Revision(memo, tree, changed)
    stale = [path for path in sorted(files) if path in revision.stale or path not in before]
    for path in stale:
        facts[path] = tree.evaluate(
            ("link", path), lambda p=path: link_file(tree, p, readers_for(p))
        )
    memo = revision.memo(before.keys() - files.keys())
    return msgspec.msgpack.decode(msgspec.msgpack.encode(memo), type=StoredMemo), stale


@pytest.mark.parametrize("extension", TEMPLATES)
def test_relinking_after_any_edits_equals_linking_afresh(extension, monkeypatch):
    monkeypatch.setattr("repomesh_scanner.linking.memo.MAX_AMENDED_SHARE", 5)
    rng = random.Random(extension)
    files, memo, facts = {}, StoredMemo(), {}
    for _ in range(60):
        before, own = dict(files), rng.choice(NAMES)
        other, star = rng.choices(NAMES, k=2)
        text = TEMPLATES[extension].format(
            own=own, other=other, star=star, method=rng.choice("abc")
        )
        files[f"{own}.{extension}"] = "\n" * rng.randrange(2) + text
        if rng.random() < 0.2:
            del files[f"{own}.{extension}"]

        memo, _ = rescan(files, before, memo, facts)

        assert {path: facts[path] for path in files} == link_repo(files)


@pytest.mark.parametrize("extension", TEMPLATES)
def test_moving_code_relinks_no_other_file(extension):
    def source(own, other):
        return TEMPLATES[extension].format(own=own, other=other, star=own, method="a")

    before = {f"{own}.{extension}": source(own, "A" if own != "A" else "Z") for own in NAMES}
    memo, _ = rescan(before, {}, StoredMemo(), {})
    edited = f"A.{extension}"

    assert rescan(before | {edited: "\n" + before[edited]}, before, memo, {})[1] == [edited]
