"""The texts in an expression that may name a channel, each with what the code calls it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphcore.facts.secrets import is_secret_name
from graphcore.facts.text import Hole, HoleKind, Text, holes, literal, marked, with_defaults
from graphcore.identity.deployment import words_of
from repomesh_scanner.evaluator import names, records, types
from repomesh_scanner.evaluator.core import Evaluator
from repomesh_scanner.evaluator.expressions import (
    Call,
    Collection,
    Expr,
    Literal,
    Member,
    Module,
    Name,
    Pair,
    Scope,
    Template,
    name_of,
)
from repomesh_scanner.evaluator.values import Class, Function, Place, Record, String, Value
from repomesh_scanner.frameworks.messages.naming import is_open, named
from repomesh_scanner.frameworks.messages.presumed import words
from repomesh_scanner.frameworks.selectors import Match, Selector
from repomesh_scanner.regexes import regex

_STEPS = 1500
_MAX_NAMES = 40
_SPELLING = regex(r"(?![\d.:/-])[\w.:/*#>+\ue000-\uf8ff-]{3,120}")
_NO_NAME = regex(
    r"amq\.|.*(://|:\d+\Z)|(application|text)/|.*\.(json|ya?ml|html?|[jt]s|py|xml|txt|com|org|net)\Z"
)
# What may hold a name, where the type is known at all. To follow the others costs much.
_TEXT_TYPE = regex(
    r"(?i)\A\Z|str|text|\A(any|object|var|T)\Z|list|array|set\Z|collection|iterable|enumerable|vec"
    r"|events\Z|(topic|queue|exchange|subject|channel|stream|destination|name|key|type|pattern|enum)s?\Z"
)
_PLAIN_NAMES = ("tasks", "jobs", "events", "messages", "results", "requests")
_REPLY = regex("(?i)reply_?to")
_COMMON_WORD = regex(
    "(message|msg|event|data|error|topic|queue|exchange|channel|stream|subject|name|key|id|type"
    "|value|group|payload|body|string|result|request|response|header|task|job)s?"
    r"|close|connect(ed|ion)?|disconnect(ed)?|end|ready|open|exit|sig\w+|true|false|none|null|test"
    r"|direct|fanout|utf|json|earliest|latest|localhost|guest|pubsub|kafka|rabbitmq|redis|amq|\d+"
    "|routing|default|names|consumer|producer|crash|stop|start|startup|shutdown|block|count|mkstream|maxlen|unknown|success|failed|ok"
    "|x(add|read|readgroup|group|ack)|(p?subscribe|publish)|b?[lr](push|pop)"
    # What a process's streams are set to.
    "|pipe|inherit|ignore|std(in|out|err)"
)


class Named(NamedTuple):
    text: Text
    # The keyword, parameter, variable, constant and setting that it goes by.
    labels: tuple[str, ...]
    # The caller that supplied it, if one did.
    place: Place | None = None
    # The argument that it is a value of.
    written: Expr | None = None

    @property
    def is_called_a_channel(self) -> bool:
        """Whether the code calls it a topic, a queue or the like, or it calls itself one."""
        is_own = words.has_word(self.usual, "topic|queue|exchange") and not self.usual.isupper()
        return is_own or any(map(words.names_a_channel, self.labels))

    @property
    def is_labelled(self) -> bool:
        return self.is_called_a_channel or words.says_what_happened(self.usual)

    @property
    def usual(self) -> str:
        return literal(with_defaults(self.text)) or ""

    @property
    def is_compound(self) -> bool:
        fixed = " ".join(part for part in with_defaults(self.text) if isinstance(part, str))
        return len(words_of(fixed)) > 1 or bool(re.search(r"\w[./][*#>]", fixed))

    @property
    def reads_as_a_topic(self) -> bool:
        """It is dotted words, or says what has happened."""
        last = "".join(words_of(self.usual)[-1:])
        is_dotted = re.fullmatch(r"[a-z_-]+(\.[a-z*#>_-]+)+(\.v\d)?", self.usual)
        return self.is_compound and bool(is_dotted or words.is_past(last) or last == "events")

    @property
    def is_distinct(self) -> bool:
        return self.is_labelled or self.is_compound

    @property
    def is_a_setting(self) -> bool:
        """Whether a setting or a shared constant gives all of it."""
        return all(isinstance(part, Hole) for part in self.text)

    @property
    def reads_an_event(self) -> bool:
        """A setting or constant that is named for what has happened."""
        last = ("".join(words_of(hole.name)[-1:]) for hole in holes(self.text))
        return any(words.is_past(word) or word == "event" for word in last)

    def below(self, key: str) -> "Named | None":
        """The setting of this key in the section that it is."""
        first = self.text[0]
        if not (self.is_a_setting and isinstance(first, Hole) and first.kind is HoleKind.CONFIG):
            return None
        return self._replace(text=(Hole(HoleKind.CONFIG, f"{first.name}.{key}"),))

    @property
    def is_something_else(self) -> bool:
        return any(map(words.names_something_else, self.labels))

    def is_called(self, pattern: str) -> bool:
        return any(words.has_word(each, pattern) for each in self.labels[:1] + self.spellings)

    @property
    def spellings(self) -> tuple[str, ...]:
        return (*(each.rpartition(".")[2] for each in self.labels), literal(self.text) or "")


def label_of(expr: Expr | None) -> str:
    """`Topics.PAID` with its holder, and a getter or a setting's reader with its key."""
    if isinstance(expr, Member):
        return f"{name_of(expr.target)}.{expr.name}"
    if isinstance(expr, Call):
        keys = [each.text for each in expr.arguments[:1] if isinstance(each, Literal)]
        is_reader = keys and words.has_word(label_of(expr.callee), r"get\w*|env|config|fetch|var")
        return keys[0] if is_reader else label_of(expr.callee)
    return name_of(expr)


