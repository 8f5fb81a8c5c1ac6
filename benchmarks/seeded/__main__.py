"""How many breaking edits `check` catches, and how many harmless ones it flags.

./run python -m benchmarks.seeded [WORKSPACE...] [--mirrors DIR]
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.command import empty_store
from benchmarks.seeded.edits import apply, load_edits, undo
from benchmarks.workspaces import LABELS, lay_out, load_labels

LEAST_CAUGHT, MOST_FLAGGED = 0.95, 0.02


def judge(edit, status, findings):
    """A break is caught if each of its consumers is named. A harmless edit must exit 0."""
    breaking = [finding for finding in findings if finding["severity"] == "breaking"]
    named = {consumer["repo"] for finding in breaking for consumer in finding["consumers"]}
    if "breaks" in edit:
        return "caught" if status == 1 and named >= set(edit["breaks"]) else "missed"
    return "flagged" if status else "doubted" if findings else "passed"


def run_workspace(name, edits, mirrors):
    (labels,) = LABELS.glob(f"*/{name}.json")
    with tempfile.TemporaryDirectory() as scratch, empty_store() as repomesh:
        folder = shutil.copytree(lay_out(load_labels(labels), mirrors), Path(scratch, name))
        repomesh("scan", folder)
        for edit in edits:
            checkout = folder / edit["repo"]
            apply(edit, checkout)
            process = repomesh.start("check", checkout, "--base", "HEAD", "--json")
            output, errors = process.communicate()
            undo(checkout)
            findings = json.loads(output)["findings"] if output else []
            verdict = judge(edit, process.returncode, findings)
            print(f"{verdict:8} {edit['language']:11} {name}/{edit['repo']}: {edit['what']}")
            for finding in findings:
                repos = sorted({consumer["repo"] for consumer in finding["consumers"]})
                print(f"{'':21}{finding['severity']}: {finding['subject']} ({', '.join(repos)})")
            print(errors, end="", flush=True)
            yield verdict


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workspaces", nargs="*")
    parser.add_argument("--mirrors", type=Path)
    options = parser.parse_args()
    edits = load_edits()
    counts = Counter(
        verdict
        for name in options.workspaces or edits
        for verdict in run_workspace(name, edits[name], options.mirrors)
    )
    breaks = counts["caught"] + counts["missed"]
    harmless = counts.total() - breaks
    print(f"caught {counts['caught']} of {breaks} breaking edits, naming their consumers")
    print(f"flagged {counts['flagged']} of {harmless} harmless edits")
    print(f"{counts['doubted']} harmless edits had a lesser finding")
    sys.exit(
        counts["caught"] < LEAST_CAUGHT * breaks or counts["flagged"] > MOST_FLAGGED * harmless
    )


if __name__ == "__main__":
    main()
