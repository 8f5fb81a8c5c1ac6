"""What a use says of the arguments that it is called with."""

import pytest

from graphcore.facts.symbols import Call
from tests.support.code import linked


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("shop.py", "import depot\ndepot.weigh(1, \\\n  2)\n"),
        ("shop.py", "import depot\ndepot.weigh(1,  # pears\n  2)\n"),
        ("shop.js", "import * as depot from 'depot';\ndepot.weigh(1, /* pears */ 2);\n"),
        ("shop.rs", "use depot::weigh;\nfn pack() { weigh(1, /* pears */ 2, // plums\n); }\n"),
    ],
)
def test_comments_and_continued_lines_are_no_arguments(path, source):
    uses = linked({path: source})[path].uses
    assert [call for use in uses if use.detail for call in use.detail.calls] == [Call(2, 2)]
