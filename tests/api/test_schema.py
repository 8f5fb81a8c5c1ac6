"""Requests generated from the OpenAPI document, so a new operation is covered by itself."""

import asyncio
import copy
import json
import sys
from pathlib import Path

from repomesh_operations.core.catalog import operations
from tests.support.api import checkpoint, listening

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]
EXAMPLES = 12


def with_real_names(node, names):
    """Let strings sometimes name things that exist, or every request would end at a 404."""
    if isinstance(node, dict):
        for name, schema in [
            *node.get("properties", {}).items(),
            (node.get("name"), node.get("schema")),
        ]:
            if isinstance(name, str) and name in names and schema.get("type") == "string":
                original = dict(schema)
                schema.clear()
                schema["anyOf"] = [{"enum": names[name]}, original]
    for child in (
        node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    ):
        if not (isinstance(child, dict) and "enum" in child):
            with_real_names(child, names)


async def test_generated_requests_get_no_5xx_and_no_reply_outside_the_schema(api, tmp_path):
    edges = (await api("admin", "GET", "/repositories/web/dependencies"))["dependsOn"]
    names = dict.fromkeys(
        ("id", "repo", "target", "toRepoId", "fromRepo", "toRepo"), ("web", "sdk")
    )
    names |= {"team": ["shop", "spare"], "member": ["engineer"], "symbol": ["pay"]}
    names |= {"package": ["@acme/sdk"], "edgeId": [edge["id"] for edge in edges]}
    document = copy.deepcopy(api.app.openapi())
    with_real_names(document["paths"], names)
    (tmp_path / "openapi.json").write_text(json.dumps(document))
    await api.app.state.runtime.pool.execute("update tokens set is_operator = is_admin")
    restore = await checkpoint(api.app.state.runtime)
    statuses = []

    async def app(scope, receive, send):
        async def noting(message):
            if message["type"] == "http.response.start":
                statuses.append(message["status"])
                if scope["method"] in ("DELETE", "PATCH") and message["status"] < 300:
                    await restore()
            await send(message)

        await api.app(scope, receive, noting)

    async with listening(app) as url:
        process = await asyncio.create_subprocess_exec(
            *(Path(sys.executable).with_name("schemathesis"), "run", "openapi.json", "--url", url),
            *(
                "--header",
                f"Authorization: Bearer {api.tokens['admin']}",
                "--checks",
                ",".join(CHECKS),
            ),
            *("--seed", "1", "--max-examples", str(EXAMPLES), "--phases", "fuzzing", "--no-shrink"),
            *("--generation-database", "none", "--suppress-health-check", "all"),
            # It streams without end.
            *("--exclude-path-regex", "^/api/v1/events$"),
            cwd=tmp_path,
            stdout=asyncio.subprocess.PIPE,
        )
        report, _ = await process.communicate()

    assert process.returncode == 0, report.decode()
    assert sum(status < 300 for status in statuses) > 2 * len(operations())


async def test_the_document_describes_every_operation(api):
    document = (await api.http.get("/openapi.json")).json()

    for operation in operations():
        described = document["paths"][f"/api/v1{operation.path}"][operation.method.lower()]
        assert described["summary"], operation.name
        assert str(operation.status) in described["responses"]
