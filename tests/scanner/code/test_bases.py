"""Finding a base must not need what the type inherits, or the type would lose all its names."""

import pytest

from tests.support.code import edges_of, linked

HELPERS = {
    "cs": "namespace Acme; class Clock { public static void Tick() {} }",
    "java": "package acme; class Clock { static void Tick() {} }",
    "kt": "package acme\nobject Clock {\n  fun Tick() {}\n}\n",
}
CASES = {
    "C# imports its own members": (
        "cs",
        """
        using System;
        using static Acme.Job;
        namespace Acme;
        class Job : IProbe, IDisposable { public interface IProbe {} void Run() { Clock.Tick(); } }
        """,
    ),
    "C# implements a type of its own": (
        "cs",
        """
        using System;
        namespace Acme;
        class Job : Job.IProbe { interface IProbe : IDisposable {} void Run() { Clock.Tick(); } }
        """,
    ),
    "Java imports its own members": (
        "java",
        """
        package acme;
        import static acme.Job.*;
        class Job extends Thread implements java.io.Serializable { void Run() { Clock.Tick(); } }
        """,
    ),
    "Kotlin implements a type of its own": (
        "kt",
        """
        package acme
        class Job : Job.Probe {
          interface Probe : Runnable
          fun Run() {
            Clock.Tick()
          }
        }
        """,
    ),
}


@pytest.mark.parametrize(("ending", "code"), CASES.values(), ids=CASES)
def test_a_type_whose_base_is_sought_through_itself_keeps_its_calls(ending, code):
    files = {f"Clock.{ending}": HELPERS[ending], f"Job.{ending}": code}

    assert f"Job.Run calls Clock.{ending}:Clock.Tick()" in edges_of(files, f"Job.{ending}")


UNNAMED = {
    "java": """
        package acme;
        import wire.Handler;
        class App {
          void bind() {}
          void log() {}
          void start() { new Setup<String>() { void run() { bind(); log(); } }; }
          void listen() { new Handler() { void run() { log(); reply(); } }; }
        }
    """,
    "kt": """
        package acme
        import wire.Handler
        class App {
          fun bind() {}
          fun log() {}
          fun start() {
            object : Setup<String>() {
              fun run() {
                bind()
                log()
              }
            }
          }
          fun listen() {
            object : Handler {
              fun run() {
                log()
                reply()
              }
            }
          }
        }
    """,
}


@pytest.mark.parametrize("ending", UNNAMED)
def test_a_call_in_an_anonymous_class_is_sought_in_its_base_and_then_around_it(ending):
    app = f"App.{ending}"
    files = {"Setup.java": "package acme; class Setup<T> { void bind() {} }", app: UNNAMED[ending]}

    edges = edges_of(files, app)

    assert {
        "App.start calls Setup.java:Setup.bind()",
        f"App.start calls {app}:App.log()",
        f"App.listen calls {app}:App.log()",
    } <= edges
    assert f"App.start calls {app}:App.bind()" not in edges
    uses = [use for use in linked(files)[app].uses if use.key.endswith(".reply")]
    assert [use for use in uses if "wire.Handler" in (*use.traits.within, use.key[-18:-6])]


def test_typescript_assigns_to_the_field_that_its_base_declares():
    files = {
        "base.ts": "export class Pool { close() {} }\nexport class Base { pool: Pool }",
        "job.ts": """
            import { Base, Pool } from './base'
            class Job extends Base {
              own
              constructor(pool) { this.pool = pool; this.own = new Pool() }
              a() { this.pool.close() }
              b() { this.own.close() }
            }
        """,
    }

    assert {
        "Job.constructor references base.ts:Base.pool",
        "Job.a calls base.ts:Pool.close",
        "Job.b calls base.ts:Pool.close",
    } <= edges_of(files, "job.ts")
