import pytest

from repomesh_scanner.evaluator.spelling import (
    may_assign,
    may_call,
    may_define_constant,
    may_define_method,
    may_extend,
)
from repomesh_scanner.evaluator.syntax import module_of
from repomesh_scanner.frameworks.triggers import rules_for
from repomesh_scanner.linking.tree import Tree
from tests.support.linking import DictFiles

FILES = {"java": "A.java", "typescript": "a.ts", "csharp": "A.cs", "go": "a.go", "python": "a.py"}
CALLS = [
    ("java", "class A { void f() { bus.<B>Word\n(x); } }"),
    ("java", "class A { B b = new a.Word<C>(); }"),
    ("java", "@a.Word class A {}"),
    ("java", "class A { public void f() { Word(); } }"),
    ("java", "class A { private static B b = Word(); }"),
    ("java", "enum Word { A(1); private Word(int a) {} }"),
    ("typescript", "void Word()"),
    ("typescript", "bus.Word<{ a: B }>(x)"),
    ("typescript", "bus.Word?.(x)"),
    ("typescript", "bus.Word!(x)"),
    ("typescript", "bus['Word'](x)"),
    ("typescript", "Word`query`"),
    ("typescript", "const a = new Word;"),
    ("csharp", "[Word, Other] class A {}"),
    ("csharp", "class A { Word a = new(); }"),
    ("csharp", "class A { public Word<(int, int)> a = new(); }"),
    ("csharp", "class A { public B F() => Word<C, D<E>>(); }"),
    ("csharp", "class A { Word A { get; set; } = new(); }"),
    ("csharp", "class A { object a = new Word { B = 1 }; }"),
    ("go", "package a\nvar b = pb.Word{}"),
    ("go", 'package a\ntype A struct { B int `Word:"b"` }'),
    ("python", "def Word(): ...\nThread(target=Word, args=(1,))"),
    ("python", "@app.Word\ndef f(): ..."),
]
BASES = [
    ("java", "class A<T extends B>\n    implements C, a.Word<T> {}"),
    ("java", "class A { Object a = new Word() {}; }"),
    ("java", 'class A { Object a = new Word(";") {}; }'),
    ("typescript", "class A implements B<{ a: 1; b: 2 }>, Word {}"),
    ("csharp", "record A(int B) : C(B), Word;"),
]
ASSIGNMENTS = [
    ("go", "package a\nfunc f() { a.Word, err = g() }"),
    ("go", "package a\nfunc f() { flag.StringVar(&a.b.Word, c) }"),
    ("typescript", "a['Word'] ??= b"),
    ("java", "class A { void f() { A.this.Word = b; } }"),
    ("csharp", "class A { void F() { a.Word\n += b; } }"),
]
CONSTANTS = [
    ("java", 'class A { static final String Word[] = {"a"}; }'),
    ("java", "enum A { Word, B }"),
    ("csharp", 'class A { string Word => "a"; }'),
    ("csharp", 'class A { string Word { get; } = "a"; }'),
    ("go", 'package a\nconst Word, B string = "a", "b"'),
]
NO_SITES = [
    ("typescript", may_assign, "class A { f() { const Word = 1; this.Word = Word } }"),
    ("java", may_call, "class A { public List<B> Word(int a) {} }"),
    ("csharp", may_call, "class A { Word<B> a; internal Task<B> Word<C>(int a) {} }"),
    ("go", may_call, "package a\nfunc (b *B) Word() {}"),
    ("java", may_extend, "class Word implements A { Object a = new Word(); }"),
    ("go", may_define_method, "package a\nfunc f() { b().Word() }"),
    ("java", may_define_constant, "class A { void f() { g(B.Word, Word == c); } }"),
    ("go", may_assign, "package a\nfunc f() { if a.Word == b { g(a.Word, c) }\nd = a.Word }"),
    ("java", may_call, "import a.Word;\nclass A { Word<B> a; void f(Word b) { Wording(); } }"),
    ("java", may_extend, "import a.Word;\nclass A { void f() {} void g(Word b) { Word.of(); } }"),
    ("typescript", may_call, "const Word = a(); Word.b(Word)"),
    ("go", may_call, "package a\nfunc f(b Word) error { return b.Word.Err }"),
]


def written(language, source):
    return Tree(DictFiles({FILES[language]: source}, "x")), FILES[language]


def parsed(language, source):
    return module_of(*written(language, source))


@pytest.mark.parametrize(("language", "source"), ASSIGNMENTS)
def test_no_spelling_of_an_assignment_is_ruled_out(language, source):
    assert "Word" in parsed(language, source).stores
    assert may_assign(*written(language, source), "Word")


@pytest.mark.parametrize(("language", "source"), CALLS)
def test_no_spelling_of_a_call_is_ruled_out(language, source):
    assert "Word" in parsed(language, source).calls
    assert may_call(*written(language, source), "Word")


@pytest.mark.parametrize(("language", "source"), BASES)
def test_no_spelling_of_a_base_is_ruled_out(language, source):
    assert "Word" in [b.short_name for s in parsed(language, source).scopes for b in s.bases]
    assert may_extend(*written(language, source), "Word")


@pytest.mark.parametrize(("language", "source"), CONSTANTS)
def test_no_spelling_of_a_constant_is_ruled_out(language, source):
    assert any(name.endswith("Word") for name in parsed(language, source).definitions)
    assert may_define_constant(*written(language, source), "Word")


def test_a_method_of_go_is_known_by_its_receiver():
    assert may_define_method(*written("go", "package a\nfunc (b *B[T]) Word() {}"), "Word")


@pytest.mark.parametrize(("language", "test", "source"), NO_SITES)
def test_a_mere_name_is_no_site(language, test, source):
    assert not test(*written(language, source), "Word")


def test_a_file_that_only_names_a_client_is_not_parsed_for_it():
    tree = Tree(DictFiles({"a.ts": "let ofetch = 1", "b.ts": "ofetch('/a')"}, "x"))

    assert not rules_for(tree, "a.ts")
    assert rules_for(tree, "b.ts")
