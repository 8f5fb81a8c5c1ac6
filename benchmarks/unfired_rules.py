"""List the framework rules that no test makes state a fact. Exits 1 if there are any.

./run python -m benchmarks.unfired_rules
"""

import sys
from unittest.mock import patch

import pytest

from repomesh_scanner.frameworks import matching
from repomesh_scanner.frameworks.catalog import RULES

TESTS = ("tests/scanner/frameworks", "tests/scanner/payloads", "tests/resolver/services")


def main():
    fired, findings = set(), matching._findings

    def recorded(rule, match):
        for finding in findings(rule, match):
            fired.add(rule)
            yield finding

    with patch.object(matching, "_findings", recorded):
        failed = pytest.main(["-q", *TESTS])
    unfired = [rule for rule in RULES if rule not in fired]
    for rule in unfired:
        print(f"{' '.join(rule.families)}: {rule.site.names} (needs {rule.site.needs!r})")
    print(f"{len(RULES) - len(unfired)} of {len(RULES)} rules fired")
    sys.exit(bool(failed or unfired))


if __name__ == "__main__":
    main()
