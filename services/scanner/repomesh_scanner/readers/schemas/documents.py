"""The payloads that OpenAPI and AsyncAPI documents describe."""

from graphcore.facts import Detail
from graphcore.facts.shapes import ANY, Shape, either
from repomesh_scanner.readers.schemas.json_schema import At, shape_at


def of_operation(operation: At) -> Detail | None:
    """An OpenAPI operation's request and its successful replies, in version 2 or 3."""
    in_body = [p for p in operation.to("parameters").each() if p.node["in"].text == "body"]
    request = _body(next(iter(in_body), operation.to("requestBody")), is_reader=True)
    statuses = (status for status, _ in operation.node["responses"].items() if status[:1] == "2")
    replies = (_body(operation.to("responses", status), is_reader=False) for status in statuses)
    return Detail.of_payloads(either(each for each in replies if each.is_known), request)


def of_messages(operation: At, *, is_sent: bool) -> Detail | None:
    """An AsyncAPI operation's message, in version 2 or 3."""
    single = operation.to("message")
    messages = (
        single.to("oneOf").each()
        or ([single] if single.node else operation.to("messages").each())
        or operation.to("channel", "messages").each()
    )
    # A reader of several messages tells them apart, so no one shape is its contract.
    shape = (
        shape_at(messages[0].to("payload"), is_reader=not is_sent) if len(messages) == 1 else ANY
    )
    return Detail.of_payloads(shape, ANY) if is_sent else Detail.of_payloads(ANY, shape)


def _body(holder: At, *, is_reader: bool) -> Shape:
    media = [kind for kind, _ in holder.node["content"].items() if "json" in kind or "*" in kind]
    schema = holder.to("content", media[0], "schema") if media else holder.to("schema")
    return shape_at(schema, is_reader=is_reader)
