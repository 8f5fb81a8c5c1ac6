"""Finding a base must not need what the type inherits, or the type would lose all its names."""

import pytest

from tests.support.code import edges_of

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
