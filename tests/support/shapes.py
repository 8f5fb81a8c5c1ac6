"""The payloads that a repository held in a dict writes and reads, as short text."""

from graphcore.facts.shapes import Is, Presence
from tests.support.frameworks import facts_of

_MARKS = {Presence.REQUIRED: "", Presence.EXPECTED: "~", Presence.OPTIONAL: "?"}


def spelled(shape):
    """Such as `{id:string note?:string|null items~:[{sku}]}`. `!` ends a closed object."""
    if shape is None:
        return None
    text = "" if shape.kind is Is.ANY else str(shape.kind)
    if shape.kind is Is.LIST:
        text = f"[{spelled(shape.item)}]"
    if shape.kind is Is.OBJECT or shape.outside:
        fields = [
            f"{f.name}{_MARKS[f.presence]}:{spelled(f.shape)}".rstrip(":") for f in shape.fields
        ]
        fields += [f"<{each.name}>" for each in shape.outside] + ["..."] * shape.partial
        text = "{" + " ".join(fields) + "}" + "!" * shape.closed
    return text + "|null" * shape.nullable


def payloads_of(files):
    """What each end writes and reads, in the order of their lines."""
    facts = sorted(facts_of(files), key=lambda each: (each[0], each[1].line))
    details = [fact.detail for _, fact in facts if fact.detail]
    return [
        f"{verb} {spelled(shape)}"
        for detail in details
        for verb, shape in (("reads", detail.reads), ("writes", detail.writes))
        if shape
    ]
