"""Recall of a commit's files in the top 10, from its message, with its parent indexed.

./run python -m benchmarks.retrieval CLONE... --knowing PROGRAM
"""

import argparse
import asyncio
import json
import re
import statistics
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from benchmarks.retrieval import history, knowing
from benchmarks.workspaces import WORK, git
from graphcore.settings import Settings
from repomesh_cli.scanning import scan_folders
from repomesh_cli.session import open_session
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.packs.operation import context
from repomesh_operations.search.building import scored
from repomesh_operations.search.model import Stage
from repomesh_operations.search.operation import search
from repomesh_operations.search.terms import terms_of
from repomesh_scanner.scan.head_start import HeadStart
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources.local import open_local

TOP = 10
ABLATIONS = ([], [Stage.SIZE], [Stage.SIZE, Stage.WALK], [Stage.SIZE, Stage.HITS], list(Stage))
TOKENISERS = {
    "plain BM25": lambda text: re.findall(r"\w+", text.lower()),
    "BM25, split and stemmed": terms_of,
}


def baselines(folder, task, documents):
    """Over each file's path and whole text. `documents` keeps the terms of blobs."""
    with closing(open_local(folder, task.parent, {})) as source:
        paths = list(filter(history.is_answer, source.listing().sizes))
        keys = [(path, source.blob_id(path)) for path in paths]
        for path, blob in set(keys) - documents.keys():
            text = f"{path}\n{source.content(path).decode(errors='replace')}"
            documents[path, blob] = {name: split(text) for name, split in TOKENISERS.items()}
    for name, split in TOKENISERS.items():
        scores = scored([documents[key][name] for key in keys]).scores(split(task.message))
        yield name, [paths[file] for file in (-scores).argsort(kind="stable") if scores[file]]


async def own_lists(session, task):
    lists = {}
    try:
        pack = await session.ask(context, context.request(task=task.message))
        lists["repomesh context"] = [item.path for item in pack.items if item.path]
    except RefusalError:
        lists["repomesh context"] = []
    for stages in ABLATIONS:
        request = search.request(query=task.message, limit=60, stages=stages)
        name = " + ".join(["repomesh search: BM25", *stages])
        lists[name] = [hit.path for hit in (await session.ask(search, request)).hits]
    return lists


def recall(paths, task):
    top = list(filter(history.is_answer, dict.fromkeys(paths)))[:TOP]
    return len(set(top) & set(task.files)) / len(task.files)


async def measure(mirror, name, options):
    folder = history.clone(mirror, WORK / "retrieval" / "repomesh" / name)
    theirs = history.clone(mirror, WORK / "retrieval" / "knowing" / name)
    rows, documents = [], {}
    with tempfile.TemporaryDirectory() as home, closing(Workers(1)) as workers:
        async with open_session(Settings(home=home, database_url=None, url=None)) as opened:
            session = replace(opened, caches={})
            for task in history.tasks_of(mirror, options.commits):
                git(folder, "checkout", "-q", "--force", "--detach", task.parent)
                run = await scan_folders(session, [folder], head_start=HeadStart(workers))
                assert list(run.finished.values()) == [True], task.parent
                lists = await own_lists(session, task) | dict(baselines(folder, task, documents))
                if options.knowing:
                    lists["knowing"] = knowing.ranked_files(options.knowing, theirs, task)
                rows.append({tool: recall(paths, task) for tool, paths in lists.items()})
                if options.rows:
                    with options.rows.open("a") as file:
                        print(json.dumps([name, task.parent, rows[-1]]), file=file)
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--knowing", type=Path)
    parser.add_argument("--commits", type=int, default=35, help="of each repository")
    parser.add_argument("--rows", type=Path, help="append each commit's figures to this file")
    options = parser.parse_args()
    columns = {}
    for clone in map(Path.resolve, options.clones):
        name = clone.parent.name if clone.name == "repo" else clone.name
        columns[name] = asyncio.run(measure(clone, name, options))
    columns["all"] = [row for rows in columns.values() for row in rows]
    print(" " * 44, *(f"{name} ({len(rows)})" for name, rows in columns.items()))
    for tool in columns["all"][0]:
        means = (statistics.mean(row[tool] for row in rows) for rows in columns.values())
        print(f"{tool:44}", *(f"{mean:12.3f}" for mean in means))


if __name__ == "__main__":
    main()
