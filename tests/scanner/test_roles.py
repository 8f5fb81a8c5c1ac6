import pytest

from graphcore.vocabulary import Role
from repomesh_scanner.roles import role_of


@pytest.mark.parametrize(
    "path",
    [
        "src/cart.test-d.ts",
        "src/cart.spec-d.ts",
        "src/cart.tst.ts",
        "test-d/cart.ts",
        "packages/cart/dtslint/cart.ts",
        "packages/cart/typetest/cart.ts",
        "type-tests/cart.ts",
        "src/__typetests__/cart.ts",
    ],
)
def test_a_test_of_types_is_a_test(path):
    assert role_of(path) is Role.TEST


@pytest.mark.parametrize("path", ["types/cart.d.ts", "src/latest-d.ts", "prototypes/cart.ts"])
def test_declarations_are_production_code(path):
    assert role_of(path) is Role.PRODUCTION
