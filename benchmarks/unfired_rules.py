"""List the framework rules that lack a sample with look-alikes. Exits 1 if there are any.

./run python -m benchmarks.unfired_rules
"""

import sys

import pytest

from repomesh_scanner.frameworks.catalog import RULES
from tests.support.look_alikes import TRIED


def main():
    failed = pytest.main(["-q", "tests/scanner/frameworks", "tests/resolver/services"])
    unfired = [rule for rule in RULES if rule not in TRIED]
    for rule in unfired:
        print(f"{' '.join(rule.families)}: {rule.site.names} (needs {rule.site.needs!r})")
    print(f"{len(RULES) - len(unfired)} of {len(RULES)} rules fire on a sample and no look-alike")
    sys.exit(bool(failed or unfired))


if __name__ == "__main__":
    main()
