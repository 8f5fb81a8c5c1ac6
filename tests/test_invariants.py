"""The graph is a function of the current facts, and unknown is not empty."""

import json
import random
from contextlib import closing

import pytest

from graphcore.events import ScanRequested
from graphcore.store.repos import unannounced_changes
from repomesh_cli.scanning import find_folders
from repomesh_operations.core.operation import Runtime
from repomesh_operations.questions.edges import edges
from repomesh_operations.registry.local import register
from repomesh_operations.registry.repos import remove_repo
from repomesh_operations.registry.shown import RepoRequest
from repomesh_resolver.handlers import Resolver
from repomesh_scanner.handlers import Scanner
from repomesh_scanner.linking import memo
from repomesh_scanner.scan.workers import Workers
from tests.support.mesh import open_mesh

REPOS = ["a", "b", "c", "d"]
NAMES = [*REPOS, "kit", "core"]

# Everything that a cold scan determines, without ids.
STATE = """
select array[dependent.name, coalesce(target.name, to_ref), kind, source, status]
from repo_dependencies join repos dependent on dependent.id = from_repo_id
left join repos target on target.id = to_repo_id where dependent.org_id = $1
union all
select array[repos.name, path, line::text, version, questions.key, component, scope, outcome,
             target.name, to_component, certainty, environments::text]
from questions join repos on repos.id = repo_id left join uses on uses.question_id = questions.id
left join links on links.question_id = questions.id left join repos target on target.id = to_repo_id
where repos.org_id = $1
union all
select array[name, path, line::text, key, component, version]
from provides join repos on repos.id = repo_id where org_id = $1
union all
select array[name, path, problem, stale::text, blind]
from files join repos on repos.id = repo_id where org_id = $1
order by 1
"""


def random_file(rng):
    """A path and its content. Several kinds depend on other files of their repository."""
    name, wanted = rng.choice(NAMES), rng.sample(NAMES, rng.randrange(4))
    folder = rng.choice(["", "", "libs/x/"])
    version = f"{rng.randrange(1, 3)}.0.0"
    package = {
        "name": name,
        "version": version,
        rng.choice(["dependencies", "devDependencies"]): dict.fromkeys(wanted, "^1"),
    }
    crates = "".join(f"{crate} = {{ workspace = true }}\n" for crate in wanted)
    shared = "".join(f'{n} = {{ package = "{rng.choice(NAMES)}", version = "1" }}\n' for n in NAMES)
    workload = {"image": f"acme/{rng.choice(NAMES)}", "environment": [f"PEER_URL=http://{name}"]}
    return rng.choice(
        [
            (f"{folder}package.json", json.dumps(package, indent=rng.choice([None, 2]))),
            (f"{folder}package.json", json.dumps(package)),
            (f"{folder}pyproject.toml", f'[project]\nname = "{name}"\ndependencies = {wanted}\n'),
            ("requirements.txt", "\n".join(["-r lists/more.pip", *wanted])),
            ("lists/more.pip", "\n".join(wanted)),
            (
                "Cargo.toml",
                f'[workspace]\nmembers = ["libs/x"]\n[workspace.dependencies]\n{shared}',
            ),
            ("libs/x/Cargo.toml", f'[package]\nname = "{name}"\n[dependencies]\n{crates}'),
            (
                "settings.gradle",
                f"include '{name}'\nproject(':{name}').projectDir = file('libs/x')",
            ),
            ("build.gradle", "subprojects { group = 'g'; dependencies { api libs.one } }"),
            ("gradle/libs.versions.toml", f'[libraries]\none = "g:{name}:{version}"'),
            (f"{folder}{name}.csproj", "<Project />"),
            ("Directory.Build.props", f'<Project><PackageReference Include="{name}" /></Project>'),
            ("yarn.lock", f'"{name}@^1":\n  version "{version}"\n'),
            (f"{folder}main.tf", f'module "m" {{ source = "acme/{name}/aws" }}'),
            (f"{folder}Chart.yaml", f"name: {name}\ndependencies: [{{name: kit, repository: x}}]"),
            (f"{folder}Dockerfile", f"FROM acme/{name}"),
            (f"{folder}call.py", 'import os, requests\nrequests.get(os.getenv("PEER_URL") + "/x")'),
            (f"{folder}.env", f"PEER_URL=http://{name}"),
            ("compose.yaml", f"services: {json.dumps(dict.fromkeys(wanted, workload))}"),
            ("push.sh", f"docker push acme/{name}"),
            ("action.yml", f"runs: {{steps: [{{uses: acme/{name}@v1}}]}}"),
            (".gitmodules", f'[submodule "m"]\n\tpath = m\n\turl = ../{name}.git\n'),
        ]
    )


