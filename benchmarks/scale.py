"""Onboarding, pushes and REST reads on generated organisations of several sizes.

./run python -m benchmarks.scale --repos 1000 10000
"""

import argparse
import asyncio
import http.client
import json
import os
import random
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.command import empty_store, seconds
from benchmarks.organisation import SERVICE_EVERY, deployment, generate, manifest, repo_name
from graphcore.events import ScanRequested
from graphcore.settings import Settings
from repomesh_cli.session import open_session
from repomesh_cli.wiring import local_services
from repomesh_operations.graph.names import find_repo

ROUNDS = 41
REPOS_A_TEAM = 10
READS_A_SECOND = 500
HUB = repo_name(0)


def show(name, figure):
    print(f"  {name:44} {figure}  (load {os.getloadavg()[0]:.1f})", flush=True)


def spread(times):
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"median {statistics.median(times) * 1000:.1f} ms, p95 {p95 * 1000:.1f} ms"


def processor_seconds(process):
    """With its children, among them PostgreSQL. Other work on the machine changes it little."""
    total = 0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(each.cpu_times()[:4])
    return total


@contextmanager
def timing(name, process):
    """Yields a list for the times of some rounds, and shows them with their processor time."""
    times, before = [], processor_seconds(process)
    yield times
    each = (processor_seconds(process) - before) / len(times)
    show(name, f"{spread(times)}, {each * 1000:.1f} CPU ms")


def edit(folder, number, version, extra=()):
    (folder / repo_name(number) / "package.json").write_text(manifest(number, version, extra))
    return repo_name(number)


def onboard(repomesh, folder, repos):
    started = time.perf_counter()
    with repomesh.start("scan", folder) as process:
        watched, peak = psutil.Process(process.pid), 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, watched.memory_info().rss)
            time.sleep(0.05)
        assert ended[1] == 0, process.stderr.read()
    wall, cpu = time.perf_counter() - started, ended[2].ru_utime + ended[2].ru_stime
    each = f"{wall / repos * 1000:.1f} ms and {cpu / repos * 1000:.1f} CPU ms a repository"
    show("onboarding", f"{wall:.0f} s, {each}, {peak / 1e6:.0f} MB")


async def share_out(session, teams):
    """In two statements, since moving the repositories one by one would take minutes."""
    add = "insert into teams (org_id, name) select $1, 'team-' || generate_series(0, $2 - 1)"
    await session.pool.execute(add, session.caller.org_id, teams)
    await session.pool.execute(
        "update repos set team_id = teams.id from teams"
        " where teams.name = 'team-' || abs(hashtext(repos.name)) % $1",
        teams,
    )


