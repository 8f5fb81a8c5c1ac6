"""Score the links between components, for labelled systems scanned as the one repository they are.

./run python -m benchmarks.monorepos benchmarks/labels/services/otel-demo.json
"""

import argparse
import asyncio
from collections import Counter
from pathlib import Path

from benchmarks.accuracy import SERVICE_VIAS, judge, report
from benchmarks.workspaces import lay_out, load_labels
from graphcore.facts import is_under
from graphcore.vocabulary import Certainty
from tests.support.services import resolve_repos


def whole_files(labels, mirrors):
    source, commit = (labels["repos"][0][field] for field in ("source", "commit"))
    repo = {"name": labels["name"], "source": source, "commit": commit}
    folder = lay_out({"name": f"{labels['name']}-whole", "repos": [repo]}, mirrors) / repo["name"]
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def found_links(labels, files):
    """An end is the labelled service that holds its component, or else the component with a `/`."""
    folders = {repo["subdir"]: repo["name"] for repo in labels["repos"] if repo.get("subdir")}

    def end(component):
        holders = [folder for folder in folders if is_under(component, folder)]
        return folders[max(holders, key=len)] if holders else f"{component}/"

    resolved = asyncio.run(resolve_repos({labels["name"]: files}))
    links = {
        (end(question.component), end(link.component or "."), question.via.value)
        for question, answer in resolved.answers.items()
        for link in answer.links
        if link.certainty is Certainty.CERTAIN and question.via.value in SERVICE_VIAS
    }
    return {link for link in links if link[0] != link[1]}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels", nargs="+", type=Path)
    parser.add_argument("--mirrors", type=Path, help="a folder of clones, as OWNER/NAME")
    options = parser.parse_args()
    total = Counter()
    for labels in map(load_labels, options.labels):
        if len({repo.get("source") for repo in labels["repos"]}) > 1:
            continue
        verdicts = judge(labels, found_links(labels, whole_files(labels, options.mirrors)))
        verdicts["unlabelled"] = {e for e in verdicts["wrong"] if "/" in (e[0][-1], e[1][-1])}
        verdicts["wrong"] -= verdicts["unlabelled"]
        counts = Counter({verdict: len(links) for verdict, links in verdicts.items()})
        total += counts
        report(labels["name"], counts)
        for verdict in ("wrong", "missed", "unlabelled"):
            for start, end, via in sorted(verdicts[verdict]):
                print(f"    {verdict}: {start} -> {end} ({via})")
    report("total", total)
    print(f"{total['unlabelled']} more have an end in a folder that is not labelled")


if __name__ == "__main__":
    main()
