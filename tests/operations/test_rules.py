from uuid import uuid4

import pytest

from graphcore.errors import RepomeshError
from repomesh_operations.graph.edges import ShownEdge
from repomesh_operations.questions.rules.evaluate import violations
from repomesh_operations.questions.rules.file import parse_rules
from tests.support.repos import npm, write_repo

TEAMS = {"web": ["front"], "lib-a": ["core"], "lib-b": ["core"], "pay": ["money", "@acme/pay"]}
EDGES = [
    ShownEdge.model_validate(
        {"id": uuid4(), "from": start, "to": end, "kind": kind, "status": status}
        | {"source": "manifest", "confidence": 1, "evidence": [], "evidenceCount": 0}
    )
    for start, end, kind, status in map(
        str.split,
        [
            "web lib-a code active",
            "web pay api active",
            "lib-a lib-b code active",
            "lib-b lib-a build active",
            "pay web code proposed",
            "lib-a web code dismissed",
        ],
    )
]
CASES = {
    "forbidden: [{from: web, to: lib-*}]": ["web>lib-a"],
    "forbidden: [{from: 'team:front', to: 'team:@Acme/pay'}]": ["web>pay"],
    "forbidden: [{from: '*', to: web}]": [],
    "forbidden: [{from: web, to: '*', kinds: api}]": ["web>pay"],
    "allowed: [{from: web, to: 'team:core'}]": ["web>pay"],
    "allowed: [{from: web, to: 'team:core'}, {from: web, to: pay}]": [],
    "allowed: [{from: lib-a, to: []}]": ["lib-a>lib-b"],
    "no-cycles: true": ["lib-a>lib-b", "lib-b>lib-a"],
    "no-cycles: [{kinds: [code]}]": [],
    "no-cycles: [{among: [web, lib-a]}]": [],
    "no-cycles: true\nexceptions: [{from: lib-b, to: lib-a}]": [],
}


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_violations(text, expected):
    found = violations(parse_rules("rules", text.encode()), EDGES, TEAMS)

    assert [f"{e.from_}>{e.to}" for violation in found for e in violation.edges] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "at least one"),
        ("forbidden: [{<<: {from: a}, to: b}]", "merge keys"),
        ("forbiden: []", "forbiden"),
        ("forbidden: [{from: a}]", "forbidden: 0: to"),
        ("forbidden: [{from: a, to: b}]\nforbidden: []", "rules:2: .* repeated"),
        ("forbidden: [{from: *, to: b}]", "rules:1: invalid YAML"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(RepomeshError, match=message):
        parse_rules("rules", text.encode())


def test_the_command_exits_by_what_it_finds(repomesh, tmp_path):
    def check(rule, exits):
        (tmp_path / "rules.yaml").write_text(f"forbidden: [{rule}]")
        return repomesh("rules", tmp_path / "rules.yaml", exits=exits)

    write_repo(tmp_path / "repos/app", npm("app", "lib"))
    write_repo(tmp_path / "repos/lib", npm("lib"))
    repomesh("scan", tmp_path / "repos/app", tmp_path / "repos/lib")

    assert "app/package.json:5" in check("{from: app, to: lib}", exits=1).stdout
    assert "No rule" in check("{from: lib, to: app}", exits=0).stdout
    assert "'misspelt'" in check("{from: lib, to: misspelt}", exits=2).stderr


@pytest.mark.parametrize(
    "rule", ["forbidden: [{from: app, to: lib}]", "allowed: [{from: app, to: []}]"]
)
def test_a_pair_breaks_a_rule_once_with_its_first_places_in_words(repomesh, tmp_path, rule):
    uses = "".join(f"function use{number}() {{ pay() }}\n" for number in range(9))
    source = f'import {{ pay }} from "lib"\n{uses}'
    write_repo(tmp_path / "repos/app", npm("app", "lib") | {"index.js": source})
    write_repo(tmp_path / "repos/lib", npm("lib") | {"index.js": "export function pay() {}\n"})
    (tmp_path / "rules.yaml").write_text(rule)
    repomesh("scan", tmp_path / "repos")

    shown = repomesh("rules", tmp_path / "rules.yaml", exits=1).stdout

    assert shown.endswith("\n1 violation.\n")
    assert "app/package.json:5" in shown and "app/index.js:2" in shown and "and 7 more" in shown
    assert "lib.pay" in shown and "__shared__" not in shown
