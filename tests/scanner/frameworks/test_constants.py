import pytest

from graphcore.facts.services import Value
from tests.support.frameworks import facts_of
from tests.support.look_alikes import with_look_alikes


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("topics.ts", 'export const Paid = "order.paid", retries = "three";'),
        ("order.ts", 'export const PAID_TOPIC = "order.paid", TITLE = "Orders";'),
    ],
)
def test_a_constant_is_shared_if_it_or_its_file_is_named_for_messages(path, source):
    with with_look_alikes({path: source}):
        shared = [fact.traits for _, fact in facts_of({path: source})]

    assert shared == [Value(("order.paid",))]
