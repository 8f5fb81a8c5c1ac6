"""Which file and function a fact belongs to, and that rescans agree with a cold scan."""

# ruff: noqa: E501

import random

import pytest

from repomesh_scanner.evaluator import syntax
from tests.support.frameworks import described, facts_of, http_of, ruled
from tests.support.linking import link_repo
from tests.support.mesh import open_mesh

WRAPPER = "import requests\ndef fetch(path):\n    return requests.get(BASE + path)\n"
FACTS = """
select array[path, line::text, key] from provides join repos on repos.id = repo_id
where org_id = $1 and via = 'http'
union all
select array[path, line::text, questions.key] from questions
join repos on repos.id = repo_id join uses on uses.question_id = questions.id
where repos.org_id = $1 and via = 'http' order by 1
"""


def places(files):
    return {(described(fact), path, fact.line, fact.symbol) for path, fact in facts_of(files)}


def test_a_call_through_a_wrapper_belongs_to_the_caller_that_gave_the_path():
    files = {
        "client.py": WRAPPER + "BASE = 'http://o'",
        "shop.py": "from client import fetch\ndef pay():\n    fetch('/pay')",
    }
    assert places(files) == {("calls GET http://o/pay", "shop.py", 3, "pay")}


def test_a_base_url_from_a_constructor_leaves_the_call_in_its_method():
    files = {
        "client.py": "import requests\nclass C:\n  def __init__(self, base): self.base = base\n"
        "  def pay(self):\n    requests.post(self.base + '/pay')",
        "main.py": "from client import C\nC('http://o')",
    }
    assert places(files) == {("calls POST http://o/pay", "client.py", 5, "C.pay")}


def test_a_route_belongs_to_its_handler():
    files = {
        "urls.py": "from django.urls import path\nimport views\nurlpatterns = [path('a', views.a)]",
        "views.py": "\ndef a(request): ...",
    }
    assert places(files) == {("serves * /a", "views.py", 2, "a")}


CLIENT = "import axios from 'axios'\nclass C { constructor(b) { this.i = axios.create({baseURL: b}) } get(p) { this.i.get(p) } }\n"
TWO_CLIENTS = {
    "instances": CLIENT
    + "const a = new C('http://a'), b = new C('http://b'); a.get('/1'); b.get('/2')",
    "subclasses": CLIENT
    + "class A extends C { constructor() { super('http://a') } f() { this.get('/1') } }\n"
    + "class B extends C { constructor() { super('http://b') } f() { this.get('/2') } }",
    "closures": "const make = (b) => ({load: (p) => fetch(b + p)})\n"
    "make('http://a').load('/1'); make('http://b').load('/2')",
}


@pytest.mark.parametrize("source", TWO_CLIENTS.values(), ids=TWO_CLIENTS)
def test_the_path_given_to_one_client_never_meets_the_address_of_another(source):
    assert http_of({"a.js": source}) == {"calls GET http://a/1", "calls GET http://b/2"}


def test_a_wrapper_named_in_repomesh_toml_is_a_client():
    files = {
        "repomesh.toml": """
            [[clients]]
            call = "acme_http.send"
            url = "path"
            method = 0
            base = "http://user:hunter2@orders"
        """,
        "a.py": "import acme_http, mail\nacme_http.send('PUT', path='/o')\nmail.send(path='/no')",
    }
    assert http_of(files) == {"calls PUT http://orders/o"}


def test_a_file_that_no_rule_could_match_is_not_parsed_again(monkeypatch):
    parsed = []
    lower = syntax._Lower.__call__
    monkeypatch.setattr(syntax._Lower, "__call__", lambda p, c: parsed.append(p) or lower(p, c))

    facts_of({"a.py": "import requests\nrequests.get('/a')", "b.py": "names.get('first')"})

    assert parsed == ["a.py"]


def random_file(rng):
    word = rng.choice("abc")
    return rng.choice(
        [
            ("client.py", "from hosts import BASE\n" + WRAPPER),
            ("client.py", "def fetch(path): ..."),
            ("hosts.py", f"BASE = 'http://h/{word}'"),
            (f"{word}.py", "\n" * rng.randrange(3) + f"import client\nclient.fetch('/{word}')"),
            ("routes.py", f"import flask\nb = flask.Blueprint()\n@b.get('/{word}')\ndef f(): ..."),
            (
                "app.py",
                f"import flask, routes\nflask.Flask().register_blueprint(routes.b, url_prefix='/{word}')",
            ),
            (f"{word}.py", ""),
        ]
    )


@pytest.mark.parametrize("seed", range(2))
async def test_rescans_end_in_the_facts_of_a_cold_scan(mesh, seed):
    rng = random.Random(seed)
    seen = set()
    for round_ in range(12):
        mesh.write("app", dict(random_file(rng) for _ in range(2)))
        await mesh.scan()
        if round_ % 3 == 2:
            cold = await open_mesh(mesh.pool, mesh.folder, f"cold{round_}")
            await cold.scan()
            facts = await mesh.pool.fetch(FACTS, mesh.org_id)
            assert facts == await mesh.pool.fetch(FACTS, cold.org_id)
            seen.update(row[0][2] for row in facts)
    assert len(seen) > 2


