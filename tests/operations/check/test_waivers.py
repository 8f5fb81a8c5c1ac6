import pytest

from graphcore.errors import RepomeshError
from tests.support.checks import APP, KIT, RENAMED, checked, publish, python, shop


def waiver(fields):
    return {"repomesh-waivers.yaml": f"waivers:\n  - {{{fields}}}\n"}


async def test_a_waiver_accepts_its_subject_for_its_consumers_until_it_expires(mesh):
    await shop(mesh)
    await publish(mesh, till=python("till", "kit") | {"till.py": APP})

    async def under(fields):
        findings = (await checked(mesh, kit=RENAMED | waiver(f"reason: agreed, {fields}"))).findings
        return [(f.severity, {c.repo for c in f.consumers}, bool(f.waiver)) for f in findings]

    both = {"app", "till"}
    assert await under("subject: kit.pay, expires: 2999-01-01") == [("waived", both, True)]
    assert await under("subject: kit.pay, expires: 2001-01-01") == [("breaking", both, True)]
    assert await under("subject: kit, expires: 2999-01-01") == [("breaking", both, False)]
    assert await under("subject: kit.pay, expires: 2999-01-01, consumers: [app]") == [
        ("breaking", {"till"}, False),
        ("waived", {"app"}, True),
    ]


async def test_a_waiver_needs_a_reason_and_an_expiry(mesh):
    await shop(mesh)

    with pytest.raises(RepomeshError, match="waivers: 0: expires: Field required"):
        await checked(mesh, kit=waiver("subject: kit.pay, reason: agreed"))
    with pytest.raises(RepomeshError, match="waivers: 0: reason"):
        await checked(mesh, kit=waiver("subject: kit.pay, reason: ' ', expires: 2999-01-01"))


async def test_a_waived_file_that_cannot_be_read_is_a_gap(mesh):
    await shop(mesh)
    accepted = waiver("subject: kit/__init__.py, reason: new syntax, expires: 2999-01-01")

    result = await checked(mesh, kit={"kit/__init__.py": KIT + "x = $\n"} | accepted)

    assert [(gap.kind, gap.path) for gap in result.gaps] == [("unreadable", "kit/__init__.py")]


@pytest.mark.parametrize(("wrong_match", "marks"), [(False, [True]), (True, [])])
async def test_a_dismissed_consumer_is_marked_unless_the_match_is_wrong(mesh, wrong_match, marks):
    await shop(mesh)
    pair = [(await mesh.repo(name)).id for name in ("app", "kit")]
    await mesh.pool.execute("insert into dismissals values ($1, $2, null, $3)", *pair, wrong_match)

    findings = (await checked(mesh, kit=RENAMED)).findings

    assert [finding.consumers[0].dismissed for finding in findings] == marks
