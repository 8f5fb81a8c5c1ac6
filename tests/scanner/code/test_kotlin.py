from tests.support.code import edges_of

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
