"""What an edit to a deployment changes, in a real store."""

from repomesh_operations.questions.status import status

CALLER = 'import os, requests\nrequests.get(os.environ["BACKEND_URL"] + "/x")\n'
CALLERS = [f"caller{number}" for number in range(4)]


def compose(first_url):
    urls = dict.fromkeys(CALLERS, "http://orders") | {CALLERS[0]: first_url}
    entries = (
        f"  {n}: {{image: x/{n}, environment: [BACKEND_URL={u}]}}\n" for n, u in urls.items()
    )
    return {"compose.yaml": "services:\n" + "".join(entries)}


async def http_edges(mesh):
    return {(start, end) for start, end, via in await mesh.edges() if via == "http"}


async def test_one_edited_value_moves_one_edge_and_resolves_only_the_uses_that_read_it(mesh):
    for name in (*CALLERS, "orders", "carts"):
        mesh.write(name, {"main.py": CALLER if name in CALLERS else ""})
    mesh.write("deploy", compose("http://orders"))
    await mesh.scan()
    others = {(name, "orders") for name in CALLERS[1:]}
    assert await http_edges(mesh) == others | {("caller0", "orders")}

    mesh.write("deploy", compose("http://carts"))
    await mesh.scan("deploy")

    assert await http_edges(mesh) == others | {("caller0", "carts")}
    # The call, and the lead in its line as HTTP and as gRPC.
    assert await mesh.pool.fetchval("select uses_resolved from scans order by created_at desc") == 3


async def test_a_broken_base_file_keeps_the_edges_of_what_builds_on_it(mesh):
    mesh.write("caller0", {"main.py": CALLER})
    mesh.write("orders", {"main.py": ""})
    extending = "services: {caller0: {extends: {file: base.yml, service: caller0}}}"
    mesh.write(
        "deploy",
        {
            "compose.yaml": extending,
            "base.yml": "services:\n  caller0: {environment: [BACKEND_URL=http://orders]}",
        },
    )
    await mesh.scan()

    mesh.write("deploy", {"base.yml": "services: {caller0: ["})
    await mesh.scan("deploy")

    assert await http_edges(mesh) == {("caller0", "orders")}
    gaps = {gap.path: gap.message for gap in (await mesh.ask(status)).gaps}
    assert gaps["compose.yaml"].startswith("base.yml: invalid YAML")


async def test_skipped_paths_give_no_facts_even_while_the_list_is_unreadable(mesh):
    mesh.write("orders", {"main.py": ""})
    mesh.write("web", {"old/a.py": 'import requests\nrequests.get("http://orders/x")'})
    await mesh.scan()
    assert await http_edges(mesh) == {("web", "orders")}

    for content in ('skip = ["old/"]', "skip = ["):
        mesh.write("web", {"repomesh.toml": content})
        await mesh.scan("web")
        assert await http_edges(mesh) == set()
