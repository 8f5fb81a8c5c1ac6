"""A call is held against a class's overloads together with those that it inherits."""

import pytest

from tests.operations.check.test_signatures import NEEDS_KIT, POM
from tests.support.checks import checked, publish

BASE = "package kit;\npublic class Base { %s }"
TILL = "package kit;\npublic class Till extends Base { %s }"
APP = "package app;\nimport kit.Till;\nclass App { void g(Till till) { till.pay(%s); } }"
ONE, TEXT, TWO = (f"public void pay({each}) {{}}" for each in ("int a", "String a", "int a, int b"))

# The call's arguments, the methods of the base and the class in each state, and the verdict.
CASES = {
    "the class gains a longer overload": ("1", (ONE, ""), (ONE, TWO), None),
    "the class gains one of another type": ("1", (ONE, ""), (ONE, TEXT), None),
    "the inherited one goes": ("1", (ONE, TWO), ("", TWO), "breaking"),
    "the inherited one grows": ("1", (ONE, TWO), (TWO, TWO), "breaking"),
    "an inherited one that is not called goes": ("1, 2", (ONE, TWO), ("", TWO), None),
    "an inherited one that may be called goes": ("1", (ONE, TEXT), ("", TEXT), "unknown"),
    "an override goes and an overload stays": ("1", (ONE, ONE + TWO), (ONE, TWO), None),
    "a method and its override grow": ("1", (ONE, ONE), (TWO, TWO), "breaking"),
}


@pytest.mark.parametrize("in_one_repository", [False, True])
@pytest.mark.parametrize("case", CASES)
async def test_inherited_overloads(mesh, case, in_one_repository):
    arguments, before, after, verdict = CASES[case]
    folder = "kit/" * in_one_repository

    def kit(base, till):
        return {f"{folder}Base.java": BASE % base, f"{folder}Till.java": TILL % till}

    provider = kit(*before) | {f"{folder}pom.xml": POM % ("kit", "")}
    app = {"pom.xml": POM % ("app", NEEDS_KIT), "App.java": APP % arguments}
    if in_one_repository:
        await publish(mesh, kit=provider | {f"app/{path}": text for path, text in app.items()})
    else:
        await publish(mesh, kit=provider, app=app)

    findings = (await checked(mesh, kit=kit(*after))).findings

    assert [finding.severity for finding in findings] == [verdict] * bool(verdict)
