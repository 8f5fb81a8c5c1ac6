"""A check as a pull request comment and as SARIF. Names from code stay text in both."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from repomesh_operations.history.together import CoChange
from repomesh_operations.questions.check.model import Checked, Consumer, Finding, Severity

# Finds the earlier comment, for a CI job to replace.
MARKER = "<!-- repomesh check -->"
# GitHub takes 65,536 characters.
MAX_COMMENT = 60_000
MAX_ROWS = 30
MAX_CELL = 300
MAX_UNCHANGED = 10

_LEVELS = {
    Severity.BREAKING: "error",
    Severity.VIOLATION: "error",
    Severity.UNKNOWN: "warning",
    Severity.WARNING: "warning",
}


def summary(checked: Checked) -> str:
    counts = Counter(finding.severity for finding in checked.findings)
    if not counts:
        return "Nothing that the graph knows of breaks"
    return ", ".join(f"{count} {severity}" for severity, count in counts.items())


def waiver_note(finding: Finding) -> str | None:
    if finding.waiver is None:
        return None
    state = "waived until" if finding.severity is Severity.WAIVED else "its waiver expired on"
    return f"{state} {finding.waiver.expires}: {finding.waiver.reason}"


def unchanged_note(file: CoChange) -> str:
    return (
        f"{file.repo}/{file.path} is unchanged, though it changed in {file.together} of the last "
        f"{file.changes} commits to {file.source}"
    )


def remarks(consumer: Consumer) -> str:
    environments = f"in {', '.join(consumer.environments)}" if consumer.environments else None
    dismissed = "its dependency is dismissed" if consumer.dismissed else None
    return "; ".join(filter(None, (consumer.note, environments, dismissed)))


def as_markdown(checked: Checked) -> str:
    sections = [f"{MARKER}\n### repomesh check: {summary(checked)}"]
    gaps = "\n".join((*_unchanged_lines(checked), *_gap_lines(checked)))
    room = MAX_COMMENT - len(gaps)
    for position, finding in enumerate(checked.findings):
        section = "\n".join(_section(finding))
        if (room := room - len(section) - 2) < 0:
            sections.append(f"{len(checked.findings) - position} more findings are left out.")
            break
        sections.append(section)
    return "\n\n".join(filter(None, [*sections, gaps])) + "\n"


def _section(finding: Finding) -> Iterator[str]:
    place = ":".join(map(str, filter(None, (finding.path, finding.line))))
    where = _code("/".join(filter(None, (finding.repo, place))))
    yield f"**{finding.severity}**: {_code(finding.change)}\n"
    yield f"At {where}. Subject: {_code(finding.subject)}. {_code(waiver_note(finding))}".rstrip()
    yield "\n| Repository | Place | Owners | Version | Note |\n|---|---|---|---|---|"
    for each in finding.consumers[:MAX_ROWS]:
        cells = (each.repo, f"{each.path}:{each.line}", " ".join(each.owners), each.version)
        row = (_code(cell).replace("|", "\\|") for cell in (*cells, remarks(each)))
        yield f"| {' | '.join(row)} |"
    if (rest := finding.consumer_count - min(len(finding.consumers), MAX_ROWS)) > 0:
        repos = dict.fromkeys(each.repo for each in finding.consumers[MAX_ROWS:])
        yield f"\nAnd {rest} more places, in {_code(', '.join(repos))}."


def _unchanged_lines(checked: Checked) -> Iterator[str]:
    for each in checked.unchanged[:MAX_UNCHANGED]:
        yield f"Note: {_code(unchanged_note(each))}\n"


def _gap_lines(checked: Checked) -> Iterator[str]:
    if checked.gaps:
        yield f"<details><summary>Gaps: {len(checked.gaps)}</summary>\n"
        for gap in checked.gaps[:MAX_ROWS]:
            yield "- " + _code(": ".join(filter(None, (gap.repo, gap.path, gap.message))))
        yield "\n</details>"


def _code(text: str | None) -> str:
    """A code span, in which nothing is markup, a mention, a link or a quick action."""
    if not text:
        return ""
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:MAX_CELL])
    # In a table, a backslash before a bar would undo the bar's own escape.
    text = re.sub(r"\\(?=\|)", r"\\ ", text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def as_sarif(checked: Checked, version: str) -> dict[str, Any]:
    kinds = sorted({finding.kind for finding in checked.findings})
    rules = [{"id": kind, "shortDescription": {"text": kind.capitalize()}} for kind in kinds]
    notifications = [
        {
            "level": "warning",
            "message": _message(": ".join(filter(None, (g.repo, g.path, g.message)))),
        }
        for g in checked.gaps
    ]
    notifications += [
        {"level": "note", "message": _message(unchanged_note(each))} for each in checked.unchanged
    ]
    run = {
        "tool": {"driver": {"name": "repomesh", "version": version, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": list(map(_result, checked.findings)),
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, Any]:
    users = [
        f"{each.repo}/{each.path}:{each.line}" + "".join(f" {owner}" for owner in each.owners)
        for each in finding.consumers[:MAX_ROWS]
    ]
    location = {
        "artifactLocation": {"uri": quote(finding.path or ".")},
        "region": {"startLine": max(1, finding.line or 1)},
    }
    result: dict[str, Any] = {
        "ruleId": finding.kind,
        "level": _LEVELS.get(finding.severity, "note"),
        "message": _message(f"{finding.severity}: {finding.change}. Used at {', '.join(users)}."),
        "locations": [{"physicalLocation": location}],
        "properties": finding.model_dump(
            mode="json", include={"severity", "subject", "repo", "consumers"}
        ),
    }
    if finding.waiver and finding.severity is Severity.WAIVED:
        result["suppressions"] = [{"kind": "external", "justification": finding.waiver.reason}]
    return result


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, brackets make a link and braces a placeholder."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", escaped)}
