from repomesh_cli.output import warn_of
from repomesh_operations.graph.gaps import Gap


def test_gaps_outside_the_answer_and_unfollowed_calls_take_a_line_each(capsys):
    def unreadable(repo, **more):
        return Gap(kind="unreadable", repo=repo, path="go.mod", message="broken", **more)

    far = [unreadable(repo, elsewhere=True) for repo in "bc"]
    calls = [Gap(kind="unresolved", repo=r, message="", calls=n) for r, n in (("a", 3), ("d", 9))]

    warn_of([*far, unreadable("a"), *calls])

    assert capsys.readouterr().err.splitlines() == [
        "warning: a/go.mod: broken",
        "warning: calls not followed, for want of an import or a type: 9 in d, 3 in a",
        "warning: 2 gaps in other repositories could hide more; `repomesh status` lists them",
    ]
