"""Who may call what. Each route needs a row: `Row("METHOD /path?query", WHO, body)`.

The organisation is that of `tests.support.api.populate`. `{web}`, `{sdk}` and `{billing}` are its
repositories' ids; the other placeholders are set up in `test_access.py`. Anyone else in it must
get 403. The ADMIN of another organisation must get 404 where a row has a placeholder, and else an
answer about their own; `outsider` says otherwise. `status` is for an allowed call that cannot
succeed here.
"""

from typing import NamedTuple

ROLES = ("none", "read-only", "engineer", "lead-from", "lead-to", "lead-both", "admin", "outsider")

OPERATOR = frozenset()
ADMIN = frozenset({"admin"})
BOTH = ADMIN | {"lead-both"}
FROM = BOTH | {"lead-from"}
TO = BOTH | {"lead-to"}
EITHER = FROM | TO
WRITERS = EITHER | {"engineer"}
MEMBERS = WRITERS | {"read-only"}
ANYONE = frozenset(ROLES)


class Row(NamedTuple):
    request: str
    allowed: frozenset
    body: object = None
    status: int | None = None
    outsider: int | None = None
    # What the rest of the organisation gets.
    refused: int = 403


EDGES = "/api/v1/repositories/{web}/dependencies"
VETOED = "/api/v1/repositories/{billing}/dependencies/{vetoed}"

