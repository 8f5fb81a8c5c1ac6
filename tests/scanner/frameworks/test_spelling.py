import pytest

from repomesh_scanner.evaluator.syntax import module_of
from repomesh_scanner.frameworks.rules import On
from repomesh_scanner.frameworks.spelling import may_be_site
from repomesh_scanner.frameworks.triggers import rules_for
from repomesh_scanner.linking.tree import Tree
from tests.support.linking import DictFiles

FILES = {"java": "A.java", "typescript": "a.ts", "csharp": "A.cs", "go": "a.go", "python": "a.py"}
CALLS = [
    ("java", "class A { void f() { bus.<B>Word\n(x); } }"),
    ("java", "class A { B b = new a.Word<C>(); }"),
    ("java", "@a.Word class A {}"),
    ("typescript", "bus.Word<{ a: B }>(x)"),
    ("typescript", "bus.Word?.(x)"),
    ("typescript", "bus.Word!(x)"),
    ("typescript", "bus['Word'](x)"),
    ("typescript", "Word`query`"),
    ("typescript", "const a = new Word;"),
    ("csharp", "[Word, Other] class A {}"),
    ("csharp", "class A { Word a = new(); }"),
    ("csharp", "class A { Word A { get; set; } = new(); }"),
    ("csharp", "class A { object a = new Word { B = 1 }; }"),
    ("go", "package a\nvar b = pb.Word{}"),
    ("go", 'package a\ntype A struct { B int `Word:"b"` }'),
    ("python", "@app.Word\ndef f(): ..."),
]
BASES = [
    ("java", "class A<T extends B>\n    implements C, a.Word<T> {}"),
    ("java", "class A { Object a = new Word() {}; }"),
    ("typescript", "class A implements B<{ a: 1; b: 2 }>, Word {}"),
    ("csharp", "record A(int B) : C(B), Word;"),
]
NO_SITES = [
    ("java", On.CALL, "import a.Word;\nclass A { Word<B> a; void f(Word b) { Wording(); } }"),
    ("java", On.BASE, "import a.Word;\nclass A { void f() {} void g(Word b) { Word.of(); } }"),
    ("typescript", On.CALL, "const Word = a(); Word.b(Word)"),
    ("go", On.CALL, "package a\nfunc f(b Word) error { return b.Word.Err }"),
]


def parsed(language, source):
    return module_of(Tree(DictFiles({FILES[language]: source}, "x")), FILES[language])


@pytest.mark.parametrize(("language", "source"), CALLS)
def test_no_spelling_of_a_call_is_ruled_out(language, source):
    assert "Word" in parsed(language, source).calls
    assert may_be_site(language, On.CALL, "Word", source.encode())


@pytest.mark.parametrize(("language", "source"), BASES)
def test_no_spelling_of_a_base_is_ruled_out(language, source):
    assert "Word" in [b.short_name for s in parsed(language, source).scopes for b in s.bases]
    assert may_be_site(language, On.BASE, "Word", source.encode())


@pytest.mark.parametrize(("language", "on", "source"), NO_SITES)
def test_a_mere_name_is_no_site(language, on, source):
    assert not may_be_site(language, on, "Word", source.encode())


def test_a_file_that_only_names_a_client_is_not_parsed_for_it():
    tree = Tree(DictFiles({"a.ts": "let ofetch = 1", "b.ts": "ofetch('/a')"}, "x"))

    assert not rules_for(tree, "a.ts")
    assert rules_for(tree, "b.ts")
