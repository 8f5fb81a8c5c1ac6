import json

import pytest

from repomesh_scanner.reader import Unreadable
from repomesh_scanner.readers.catalog import readers_for
from tests.support.linking import link_repo
from tests.support.shapes import spelled


def shapes(files):
    """What each provide writes and reads, by its key."""
    provides = (fact for linked in link_repo(files).values() for fact in linked.provides)
    return {
        fact.key.removeprefix("__schema__"): (
            spelled(fact.detail.writes),
            spelled(fact.detail.reads),
        )
        for fact in provides
        if fact.detail
    }


def test_protobuf_messages_with_their_nested_types_and_methods():
    proto = """syntax = "proto3"; package shop.v1; // message Not { }
option go_package = "a;b";
message Order {
  option (rule) = { a: 1 };
  reserved 9;
  message Line { string sku = 1 [json_name = "SKU"]; }
  repeated Line lines = 1;
  map<string, int32> counts = 2;
  optional double tip = 3;
  oneof payment { string card = 4; }
  google.protobuf.Timestamp at = 5;
}
service Orders { rpc Watch(Order.Line) returns (stream Order) { option idempotent = true; } }
"""

    assert {key: written for key, (written, _) in shapes({"a.proto": proto}).items()} == {
        "shop.v1.Order": "{lines~:[{<Line>}] counts~:map tip?:float card?:string at~}",
        "shop.v1.Order.Line": "{sku~:string}",
        "Orders/Watch request": "{<Line>}",
        "Orders/Watch reply": "{<Order>}",
    }


def test_an_avro_default_is_for_readers():
    fields = [
        {"name": "note", "type": ["null", "string"], "default": None},
        {"name": "ids", "type": {"type": "array", "items": "long"}},
    ]
    schema = {"type": "record", "name": "Order", "namespace": "shop", "fields": fields}

    assert shapes({"a.avsc": json.dumps(schema)}) == {
        "shop.Order": ("{note:string|null ids:[integer]}", "{note?:string|null ids:[integer]}")
    }


def test_json_schema_follows_references_and_ends_at_cycles():
    order = {
        "allOf": [{"$ref": "base.json"}],
        "properties": {"parent": {"$ref": "#"}, "gone": {"$ref": "https://example.com/a.json"}},
        "required": ["parent"],
        "type": "object",
        "additionalProperties": False,
    }
    base = {"properties": {"id": {"type": ["integer", "null"]}}, "required": ["id"]}
    files = {"order.schema.json": json.dumps(order), "base.json": json.dumps(base)}

    written, read = shapes(files)["order"]
    assert written == "{id:integer|null parent gone?}"
    assert read == written + "!"


def test_swagger_bodies_and_successful_replies():
    document = """swagger: "2.0"
paths:
  /orders:
    post:
      parameters: [{in: body, schema: {$ref: "#/definitions/Order"}}]
      responses:
        "200": {schema: {type: array, items: {$ref: "#/definitions/Order"}}}
        "400": {schema: {properties: {error: {type: string}}}}
definitions:
  Order: {required: [id, sku], properties: {id: {type: integer, readOnly: true}, sku: {}}}
"""

    assert shapes({"swagger.yaml": document}) == {
        "__route__POST__/orders": ("[{id:integer sku}]", "{sku}")
    }


def test_asyncapi_3_messages():
    document = """asyncapi: 3.0.0
channels:
  placed: {address: order.placed, messages: {one: {$ref: "#/components/messages/Placed"}}}
operations:
  take: {action: send, channel: {$ref: "#/channels/placed"}}
components:
  messages:
    Placed: {payload: {properties: {id: {type: string}}}}
"""

    assert shapes({"asyncapi.yaml": document}) == {
        "__topic__any__order.placed": ("{id~:string}", None)
    }


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("a.proto", "message A { string b = 1;"),
        ("a.proto", "message A { string b = 1 }"),
        ("a.avsc", '{"type": "record", "name"'),
        ("a.schema.json", '{"type": "object", "properties": {'),
        ("a.schema.json", '{"type": "obj'),
    ],
)
def test_a_schema_that_is_cut_short_is_unreadable_and_not_empty(path, content):
    assert any(isinstance(each.read(content.encode()), Unreadable) for each in readers_for(path))
