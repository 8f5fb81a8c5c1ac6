import pytest

from tests.support.code import code_of, edges_of, linked

FILES = {
    "Base.java": "package com.acme; public class Base { public void close() {} }",
    "Store.kt": """
        package com.acme

        class Store(val name: String) : Base() {
            fun put(a: Int, b: Int = 0) {}

            companion object {
                fun open(): Store = Store("x")
            }
        }

        fun connect() = Store("x")
    """,
    "App.kt": """
        package app

        import com.acme.Store as Shelf
        import com.acme.*
        import org.springframework.stereotype.Service

        @Service
        class App(private val shelf: Shelf?) {
            fun a() {
                shelf!!.put(1)
            }

            fun b() {
                val store = Store.open()
                store.put(1, b = 2)
            }

            fun c() {
                connect().put(1)
            }

            fun d(store: com.acme.Store) {
                store.close()
            }
        }
    """,
}


def test_kotlin_and_java_share_their_packages():
    found = edges_of(FILES, "App.kt")

    assert {f"App.{name} calls Store.kt:Store.put(Int,Int)" for name in "abc"} <= found
    assert "App.d calls Base.java:Base.close()" in found
    assert "App uses_decorator org.springframework.stereotype.Service" in found


def test_the_bases_of_a_companion_are_not_those_of_its_class():
    source = """
        package jobs
        import kotlin.coroutines.CoroutineContext
        open class Base { fun stop() {} }
        class Job : Base() {
            companion object Key : CoroutineContext.Key<Job>
            fun cancel() { stop() }
        }
    """
    found = edges_of({"Job.kt": source}, "Job.kt")

    assert {"Job extends Job.kt:Base", "Job.cancel calls Job.kt:Base.stop()"} <= found
    assert not any(" implements " in edge for edge in found)


@pytest.mark.parametrize("marks", ["@Mark", '@Mark("a")', '@Mark // b\n@Mark(\n  "a",\n)'])
@pytest.mark.parametrize(
    ("header", "rest"),
    [
        ("class A", " {\n  fun f() {}\n}"),
        ("open class A", " {\n  val b = 1\n}"),
        ("annotation class A", ""),
        ("sealed interface A", " {\n}"),
        ("object A", " {\n}"),
        ("private fun A()", " {\n}"),
        ("const val A", " = 1"),
    ],
)
def test_an_annotated_declaration_before_another(marks, header, rest):
    files = {"A.kt": f"/** Is one. */\n@Mark\n{marks}\n{header}{rest}\n\nannotation class Mark\n"}
    symbol = code_of(files, "A.kt").symbols[0]
    assert (symbol.name, symbol.signature, symbol.doc) == ("A", header, "Is one.")
    assert symbol.line == 4 + marks.count("\n")
    assert "A uses_decorator A.kt:Mark" in edges_of(files, "A.kt")


@pytest.mark.parametrize(
    "declaration",
    [
        "class A\n@Inject\nconstructor(val a: Int) {\n  val b = go()\n}",
        "class A\n  @Inject\n  internal constructor(val a: Int) {\n  val b = go()\n}",
        "actual class A\nactual constructor(val a: Int) {\n  val b = go()\n}",
        'val a: Int\n@JvmName("b")\nget() = go()',
        "class A {\n  var a = 1\n    @Synchronized set(value) { go() }\n}",
        "context(log: Log)\nfun a() = go()",
        "\tcontext(log: Log)  \n\tfun a() = go()",
        'val a = go() + $$"$b"',
    ],
)
def test_syntax_that_the_grammar_needs_help_with(declaration):
    files = {"A.kt": f"{declaration}\n\nfun go() = 1\n"}
    assert not linked(files)["A.kt"].blind
    assert any(edge.endswith(" calls A.kt:go()") for edge in edges_of(files, "A.kt"))
