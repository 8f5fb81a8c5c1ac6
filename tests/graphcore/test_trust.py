import pytest

from graphcore import trust

# Who leads (the dependent, the target), and whether they may: consent, veto, touch a vetoed edge.
POWERS = {
    "a bystander": ((False, False), (False, False, False)),
    "the dependent": ((True, False), (True, False, False)),
    "the target": ((False, True), (True, True, True)),
    "both": ((True, True), (True, True, True)),
}


@pytest.mark.parametrize(("leads", "powers"), POWERS.values(), ids=POWERS)
@pytest.mark.parametrize("may_change", [trust.may_consent, trust.may_delete])
def test_who_may_decide(leads, powers, may_change):
    standing = trust.Standing(*leads)

    assert powers == (
        may_change(standing, dismissed=False),
        trust.may_veto(standing),
        may_change(standing, dismissed=True),
    )


@pytest.mark.parametrize(
    ("confidence", "same_team", "promoted"),
    [(0.9, True, True), (0.89, True, False), (1.0, False, False)],
)
def test_only_one_teams_own_claim_is_promoted(confidence, same_team, promoted):
    assert trust.is_promoted(confidence=confidence, threshold=0.9, same_team=same_team) is promoted