# fmt: off
TABLE = [
    Row("GET /healthz", ANYONE),
    Row("GET /readyz", ANYONE),
    Row("GET /metrics", OPERATOR),
    Row("GET /openapi.json", ANYONE),
    Row("GET /asyncapi.json", ANYONE),
    Row("POST /webhooks/unknown", ANYONE, status=401),
    # Access
    Row("GET /api/v1/me", MEMBERS),
    Row("GET /api/v1/organisations", OPERATOR),
    Row("POST /api/v1/organisations", OPERATOR, {"name": "third"}),
    Row("GET /api/v1/teams", MEMBERS),
    Row("POST /api/v1/teams", ADMIN, {"name": "new"}),
    Row("PATCH /api/v1/teams/{shop}", ADMIN, {"codeownersHandle": "@acme/new"}),
    Row("DELETE /api/v1/teams/{spare}", ADMIN),
    Row("PUT /api/v1/teams/{shop}/members/new", FROM, {"role": "LEAD"}),
    Row("DELETE /api/v1/teams/{platform}/members/engineer", TO),
    Row("GET /api/v1/members", MEMBERS),
    Row("PUT /api/v1/members/new", ADMIN, {"admin": True}),
    Row("DELETE /api/v1/members/{member}", ADMIN),
    Row("GET /api/v1/tokens", MEMBERS),
    Row("POST /api/v1/tokens", ADMIN, {"member": "{member}"}),
    Row("POST /api/v1/tokens", OPERATOR, {"operator": True}),
    Row("DELETE /api/v1/tokens/{token}", ADMIN | {"engineer"}, refused=404),
    # Registry
    Row("GET /api/v1/repositories", MEMBERS),
    Row("GET /api/v1/repositories?search=i", MEMBERS),
    Row("GET /api/v1/repositories/{web}", MEMBERS),
    Row("GET /api/v1/repositories/billin", MEMBERS, status=404),
    Row("POST /api/v1/repositories", FROM, {"url": "https://new.test/a/b", "team": "{shop}"}),
    Row("PATCH /api/v1/repositories/{web}", FROM, {"description": "new"}),
    Row("PATCH /api/v1/repositories/{web}", BOTH, {"team": "{platform}"}),
    Row("DELETE /api/v1/repositories/{sdk}", TO),
    Row("POST /api/v1/repositories/{web}/scan", WRITERS),
    Row("POST /api/v1/repositories/dependencies/scan", ADMIN),
    Row("POST /api/v1/onboard", ADMIN, {"url": "new.test/a"}, status=400),
    Row("POST /api/v1/onboard/stop", ADMIN, {"url": "new.test/a"}, status=404),
    Row("GET /api/v1/dead-letters", ADMIN),
    Row("POST /api/v1/dead-letters/replay", ADMIN),
    Row("DELETE /api/v1/dead-letters/{letter}", ADMIN),
    # Decisions
    Row(f"GET {EDGES}", MEMBERS),
    Row(f"POST {EDGES}", EITHER, {"toRepoId": "{sdk}", "kind": "data"}),
    Row(f"PATCH {EDGES}/{{declared}}", EITHER, {"status": "active"}),
    Row(f"PATCH {EDGES}/{{declared}}", TO, {"status": "dismissed"}),
    Row(f"DELETE {EDGES}/{{declared}}", EITHER),
    Row(f"PATCH {VETOED}", TO, {"status": "active"}),
    Row(f"DELETE {VETOED}", TO),
    Row(f"POST {EDGES}/infer", FROM, status=400),
    Row("GET /api/v1/repositories/{web}/inferences", MEMBERS),
    Row("POST /api/v1/repositories/{web}/inferences/cancel", FROM),
    Row("GET /api/v1/dismissals", MEMBERS),
    Row("DELETE /api/v1/dismissals/{billing}/{sdk}", TO),
    Row("GET /api/v1/audit-log", MEMBERS),
    Row("GET /api/v1/events", MEMBERS),
    # Snapshots
    Row("GET /api/v1/roots", MEMBERS),
    Row("GET /api/v1/snapshots?repo={web}", MEMBERS),
    Row("GET /api/v1/snapshots/diff?repo={web}", MEMBERS),
    Row("GET /api/v1/changes?repo={web}", MEMBERS),
    Row("GET /api/v1/proofs/depends?dependent={web}&provider={sdk}", MEMBERS),
    Row("GET /api/v1/proofs/absent?repo={web}&key=npm:nothing", MEMBERS),
    Row("GET /api/v1/bundle?repo={web}", MEMBERS),
    Row("GET /api/v1/governance", MEMBERS),
    Row("POST /api/v1/fsck", ADMIN),
    # The dashboard. Signing in and out is refused to all but its own pages.
    Row("GET /", ANYONE),
    Row("GET /session", ANYONE),
    Row("POST /session", ANYONE, status=403),
    Row("DELETE /session", ANYONE, status=403),
    Row("GET /api/v1/directory", MEMBERS),
    Row("GET /api/v1/completions?text=", MEMBERS),
    Row("GET /api/v1/reviews", MEMBERS),
    Row("GET /api/v1/reviews?target={sdk}", MEMBERS),
    Row("GET /api/v1/map", MEMBERS),
    Row("GET /api/v1/map?focus={sdk}&components=true", MEMBERS),
    Row("GET /api/v1/impact/picture?target={sdk}", MEMBERS),
    Row("GET /api/v1/repositories/{web}/surface", MEMBERS),
    # Agents
    Row("GET /api/v1/repositories/{web}/neighbours", MEMBERS),
    Row("GET /api/v1/repositories/{web}/prompt", MEMBERS),
    Row("POST /api/v1/plans/merge", MEMBERS, {"steps": [{"repo": "{web}"}]}),
    # Questions
    Row("GET /api/v1/repositories/dependencies/unresolved?all=true", MEMBERS),
    Row("GET /api/v1/status", MEMBERS),
    Row("GET /api/v1/edges", MEMBERS),
    Row("GET /api/v1/export", MEMBERS),
    Row("GET /api/v1/order", MEMBERS),
    Row("GET /api/v1/audit", MEMBERS),
    Row("GET /api/v1/orphans", MEMBERS),
    Row("GET /api/v1/drift", MEMBERS),
    Row("GET /api/v1/unresolved", MEMBERS),
    Row("GET /api/v1/trace?target={web}", MEMBERS, status=404),
    Row("GET /api/v1/deps?repo={web}", MEMBERS),
    Row("GET /api/v1/impact?target={sdk}", MEMBERS),
    Row("GET /api/v1/owners?repo={sdk}", MEMBERS),
    Row("GET /api/v1/who?target={sdk}", MEMBERS),
    Row("GET /api/v1/conventions?repo={sdk}", MEMBERS),
    Row("POST /api/v1/companions", MEMBERS, {"repo": "{sdk}", "paths": ["index.js"]}),
    Row("GET /api/v1/exports?repo={sdk}", MEMBERS),
    Row("GET /api/v1/graph?target={sdk}", MEMBERS),
    Row("GET /api/v1/callers?symbol=pay", MEMBERS, outsider=404),
    Row("GET /api/v1/callees?symbol=pay", MEMBERS, outsider=404),
    Row("GET /api/v1/symbol-uses?symbol=@acme/sdk", MEMBERS),
    Row("GET /api/v1/uses?package=@acme/sdk", MEMBERS),
    Row("GET /api/v1/check/target?repo={web}", MEMBERS),
    Row("POST /api/v1/check", MEMBERS, {"repos": [{"trial": {"repo_id": "{sdk}"}}]}),
    Row("POST /api/v1/rules/check", MEMBERS, {"rules": {"no-cycles": True}}),
    Row("GET /api/v1/overview?repo={web}", MEMBERS),
    Row("POST /api/v1/search", MEMBERS, {"query": "pay", "repo": "{sdk}"}, outsider=404),
    Row("GET /api/v1/symbol?target=pay", MEMBERS, outsider=404),
    Row("POST /api/v1/context", MEMBERS, {"target": "pay"}, outsider=404),
    Row("GET /api/v1/repositories/{web}/checkout", MEMBERS),
    Row("POST /api/v1/check/diff", WRITERS, {"repo": "{sdk}", "base": "0" * 40, "diff": "-"}, status=422, outsider=404),  # noqa: E501
    Row("POST /mcp", MEMBERS, {"jsonrpc": "2.0", "id": 1, "method": "ping"}),
]
# fmt: on
