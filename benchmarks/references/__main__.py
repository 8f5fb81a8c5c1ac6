"""Precision and recall of cross-repo references, line by line.

./run python -m benchmarks.references python benchmarks/labels/packages/pallets.json
./run python -m benchmarks.references go benchmarks/labels/packages/charm.json
./run python -m benchmarks.references sample benchmarks/labels/packages/jackson.json --seed 1
"""

import argparse
import importlib
import json
import random
from pathlib import Path

from benchmarks.command import empty_store
from benchmarks.references.model import Reference
from benchmarks.workspaces import lay_out, load_labels
from graphcore.code.model import plain_name

SAMPLE_SIZE = 40


def scanned(workspace):
    """Each reference that repomesh finds, with the line of the definition."""
    found = {}
    with empty_store() as repomesh:
        for repo in repomesh.json("scan", workspace)["repos"]:
            graph = repomesh.json("graph", repo["name"])
            nodes = {node["id"]: node for node in graph["nodes"]}
            for edge in graph["edges"]:
                source, target = nodes[edge["source"]], nodes[edge["target"]]
                is_symbol = target["path"] and target["kind"] != "file"
                if (
                    is_symbol
                    and source["repo"] == repo["name"] != target["repo"]
                    and (edge["kind"] != "breaks_if_changed")
                ):
                    ends = [f"{node['repo']}/{node['path']}" for node in (source, target)]
                    name = plain_name(target["name"]).rpartition(".")[2]
                    for line in edge["lines"]:
                        found[Reference(ends[0], line, ends[1], name)] = target["line"]
    return found


def compare(workspace, language, listed):
    # The tools take minutes, and a workspace is pinned.
    cache = workspace.with_name(f"{workspace.name}.{language}.json")
    if not cache.exists():
        oracle = importlib.import_module(f"benchmarks.references.{language}").oracle
        references, paths = oracle(workspace)
        cache.write_text(json.dumps([list(references.items()), sorted(paths)]))
    rows, paths = json.loads(cache.read_text())
    expected, paths = {Reference(*row): is_imported for row, is_imported in rows}, set(paths)
    found = {reference for reference in scanned(workspace) if reference.path in paths}
    imported = {reference for reference, is_imported in expected.items() if is_imported}
    for label, right, whole in (
        ("precision", found & expected.keys(), found),
        ("recall through imported names", found & imported, imported),
        ("recall of all references", found & expected.keys(), expected.keys()),
    ):
        print(f"{label:30} {len(right) / len(whole):.3f}  ({len(right)} of {len(whole)})")
        for reference in sorted(whole - right) if listed else ():
            print(f"  {_shown(workspace, reference)}")


def sample(workspace, seed):
    """Print a seeded sample for a reader to judge, each use above its definition."""
    found = scanned(workspace)
    print(f"{len(found)} references")
    for reference in random.Random(seed).sample(sorted(found), min(SAMPLE_SIZE, len(found))):
        print(_shown(workspace, reference))
        print(f"    {_line(workspace / reference.target_path, found[reference])}")


def _shown(workspace, reference):
    path, line, target_path, name = reference
    return f"{path}:{line} -> {target_path} {name}: {_line(workspace / path, line)}"


def _line(file, number):
    return file.read_text("utf-8", "replace").split("\n")[number - 1].strip()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("oracle", choices=["python", "go", "sample"])
    parser.add_argument("labels", type=Path)
    parser.add_argument("--mirrors", type=Path, help="a folder of clones, as OWNER/NAME")
    parser.add_argument("--list", action="store_true", help="list each disagreement")
    parser.add_argument("--seed", type=int, default=0, help="which sample to draw")
    options = parser.parse_args()
    workspace = lay_out(load_labels(options.labels), options.mirrors)
    if options.oracle == "sample":
        sample(workspace, options.seed)
    else:
        compare(workspace, options.oracle, options.list)


if __name__ == "__main__":
    main()