class UnrulyBus:
    """Delivers in any order, through JSON, and sometimes twice."""

    def __init__(self, mesh, rng, workers):
        self.mesh, self.rng, self.waiting = mesh, rng, []
        services = [Scanner(mesh.pool, self, workers), Resolver(mesh.pool, self)]
        self.handlers = {
            s.event: s.handler for service in services for s in service.subscriptions()
        }

    async def publish(self, events):
        self.waiting += [
            type(event).model_validate_json(event.model_dump_json()) for event in events
        ]

    async def deliver(self, count):
        while self.waiting and (count := count - 1) >= 0:
            event = self.waiting.pop(self.rng.randrange(len(self.waiting)))
            if self.rng.random() < 0.2:
                self.waiting.append(event)
            if handler := self.handlers.get(type(event)):
                await handler([event])

    async def request_scan(self, name):
        mesh = self.mesh
        found = await register(mesh.pool, mesh.org_id, [], find_folders([mesh.folder / name]))
        await self.publish(await unannounced_changes(mesh.pool))
        await self.publish([ScanRequested(org_id=mesh.org_id, repo_id=found.repos[0].id)])


def edit(mesh, rng, name):
    existing = sorted(path for path in (mesh.folder / name).rglob("*") if path.is_file())
    if existing and rng.random() < 0.25:
        rng.choice(existing).unlink()
    else:
        mesh.write(name, dict([random_file(rng)]))


async def state_of(mesh):
    return [row[0] for row in await mesh.pool.fetch(STATE, mesh.org_id)]


@pytest.mark.parametrize("seed", range(8))
async def test_any_history_ends_in_the_graph_of_a_cold_scan(mesh, seed, monkeypatch):
    # Repositories this small would seldom store a patch.
    monkeypatch.setattr(memo, "MAX_AMENDED_SHARE", seed % 2 * 100)
    rng = random.Random(seed)
    present = set()
    with closing(Workers(1)) as workers:
        bus = UnrulyBus(mesh, rng, workers)
        for _ in range(45):
            name = rng.choice(REPOS)
            if name in present and rng.random() < 0.1:
                await remove_repo(mesh.caller, RepoRequest(id=name), Runtime(mesh.pool, bus))
                present.remove(name)
            else:
                edit(mesh, rng, name)
                await bus.request_scan(name)
                present.add(name)
            await bus.deliver(rng.randrange(10))
        await bus.deliver(10_000)
    cold = await open_mesh(mesh.pool, mesh.folder, "cold")
    await cold.scan(*sorted(present))

    assert await state_of(mesh) == await state_of(cold)
    replayed = {}
    for change in await mesh.feed():
        key = (change.after or change.before).id
        assert replayed.get(key) == change.before
        replayed[key] = change.after
    stored = {edge.id: edge.status for edge in (await mesh.ask(edges)).data}
    assert stored == {key: edge.status for key, edge in replayed.items() if edge}
    assert replayed


@pytest.mark.parametrize("seed", range(5))
async def test_an_unreadable_file_removes_nothing(mesh, seed):
    rng = random.Random(seed)
    for name in REPOS:
        mesh.write(name, dict(random_file(rng) for _ in range(8)))
    await mesh.scan()
    healthy, shown = await state_of(mesh), await mesh.ask(edges)
    assert shown.data
    manifests = sorted(p for p in mesh.folder.rglob("*") if p.suffix in (".json", ".toml"))
    broken = {path: path.read_bytes() for path in rng.sample(manifests, 5)}

    for round_ in range(2):
        for path, content in broken.items():
            path.write_bytes(
                rng.choice([b"<<<<<<< HEAD\n" + content, content + b"\n[{", b" " * 2**23])
            )
        if round_:
            # As after an upgrade: the last good readings are no longer at hand.
            await mesh.pool.execute("delete from readings")
        await mesh.scan()
        reply = await mesh.ask(edges)
        assert reply.data == shown.data
        named = {
            mesh.folder / gap.repo / gap.path for gap in reply.gaps if gap.kind == "unreadable"
        }
        assert named == broken.keys()

    for path, content in broken.items():
        path.write_bytes(content)
    await mesh.scan()
    assert await state_of(mesh) == healthy