async def changes(settings, folder, repos):
    """From the request for a scan until the graph is current, in running services."""

    def push(turn):
        return edit(folder, repos - 1 - turn, "1.0.1", extra=[repos // 2 + turn])

    def bump(turn):
        return edit(folder, 0, f"1.1.{turn}")

    def point_elsewhere(turn):
        service = 50 * SERVICE_EVERY
        workload = deployment(service, turn * SERVICE_EVERY)
        (folder / "deploy" / f"{repo_name(service)}.yaml").write_text(workload)
        return "deploy"

    kinds = {"a push": push, "a hub's version bump": bump, "one deploy value": point_elsewhere}
    async with open_session(settings) as session, local_services(session.pool, settings) as bus:
        size = await session.pool.fetchval("select pg_database_size(current_database())")
        show("the database", f"{size / 1e6:.0f} MB")
        await share_out(session, repos // REPOS_A_TEAM)
        for name, change in kinds.items():
            with timing(name, psutil.Process()) as times:
                for turn in range(ROUNDS):
                    repo = await find_repo(session.pool, session.caller.org_id, change(turn))
                    started = time.perf_counter()
                    await bus.publish([ScanRequested(org_id=repo.org_id, repo_id=repo.id)])
                    await bus.drain()
                    times.append(time.perf_counter() - started)


def commands(repomesh, folder, repos):
    leaf = repo_name(repos - 1)
    asked = [[name, leaf] for name in ("deps", "impact", "graph", "owners", "changes")]
    asked += [["impact", HUB], ["order"], ["status"], ["scan", folder / leaf]]
    # The first search builds the indexes.
    asked += [["search", "things"], ["search", "listen"], ["edges"]]
    for words in asked:
        name = " ".join(Path(word).name for word in words)
        show(f"repomesh {name}", f"{seconds(repomesh, *words):.2f} s")


class Server(threading.local):
    """Each thread keeps a connection. `http.client` takes less of the cores than httpx would."""

    def __init__(self, address, token, pid):
        self.process = psutil.Process(pid)
        self._connection = http.client.HTTPConnection(address)
        self._headers = {"Authorization": f"Bearer {token}"}
        self._used = 0.0

    def __call__(self, path, method="GET"):
        if time.monotonic() - self._used > 3:
            self._connection.close()  # The server drops idle connections.
        self._connection.request(method, f"/api/v1{path}", headers=self._headers)
        response = self._connection.getresponse()
        body, self._used = response.read(), time.monotonic()
        if response.status >= 300:
            raise http.client.HTTPException(f"{response.status} {body!r}")
        return body

    def rescan(self, names):
        """Return once the last of them is in the graph."""
        before = self.repository(names[-1])["scannedAt"]
        for name in names:
            self(f"/repositories/{name}/scan", "POST")
        while self.repository(names[-1])["scannedAt"] == before:
            time.sleep(0.01)

    def repository(self, name):
        return json.loads(self(f"/repositories/{name}"))

    def megabytes(self):
        return round(self.process.memory_info().rss / 1e6)


@contextmanager
def serving(repomesh):
    token = repomesh("token", "create", "--admin").stdout.strip()
    started = time.perf_counter()
    with repomesh.start("up", "--port", 0) as process:
        try:
            line = next((line for line in process.stderr if "http://" in line), None)
            assert line, "`repomesh up` did not start"
            show("starting, with loading the graph", f"{time.perf_counter() - started:.1f} s")
            threading.Thread(target=process.stderr.read, daemon=True).start()
            yield Server(line.split("http://")[1].split()[0].rstrip("."), token, process.pid)
        finally:
            process.terminate()
            process.wait()


def neighbours(number):
    return f"/repositories/{repo_name(number)}/neighbours"


def reads(server, folder, repos):
    numbers = random.Random(1).sample(range(repos), 1000)
    with timing("neighbours, each asked once", server.process) as times:
        times += [seconds(server, neighbours(number)) for number in numbers]
    blast = f"/impact?target={HUB}"
    first = max(seconds(server, blast), seconds(server, f"{blast}&depth=99"))
    places = len(json.loads(server(blast))["affected"])
    show("a hub's blast radius, first after the start", f"{first * 1000:.0f} ms, {places:,} places")
    with timing("a hub's blast radius, first after a push", server.process) as times:
        for turn in range(ROUNDS):
            server.rescan([edit(folder, repos - 1, f"2.0.{turn}")])
            times.append(seconds(server, blast))
    with timing("a hub's blast radius, asked again", server.process) as times:
        times += [seconds(server, blast) for _ in range(ROUNDS)]


def reads_during_sweep(server, repomesh, folder, repos, duration):
    """Another process rescans everything, over and over, and finds 1 in 100 changed."""
    done, sweeps = threading.Event(), []

    def sweep():
        while not done.is_set():
            for number in range(0, repos, 100):
                edit(folder, number, f"3.0.{len(sweeps)}")
            sweeps.append(seconds(repomesh, "scan", folder))

    def read(number, due):
        server(neighbours(number))
        return time.perf_counter() - due

    chance, answers = random.Random(2), []
    with ThreadPoolExecutor(1) as sweeper, ThreadPoolExecutor(16) as readers:
        sweeping, started = sweeper.submit(sweep), time.perf_counter()
        for position in range(READS_A_SECOND * duration):
            due = started + position / READS_A_SECOND
            time.sleep(max(0, due - time.perf_counter()))
            answers.append(readers.submit(read, chance.randrange(repos), due))
        times = [answer.result() for answer in answers if not answer.exception()]
        rate = len(times) / (time.perf_counter() - started)
        done.set()
        sweeping.result()
    errors = len(answers) - len(times)
    show("reads during a sweep", f"{rate:.0f} a second, {errors} errors, {spread(times)}")
    show("a sweep meanwhile", f"{sweeps[0]:.1f} s")


def memory_over_pushes(server, folder, repos, pushes):
    chance, sizes, batch = random.Random(3), [], 100
    for turn in range(pushes // batch):
        numbers = chance.sample(range(repos // 2, repos), batch)
        server.rescan([edit(folder, n, f"4.0.{turn}", [chance.randrange(n)]) for n in numbers])
        server(f"/impact?target={HUB}")
        sizes.append(server.megabytes())
    show(f"MB over {pushes:,} pushes", [*sizes[:: max(1, len(sizes) // 5)], *sizes[-1:]])


def pushes_during_sweep(server, folder, repos):
    """The server itself is asked to scan everything. What is left of that ends with it."""
    server("/repositories/dependencies/scan", "POST")
    pushed = (edit(folder, repos - 1 - turn, "5.0.0", [repos // 3]) for turn in range(10))
    times = [seconds(server.rescan, [name]) for name in pushed]
    pending = json.loads(server(f"/repositories?limit={min(repos, 5000)}"))["data"]
    left = sum(repo["scanPending"] for repo in pending) / len(pending)
    show("a push during a sweep", f"{spread(times)}, with {left:.0%} of the sweep left")


def measure(repos, options):
    print(f"{repos:,} repositories")
    with tempfile.TemporaryDirectory(prefix="organisation-") as name, empty_store() as repomesh:
        generate(folder := Path(name), repos)
        onboard(repomesh, folder, repos)
        asyncio.run(changes(Settings(home=Path(repomesh.env["REPOMESH_HOME"])), folder, repos))
        commands(repomesh, folder, repos)
        with serving(repomesh) as server:
            reads(server, folder, repos)
            reads_during_sweep(server, repomesh, folder, repos, options.seconds)
            memory_over_pushes(server, folder, repos, options.pushes)
            pushes_during_sweep(server, folder, repos)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repos", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--seconds", type=int, default=60, help="of reads during a sweep")
    parser.add_argument("--pushes", type=int, default=10_000, help="while memory is watched")
    options = parser.parse_args()
    for repos in options.repos:
        measure(repos, options)
