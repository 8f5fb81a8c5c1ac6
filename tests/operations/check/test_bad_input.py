import pytest

from graphcore.errors import RepomeshError
from graphcore.facts import FileFacts, Use
from graphcore.trials import Trial
from graphcore.vocabulary import Via
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.questions.check.operation import check
from tests.support.checks import BROKEN, KIT, RENAMED, brief, checked, found, shop
from tests.support.repos import commit, git, write_files


async def test_what_cannot_be_compared_gives_the_remedy(mesh):
    await shop(mesh)
    commit(mesh.write("stranger", {"a.py": ""}, "https://github.com/acme/stranger"))

    with pytest.raises(RepomeshError, match=r"kit: it has no revision 'nope'.*git fetch"):
        await checked(mesh, base="nope", kit={})
    with pytest.raises(RepomeshError, match="no revision '--all'"):
        await checked(mesh, head="--all", kit={})
    with pytest.raises(RepomeshError, match=r"not know github.com/acme/stranger.*repomesh scan"):
        await checked(mesh, stranger={})


async def test_a_shallow_clone_needs_the_base_and_no_more(mesh):
    await shop(mesh)
    kit, clone = mesh.folder / "kit", mesh.folder / "clone"
    base = git(kit, "rev-parse", "HEAD")
    git(kit, "branch", "base")
    write_files(kit, RENAMED)
    commit(kit)
    git(kit, "clone", "-q", "--depth=1", f"file://{kit}", clone)
    git(clone, "remote", "set-url", "origin", "git@github.com:acme/kit.git")

    with pytest.raises(RepomeshError, match=r"shallow clone.*--unshallow"):
        await checked(mesh, base=base, clone={})
    git(clone, "fetch", "-q", "--depth=1", f"file://{kit}", "base")
    result = await checked(mesh, base=base, clone={})
    assert brief(result) == BROKEN
    assert "too shallow" in result.gaps[0].message


async def test_a_changed_file_that_cannot_be_read_is_neither_a_pass_nor_a_removal(mesh):
    await shop(mesh)
    kit = mesh.folder / "kit"
    for path, content, cause in [
        ("pyproject.toml", "[project\n", ""),
        ("kit/__init__.py", KIT.replace("):", ":", 1), "syntax error at line 1"),
        ("kit/__init__.py", f"<<<<<<< ours\n{KIT}=======\n>>>>>>> theirs\n", "syntax error"),
        ("kit/__init__.py", b"\0" + KIT.encode(), "binary"),
        ("kit/__init__.py", KIT + "#" * 3 * 2**20, "over 2 MiB"),
    ]:
        with pytest.raises(RepomeshError, match=rf"cannot be read.\n  {path}: .*{cause}"):
            await checked(mesh, kit={path: content})
        git(kit, "checkout", ".")


async def test_an_unreadable_file_may_be_left_alone_mended_or_a_fixture(mesh):
    await shop(mesh)
    write_files(mesh.folder / "kit", {"web/package.json": "{"})
    commit(mesh.folder / "kit")

    assert await found(mesh, kit=RENAMED) == BROKEN
    result = await checked(mesh, kit={"web/package.json": "{}", "fixtures/package.json": "{"})
    assert brief(result) == BROKEN
    assert "web/package.json" in {gap.path for gap in result.gaps}


async def test_a_trial_of_an_earlier_generation_is_refused(mesh):
    await shop(mesh)
    kit = await mesh.repo("kit")
    await mesh.scan()

    with pytest.raises(RefusalError, match="scanned again"):
        await mesh.ask(check, repos=[{"trial": Trial(kit.id, kit.generation)}])


async def test_facts_that_no_scanner_makes_are_refused_and_leave_nothing(mesh):
    await shop(mesh)
    kit = await mesh.repo("kit")

    def using(key):
        return [{"trial": Trial(kit.id, head={"a.py": FileFacts(uses=(Use(Via.HTTP, key, 1),))})}]

    with pytest.raises(RefusalError, match="cannot be resolved"):
        await mesh.ask(check, repos=using("key"))
    with pytest.raises(ValueError, match="NUL"):
        await mesh.ask(check, repos=using("a\0b"))
    assert (
        await mesh.pool.fetch("select id from jobs union all select null from dead_letters") == []
    )
