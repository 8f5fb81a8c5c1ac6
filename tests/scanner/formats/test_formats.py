import pytest

from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.assignments import parse_properties
from repomesh_scanner.formats.go_template import parse_template
from repomesh_scanner.formats.json import parse_json
from repomesh_scanner.formats.templates import parse_templated_yaml
from repomesh_scanner.formats.toml import parse_toml
from repomesh_scanner.formats.xml import line_of, parse_xml, text_at
from repomesh_scanner.formats.yaml import parse_yaml


def scalars(node):
    return [(found.text, found.line) for found in node.walk() if found.text is not None]


def test_json_keeps_lines_through_comments_and_trailing_commas():
    root = parse_json(
        b'\xef\xbb\xbf{ // one\r\n"a": "x//y\\"", /* two\nthree */ "b":\n[1.10,\ntrue, null,],\n}'
    )

    assert scalars(root) == [('x//y"', 2), ("1.10", 4), ("true", 5)]
    assert root["b"].line == 3


def test_toml_keeps_lines_in_every_form_of_table():
    root = parse_toml(
        b'''text = """
[not.a.table] \\""" ""
"""
[target.'cfg(a.b)'."q\\u0041"]  # comment
inline = { list = [ 'one', # ]
  "two", ], when = 1979-05-27 07:32:00,
}
[[bin]]
name.first = 'a'
[[bin]]
[bin.extra]
on = true
'''
    )

    table = root["target"]["cfg(a.b)"]["qA"]
    assert table.line == 4
    assert scalars(table) == [("one", 5), ("two", 6), ("1979-05-27 07:32:00", 6)]
    assert [entry.line for entry in root["bin"]] == [8, 10]
    assert scalars(root["bin"]) == [("a", 9), ("true", 12)]


def test_yaml_reads_documents_tags_and_merges():
    first, second = parse_yaml(
        b"base: &base {a: 1.10, b: x}\non:\n  b: y\n  <<: *base\n---\n---\nk: !reference [a, ~]\n"
    )

    assert scalars(first["on"]) == [("y", 3), ("1.10", 1)]
    assert (second["k"].tag, [entry.text for entry in second["k"]]) == ("!reference", ["a", None])


def test_xml_drops_namespaces_and_honours_its_declared_encoding():
    text = '<?xml version="1.0" encoding="ISO-8859-1"?>\n'
    text += '<a xmlns="u">\n<b> é<!---->&oslash;</b></a>'
    root = parse_xml(text.encode("latin-1"))

    assert (text_at(root, "b"), line_of(root[0])) == ("éø", 3)


def test_xml_never_loads_an_external_entity(tmp_path):
    (tmp_path / "other").write_text("outside")
    text = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{tmp_path}/other">]><a>&e;</a>'

    with pytest.raises(Malformed, match="entity"):
        parse_xml(text.encode())


def test_strict_accessors_refuse_what_lenient_ones_pass_over():
    root = parse_json(b'{\n"a": "text"}')

    assert not root["a"]["b"] and not list(root["a"]) and root.text is None
    with pytest.raises(Malformed, match="expected a mapping at line 2"):
        root["a"].mapping()


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)
)
ALIAS_CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 400))
ENTITIES = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
REFUSED = {
    "json syntax": (parse_json, '{\n"hunter2" 1}', "invalid JSON: .* at line 2"),
    "json depth": (parse_json, "[" * 100_000, "nested more"),
    "toml syntax": (parse_toml, "[hunter2]\n[hunter2]", "invalid TOML: .* at line 2"),
    "toml depth": (parse_toml, "a = " + "[" * 100_000, "nested more"),
    "toml dotted depth": (parse_toml, "a." * 500 + "a = 1", "nested more"),
    "yaml syntax": (parse_yaml, "a: 1\nhunter2: b: c", "invalid YAML: .* at line 2"),
    "yaml depth": (parse_yaml, "[" * 100_000, "nest"),
    "yaml alias bomb": (parse_yaml, ALIAS_BOMB, "aliases expand"),
    "yaml alias depth": (parse_yaml, ALIAS_CHAIN, "nested more"),
    "yaml alias loop": (parse_yaml, "&hunter2 [*hunter2]", "no finished anchor"),
    "yaml control character": (parse_yaml, "a: \0", "control character"),
    "xml syntax": (parse_xml, "<a>\n</hunter2>", "tag name mismatch at line 2"),
    "xml empty": (parse_xml, "", "document empty"),
    "xml depth": (parse_xml, "<a>" * 10_000 + "</a>" * 10_000, "invalid XML"),
    "xml entity bomb": (
        parse_xml,
        f'<!DOCTYPE a [<!ENTITY e0 "x">{ENTITIES}]><a>&e11;</a>',
        "invalid XML",
    ),
}


@pytest.mark.parametrize(("parse", "text", "cause"), REFUSED.values(), ids=REFUSED)
def test_bad_input_is_refused_with_a_cause_that_quotes_nothing(parse, text, cause):
    with pytest.raises(Malformed, match=cause) as refusal:
        parse(text.encode())

    assert "hunter2" not in str(refusal.value)


def test_an_action_with_no_end_and_many_strings_stays_text():
    source = "{{ dict " + '"a" ' * 200

    assert [(action.keyword, action.source) for action in parse_template(source)] == [
        ("text", source)
    ]


def test_an_action_may_quote_the_opening_of_another():
    (document,) = parse_templated_yaml(b'a: x{{ "{{" }}y\nb: "' + b"{{" * 5000 + b'"')

    assert (document["a"].text, len(document["b"].text)) == ('x{{ "{{" }}y', 10_000)


def test_only_an_unescaped_backslash_continues_a_property():
    (document,) = parse_properties(b"folder=C:\\\\\nurl=http://\\\n  orders\nlast=a\\")

    assert [document[name].text for name in ("url", "last")] == ["http://orders", "a"]
