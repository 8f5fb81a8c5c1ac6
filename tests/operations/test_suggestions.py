import pytest

from repomesh_operations.questions.suggestions import marks_of, own_marks

OWN = ["repo:github.com/acme/shop", "npm:@shop/cart", "maven:io.shop.pay:api", "pypi:flask-extras"]


@pytest.mark.parametrize(
    ("ref", "is_internal"),
    [
        ("npm:@shop/audit", True),
        ("npm:@acme/audit", True),
        ("pypi:acme-ledger", True),
        ("maven:io.shop.tax:rates", True),
        ("go:github.com/acme/queue/v2", True),
        ("repo:github.com/acme/protos", True),
        ("go:github.com/other/queue", False),
        ("npm:@types/node", False),
        ("pypi:flask-login", False),
        ("maven:io.netty:netty", False),
    ],
)
def test_what_looks_internal(ref, is_internal):
    assert bool(own_marks(OWN) & marks_of(ref)) is is_internal