def looks_labelled(expr: Expr | None) -> bool:
    """Without working anything out."""
    match expr:
        case Literal():
            return " " not in expr.text and Named((expr.text,), ()).is_labelled
        case Collection():
            return any(map(looks_labelled, expr.items[:_MAX_NAMES]))
        case Pair():
            key = expr.key.text if isinstance(expr.key, Literal) else ""
            return words.names_a_channel(key) or looks_labelled(expr.value)
        case Template():
            return len(expr.parts) < 4 and any(map(looks_labelled, expr.parts))
    return words.names_a_channel(label_of(expr))


def names_in(match: Match, expr: Expr, label: str = "", *, hops: int = 0) -> list[Named]:
    if isinstance(expr, Scope) or (isinstance(expr, Literal) and expr.text[:1].isdigit()):
        return []
    evaluator = match.evaluator
    evaluator.steps_left, evaluator.line = _STEPS, match.line
    # An imported constant has no type, though it may be spelled as a class is.
    kinds = {
        ""
        if getattr(each, "imported", None) and not getattr(each, "type", None)
        else types.name(each)
        for each in evaluator.at_a_glance(expr)
    }
    if kinds and not looks_labelled(expr) and not any(map(_TEXT_TYPE.search, kinds)):
        return []
    with evaluator.within_hops(hops):
        found = [*_named(match, evaluator.values(expr), (label, label_of(expr)), depth=0)]
    if isinstance(expr, Name) and any(x.name == expr.name for x in expr.scope.parameters):
        # A parameter's default is only declared, unless a caller leaves it so.
        found = [each for each in found if each.place or literal(each.text) is None]
    kept = list(dict.fromkeys(filter(_may_be_a_name, found)))
    if any(each.is_labelled for each in kept[_MAX_NAMES:]):
        evaluator.pass_limit(f"only the first {_MAX_NAMES} channels of a list are read")
    return [each._replace(written=expr) for each in kept[:_MAX_NAMES]]


def _named(
    match: Match, values: list[Value], labels: tuple[str, ...], depth: int
) -> Iterator[Named]:
    evaluator = match.evaluator
    for value in records.flattened(evaluator, values):
        if isinstance(value, Record):
            is_table = any(map(words.names_a_channel, labels))
            for key, given in records.entries(evaluator, value) if depth < 2 else ():
                if is_table or words.names_a_channel(key):
                    yield from _named(match, given, (key, *labels), depth + 1)
        elif not isinstance(value, Function | Class):
            for each in named(Selector(lambda _, value=value: [value]))(match):  # type: ignore[misc]
                assert isinstance(each, String)
                if is_open(each.text):
                    yield from _by_its_name(match, each.text, labels) if not depth else ()
                else:
                    read = (
                        hole.name for hole in holes(each.text) if hole.kind is not HoleKind.UNKNOWN
                    )
                    yield Named(each.text, tuple(filter(None, (*labels, *read))), each.place)


def _by_its_name(match: Match, text: Text, labels: tuple[str, ...]) -> Iterator[Named]:
    """What the evaluator lost on the way is whatever the component gives that very name."""
    name = next((hole.name for hole in holes(text)), "") or labels[-1].rpartition(".")[2]
    if not re.search(r"(?i)topic|queue|exchange|subject|routing", f"{labels[-1]} {name}"):
        return
    if re.match(r"(?i)(create|new|with|make|open)", name):
        return
    name = re.sub(r"\A[gG]et(?=[A-Z])", "", name)
    is_member = labels[-1].endswith(f".{name}") and words.names_a_channel(labels[-1])
    is_constant = is_member and name[:1].isupper()
    if not (is_constant or words.names_a_channel(name)) or _is_common(name):
        return
    evaluator = match.evaluator
    evaluator.steps_left = _STEPS
    modules = evaluator.modules_beside(match.scope.module, name)
    with evaluator.within_hops(0):
        values = [value for module in modules for value in _given_to(evaluator, module, name)]
        found = {each.text for each in _named(match, values, labels, depth=2)}
    for each in sorted(found, key=repr) if 0 < len(found) < 3 else [(Hole(HoleKind.CONFIG, name),)]:
        yield Named(each, (*filter(None, labels), name))


def _given_to(evaluator: Evaluator, module: Module, name: str) -> Iterator[Value]:
    declared = (each for scope in module.scopes for each in scope.bindings.get(name, ()))
    for binding in (*declared, *module.stores.get(name, ())):
        yield from names.of_binding(evaluator, binding, None)
    for pair, _, _ in module.maps.get(name, ()):
        yield from evaluator.values(pair.value)


def _is_common(name: str) -> bool:
    return all(map(_COMMON_WORD.fullmatch, words_of(name)))


def _may_be_a_name(found: Named) -> bool:
    spelled = marked(found.text)[0]
    if any(is_secret_name(each) or _REPLY.search(each) for each in found.labels):
        return False
    if words.is_for_dead_letters(spelled):
        return False
    if not any(isinstance(part, str) for part in found.text):
        is_a_member = any("." in label for label in found.labels)
        is_a_class = any(re.fullmatch(r"T|[A-Z]+[a-z]\w*", x.name) for x in holes(found.text))
        return bool(found.text) and (found.is_labelled or is_a_member or not is_a_class)
    if isinstance(first := found.text[0], Hole) and first.kind is HoleKind.UNKNOWN:
        return found.is_labelled
    is_common = literal(found.text) is not None and _is_common(spelled)
    if spelled in _PLAIN_NAMES and any(map(words.names_a_channel, found.labels)):
        return True
    return bool(_SPELLING.fullmatch(spelled)) and not _NO_NAME.match(spelled) and not is_common
