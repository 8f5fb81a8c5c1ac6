"""Precision and recall of the active edges, against label files.

./run python -m benchmarks.accuracy benchmarks/labels/packages/*.json
"""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.command import empty_store
from benchmarks.workspaces import lay_out, load_labels

SERVICE_VIAS = {"http", "grpc", "message"}
# Libraries do not call each other over a network, so such an edge between them is wrong.
SCORED_VIAS = {
    "service": SERVICE_VIAS,
    "package": SERVICE_VIAS | {"package", "ci", "submodule", "terraform", "codeowners", "data"},
}


def judge(labels, found, vias=None):
    """Split (from, to, via) triples into the right, the wrong and the missed."""
    vias = vias or SCORED_VIAS[labels["level"]]
    expected = {(e["from"], e["to"], e["via"]) for e in labels["edges"] if e["via"] in vias}
    arguable = {(pair["from"], pair["to"]) for pair in labels["ignore"]}
    wrong = {
        (start, end, via)
        for start, end, via in found - expected
        if via in vias and arguable.isdisjoint({(start, end), (start, "*"), ("*", end)})
    }
    return {"right": found & expected, "wrong": wrong, "missed": expected - found}


def found_edges(folder):
    with empty_store() as repomesh:
        repomesh("scan", folder)
        edges = repomesh.json("edges", "--status", "active")
    return {
        (edge["from"], edge["to"], place["via"]) for edge in edges for place in edge["evidence"]
    }


def report(name, counts):
    precision = counts["right"] / (counts["right"] + counts["wrong"] or 1)
    recall = counts["right"] / (counts["right"] + counts["missed"] or 1)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in ("right", "wrong", "missed"))
    print(f"{name:28} precision {precision:.3f}  recall {recall:.3f}  ({tally})", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels", nargs="+", type=Path)
    parser.add_argument("--mirrors", type=Path, help="a folder of clones, as OWNER/NAME")
    parser.add_argument("--via", action="append", help="score only these")
    options = parser.parse_args()
    total = Counter()
    for labels in map(load_labels, options.labels):
        verdicts = judge(labels, found_edges(lay_out(labels, options.mirrors)), options.via)
        counts = Counter({verdict: len(edges) for verdict, edges in verdicts.items()})
        total += counts
        report(labels["name"], counts)
        for verdict in ("wrong", "missed"):
            for start, end, via in sorted(verdicts[verdict]):
                print(f"    {verdict}: {start} -> {end} ({via})")
    report("total", total)


if __name__ == "__main__":
    main()
