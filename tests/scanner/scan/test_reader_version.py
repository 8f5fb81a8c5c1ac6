import re
from pathlib import Path

import repomesh_scanner
from repomesh_scanner.scan.state import SHARED_CODE

PACKAGES = ("code", "evaluator", "formats", "frameworks", "linking", "payloads", "readers")


def test_the_version_covers_all_of_graphcore_that_reading_and_linking_import():
    scanner = Path(repomesh_scanner.__file__).parent
    sources = (file.read_text() for name in PACKAGES for file in (scanner / name).rglob("*.py"))

    imported = {name for text in sources for name in re.findall(r"from graphcore\.(\w+)", text)}

    assert imported == {name.removesuffix(".py") for name in SHARED_CODE}
