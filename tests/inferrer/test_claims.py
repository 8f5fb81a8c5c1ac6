import json
from uuid import uuid4

import pytest

from repomesh_inferrer.brief import MAX_CANDIDATES, Brief, Profile, shortlist
from repomesh_inferrer.claims import check_answer
from repomesh_inferrer.protocols import PROTOCOLS, ModelError
from repomesh_inferrer.readme import excerpt

PROFILES = [Profile(uuid4(), f"service-{number:03}", "", []) for number in range(100)]
BRIEF = Brief(Profile(uuid4(), "web", "", []), "", [], PROFILES[:30])
GOOD = {"repo": "service-000", "kind": "api", "confidence": 0.5, "reason": "a\nb\0"}


@pytest.mark.parametrize(
    "fault",
    [
        *({"repo": repo} for repo in ("web", "service-099", None, ["x"])),
        *({"kind": kind} for kind in ("love", None, {})),
        *({"confidence": c} for c in (-0.1, 1.01, 90, "0.5", True, None, float("nan"), 10**400)),
    ],
)
def test_a_bad_claim_is_dropped_alone(fault):
    answer = json.dumps({"edges": [GOOD | {"repo": "service-001"} | fault, GOOD, 7]})

    edges, dropped = check_answer(answer, BRIEF)

    assert [(edge.to_repo_id, edge.reason) for edge in edges] == [(PROFILES[0].id, "a b")]
    assert len(dropped) == 2


def test_the_twenty_most_confident_are_kept_each_once():
    claims = [GOOD | {"repo": p.name, "confidence": n / 100} for n, p in enumerate(PROFILES[:30])]

    edges, dropped = check_answer(json.dumps({"edges": claims * 2}), BRIEF)

    assert [edge.confidence for edge in edges] == [n / 100 for n in range(29, 9, -1)]
    assert dropped == ["10 beyond the 20 most confident"]


def test_the_shortlist_is_bounded_and_leads_with_what_the_clues_name():
    ledger = Profile(uuid4(), "zz-ledger", "", [])

    chosen = shortlist("This service posts to the Ledger.", [*PROFILES, ledger])

    assert (chosen[0], len(chosen)) == (ledger, MAX_CANDIDATES)


@pytest.mark.parametrize(
    "line",
    [
        "DB_PASSWORD=s3cret",
        '"apiKey": "s3cret",',
        "| `API_TOKEN` | s3cret |",
        "run --password s3cret",
        "postgres://me:s3cret@db/shop",
        "https://hooks.test/in?t=s3cret",
        "curl -H 'X: Bearer s3cret'",
        "use ghp_s3cret0123456789abcdefghij",
        "-----BEGIN PRIVATE KEY-----\ns3cret\n-----END PRIVATE KEY-----",
        "<!-- s3cret -->",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_excerpt_holds_no_secret(line, encoding):
    text = excerpt(f"# Café\r\n{line}\r\nORDERS_URL=http://orders\r\n".encode(encoding))

    assert "s3cret" not in text
    assert text.startswith("# Café\n") and text.endswith("\nORDERS_URL=http://orders")


def test_a_listed_value_may_come_back_in_another_letter_case():
    answer = json.dumps({"edges": [GOOD | {"repo": "Service-000", "kind": "API"}]})

    (edge,), dropped = check_answer(answer, BRIEF)

    assert (edge.to_repo_id, edge.kind, dropped) == (PROFILES[0].id, "api", [])


@pytest.mark.parametrize("stop", ["schema_enforcement_failed", "model_context_window_exceeded"])
def test_an_answer_that_stopped_early_is_not_taken_for_an_empty_one(stop):
    reply = {"stop_reason": stop, "content": [{"type": "text", "text": '{"edges": []}'}]}

    with pytest.raises(ModelError, match=stop):
        PROTOCOLS["anthropic"].answer(reply)
