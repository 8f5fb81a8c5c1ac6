import pytest

from graphcore.contracts.compare import differences
from graphcore.contracts.styles import recased
from graphcore.facts.shapes import ANY, Field, Is, Presence, Shape, either, list_of, object_of

TEXT, WHOLE = Shape(Is.STRING), Shape(Is.INTEGER)
OPTIONAL, EXPECTED = Presence.OPTIONAL, Presence.EXPECTED


def one(*given, **options):
    return object_of([Field(*given, **options)])


A = one("a", TEXT)
CLOSED = Shape(Is.OBJECT, fields=A.fields, closed=True)
BOTH = object_of([Field("a", TEXT), Field("b")])
CASES = {
    "an extra field": (BOTH, A, None),
    "an extra field that is rejected": (BOTH, CLOSED, ("rejected", "b")),
    "a missing field": (A, BOTH, ("missing", "b")),
    "a missing optional field": (A, one("b", TEXT, OPTIONAL), ("never-sent", "b")),
    "a field that may be left out": (one("a", TEXT, OPTIONAL), A, ("may-omit", "a")),
    "which a zero value stands in for": (one("a", TEXT, OPTIONAL), one("a", TEXT, EXPECTED), None),
    "a null": (one("a", Shape(Is.STRING, nullable=True)), A, ("may-be-null", "a")),
    "another type": (one("a", WHOLE), A, ("type", "a")),
    "an integer as a float": (one("a", WHOLE), one("a", Shape(Is.FLOAT)), None),
    "a float as an integer": (one("a", Shape(Is.FLOAT)), one("a", WHOLE), ("type", "a")),
    "another case": (one("A", TEXT), A, ("missing", "a")),
    "which some readers ignore": (one("A", TEXT), one("a", TEXT, any_case=True), None),
    "an alias": (one("b", TEXT), one("a", TEXT, aliases=("b",)), None),
    "inside a list": (one("x", list_of(A)), one("x", list_of(BOTH)), ("missing", "x[].b")),
    "a list for an object": (list_of(A), A, ("type", "")),
    "a writer that is partly known": (object_of(A.fields, partial=True), BOTH, ("unknown", "b")),
    "an unknown inner shape": (one("x", ANY), one("x", A), ("unknown", "x")),
    "a field of one alternative": (either([A, BOTH]), BOTH, ("may-omit", "b")),
    "a renamed protobuf field": (one("b", TEXT, number=1), one("a", TEXT, number=1), None),
    "a renumbered one": (one("a", TEXT, number=2), one("a", TEXT, number=1), ("missing", "a")),
    "a lost one that is not read": (A, one("b", TEXT, EXPECTED, number=2), ("never-sent", "b")),
}


@pytest.mark.parametrize(("written", "read", "expected"), CASES.values(), ids=CASES)
def test_what_a_reader_makes_of_what_is_written(written, read, expected):
    assert [each[:2] for each in differences(written, read)] == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("name", "policy", "expected"),
    [
        ("order_id", "to_camel", "orderId"),
        ("orderID", "SnakeCaseStrategy", "order_id"),
        ("order_id", "SCREAMING-KEBAB-CASE", "ORDER-ID"),
        ("orderId", "UpperCamelCaseStrategy", "OrderId"),
        ("orderId", "LowerCamelCaseStrategy", "orderId"),
    ],
)
def test_naming_policies(name, policy, expected):
    assert recased(name, policy) == expected