async def test_a_source_file_that_cannot_be_read_keeps_what_rests_on_it(mesh):
    caller = "import client\nclient.fetch('/a')"
    mesh.write("app", {"client.py": WRAPPER, "a.py": caller})
    await mesh.scan()
    before = await mesh.pool.fetch(FACTS, mesh.org_id)

    mesh.write("app", {"client.py": " " * 2**22, "a.py": caller + "\n"})
    await mesh.scan()

    assert before
    assert await mesh.pool.fetch(FACTS, mesh.org_id) == before


def test_versions_in_headers_and_attributes_stay_apart():
    files = {
        "a.py": "import requests\nrequests.get('/o', headers={'X-Api-Version': '2'})",
        "A.java": "import org.springframework.web.bind.annotation.*;\n@RestController class A {"
        '@GetMapping(value = "/o", headers = "X-Api-Version=3") void f() {} }',
        "P.cs": 'var v = app.MapGroup("/").HasApiVersion(1, 0); v.MapGet("/o", F);',
    }
    versions = {path: fact.traits.version for path, fact in facts_of(files)}
    assert versions == {"a.py": "2", "A.java": "3", "P.cs": "1.0"}


def test_a_value_that_takes_too_many_steps_is_a_gap_and_spares_the_other_calls():
    doubling = "".join(f"def f{n}(x): return f{n + 1}(x) + f{n + 1}(x)\n" for n in range(18))
    source = f"import requests\n{doubling}requests.get(f0('/a'))\nrequests.get('http://b/c')"

    linked = link_repo({"a.py": source})["a.py"]

    assert [(gap.line, "too many steps" in gap.reason) for gap in linked.blind] == [(20, True)]
    assert "calls GET http://b/c" in map(described, linked.uses)


def _branching(depth):
    return "".join(f"def f{n}(x): return f{n + 1}(x) or f{n + 1}(x)\n" for n in range(depth))


def test_a_lookup_in_keyword_arguments_is_not_traced():
    source = f"import requests\n{_branching(14)}def g(**kwargs):\n"
    source += "    if kwargs: kwargs = f0(1)\n    kwargs.get('path')"

    assert link_repo({"a.py": source})["a.py"].blind == ()


_CHOICES = "".join(f"'{n}', " for n in range(21))
PAST_A_LIMIT = {
    "receiver": {"a.py": f"import requests\n{_branching(14)}f0(1).post('/a')"},
    "files": {"a.py": "import requests\ndef ask_for(url): requests.post(url)"}
    | {f"c{n}.py": f"from a import ask_for\nask_for('/{n}')" for n in range(61)},
    "alternatives": {
        "a.py": f"import requests\nfor a in [{_CHOICES}]:\n for b in [{_CHOICES}]:\n"
        "  requests.post(f'/{a}/{b}')"
    },
}


@pytest.mark.parametrize(("limit", "files"), PAST_A_LIMIT.items(), ids=PAST_A_LIMIT)
def test_what_a_limit_leaves_out_is_a_gap_at_the_call(limit, files):
    gaps = link_repo(files)["a.py"].blind

    assert [gap.line for gap in gaps if limit in gap.reason] == [len(files["a.py"].split("\n"))]


def test_a_file_whose_sites_take_too_many_steps_together_keeps_the_first_and_has_a_gap(monkeypatch):
    monkeypatch.setattr("repomesh_scanner.evaluator.core.MAX_FILE_STEPS", 1000)
    sites = "".join(f"requests.post(f'/{n}/' + a)\n " for n in range(20))
    files = {
        "a.py": f"import requests\nfor a in [{_CHOICES}]:\n {sites}",
        "b.py": "import requests\nrequests.post('/b')",
    }

    linked = link_repo(files)

    (gap,) = linked["a.py"].blind
    assert "some are left out" in gap.reason
    assert {x.line for x in ruled(linked["a.py"].uses) if described(x)} == set(range(3, gap.line))
    assert 3 < gap.line < 20
    assert "calls POST /b" in map(described, linked["b.py"].uses)


def test_the_alternatives_of_several_arguments_do_not_multiply_past_the_limit():
    exchanges, keys = ([f"{word}-{number}" for number in range(50)] for word in ("exchange", "key"))
    source = f"""
import pika
channel = pika.BlockingConnection().channel()
for exchange in {exchanges}:
    for key in {keys}:
        channel.basic_publish(exchange, key, b"")
"""

    facts = link_repo({"app.py": source})["app.py"]

    assert sum(fact.via == "message" for fact in facts.provides + facts.uses) == 400
    assert ["400 alternatives or more" in blind.reason for blind in facts.blind] == [True]


@pytest.mark.parametrize(("mounts", "gaps"), [(16, []), (17, [3])])
def test_a_route_with_more_prefixes_than_are_kept_has_a_gap(mounts, gaps):
    mounting = "".join(f"app.use('/v{n}', router)\n" for n in range(mounts))
    source = f"const express = require('express'), app = express()\nconst router = express.Router()\nrouter.get('/a', f)\n{mounting}"

    linked = link_repo({"a.js": source})["a.js"]

    assert sum(fact.key.startswith("__route__") for fact in linked.provides) == 16
    assert [gap.line for gap in linked.blind] == gaps


def test_a_file_that_is_taken_for_a_copy_of_a_library_says_so():
    source = "/*! widgets 1.0 */\n" + "fetch('http://shop/a')\n" * 2000

    linked = link_repo({"a.js": source})["a.js"]

    assert [(gap.skipped, "copy of a library" in gap.reason) for gap in linked.blind] == [
        (True, True)
    ]
    assert not any(map(described, linked.uses))
