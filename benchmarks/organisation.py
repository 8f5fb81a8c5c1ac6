"""Generate an organisation: a few hubs that many depend on, and a long tail.

./run python -m benchmarks.organisation FOLDER --repos 2000
"""

import argparse
import json
import random
from pathlib import Path

from tests.support.repos import write_files

EDGES_PER_REPO = 20
# Every tenth repository is a service that calls another, at an address from the deploy repository.
SERVICE_EVERY = 10

SERVER = """import express from "express";
const app = express();
app.get("/things-{number}/:id", async (request, response) => {{
  response.json(await fetch(`${{process.env.PEER_URL}}/things-{peer}/1`));
}});
app.listen(8080);
"""


def repo_name(number):
    return f"repo-{number:05}"


def manifest(number, version="1.0.0", extra=()):
    """A repository depends on earlier ones only, and the earliest are by far the likeliest."""
    rng = random.Random(number)
    wanted = set(extra)
    while len(wanted) < min(number, EDGES_PER_REPO) + len(extra):
        wanted.add(int(number * rng.random() ** 3))
    requires = {f"@acme/{repo_name(other)}": "^1.0.0" for other in sorted(wanted)}
    package = {"name": f"@acme/{repo_name(number)}", "version": version}
    return json.dumps(package | {"dependencies": requires | {"express": "^5.0.0"}}, indent=2)


def peer_of(number):
    return number // 2 // SERVICE_EVERY * SERVICE_EVERY


def deployment(number, peer):
    name = repo_name(number)
    return f"""apiVersion: apps/v1
kind: Deployment
metadata: {{name: {name}}}
spec:
  template:
    metadata: {{labels: {{app: {name}}}}}
    spec:
      containers:
        - name: {name}
          image: acme/{name}:1
          env: [{{name: PEER_URL, value: "http://{repo_name(peer)}:8080"}}]
---
apiVersion: v1
kind: Service
metadata: {{name: {name}}}
spec: {{selector: {{app: {name}}}, ports: [{{port: 8080}}]}}
"""


def generate(folder, repos):
    for number in range(repos):
        files = {"package.json": manifest(number)}
        if number % SERVICE_EVERY == 0:
            files["server.js"] = SERVER.format(number=number, peer=peer_of(number))
            workload = deployment(number, peer_of(number))
            write_files(folder / "deploy", {f"{repo_name(number)}.yaml": workload})
        write_files(folder / repo_name(number), files)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repos", type=int, default=1000)
    options = parser.parse_args()
    generate(options.folder, options.repos)
