import importlib
import pkgutil
import re

import pytest

import repomesh_scanner
from repomesh_scanner.regexes import regex


def test_a_pattern_is_compiled_with_its_flags_when_first_used():
    broken = regex("(")

    assert regex("a(b)", re.IGNORECASE).search("xAB")[1] == "B"
    with pytest.raises(re.error):
        broken.search("")


def test_every_pattern_of_the_scanner_compiles():
    listed = pkgutil.walk_packages(repomesh_scanner.__path__, "repomesh_scanner.")
    values = (v for each in listed for v in vars(importlib.import_module(each.name)).values())
    patterns = [each for each in values if type(each) is type(regex(""))]

    assert patterns
    assert all(each.pattern for each in patterns)
