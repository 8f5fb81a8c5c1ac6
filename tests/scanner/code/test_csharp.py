import pytest

from graphcore.identity.symbols import readable
from tests.support.code import edges_of, linked

STORE = {
    "Store.cs": """
        namespace Acme.Data {
            public interface IStore { }
            public partial class Store : IStore {
                public static Task<Store> OpenAsync() => null;
            }
            public class AuditAttribute { }
        }
    """,
    "Store.Write.cs": """
        namespace Acme.Data;
        public partial class Store { public void Put(int a, int b = 0) { } }
    """,
}
PUT = "calls Store.Write.cs:Store.Put(int,int)"


def test_usings_partial_classes_and_receivers():
    app = """
        using Acme.Data;
        using Alias = Acme.Data.Store;
        namespace Other;
        class App(Store injected) : Store, IStore {
            Store Store { get; }
            async void A() { var s = await Alias.OpenAsync(); s.Put(1); }
            void B() { Store?.Put(1); }
            void C() { injected.Put(1, 2); }
            void D() { Put(1); }
            void E() { base.Put(1); }
            void F(Store s) { s.Put(1); }
        }
    """

    found = edges_of(STORE | {"App.cs": app}, "App.cs")

    assert {f"App.{name} {PUT}" for name in "ABCDEF"} <= found
    assert {"App extends Store.cs:Store", "App implements Store.cs:IStore"} <= found
    assert "App.F references Store.cs:Store" in found


def test_outer_namespaces_and_global_usings_are_open():
    files = STORE | {
        "Usings.cs": "global using Acme.Data;",
        "App.cs": "class App : Store { }",
        "Inner.cs": "namespace Acme.Data.Inner; class In : Store { }",
    }

    assert edges_of(files, "App.cs") == {"App extends Store.cs:Store"}
    assert edges_of(files, "Inner.cs") == {"In extends Store.cs:Store"}


def test_an_outside_name_keeps_the_namespaces_that_it_may_come_from():
    files = {"App.cs": "using System; using Serilog; namespace Acme; class App { ILogger log; }"}

    (use,) = linked(files)["App.cs"].uses

    assert (readable(use.key), use.traits.within) == ("ILogger", ("Acme", "", "Serilog"))


def test_an_extension_method_needs_its_receivers_type_and_its_namespace():
    files = STORE | {
        "Ext.cs": """
            using Acme.Data;
            using Microsoft.Hosting;
            namespace Acme.Extras;
            public static class Ext {
                public static void Drain(this IStore store) { }
                public static void Drain(this IHost host, int seconds) { }
            }
        """,
        "App.cs": """
            using Acme.Data;
            using Acme.Extras;
            using Microsoft.Hosting;
            class App {
                void A(Store store) { store.Drain(); }
                void B(IHost host) { host.Drain(1); }
                void C(AuditAttribute other) { other.Drain(); }
            }
        """,
        "Closed.cs": "using Acme.Data; class Closed { void A(Store store) { store.Drain(); } }",
    }

    calls = {edge for path in ("App.cs", "Closed.cs") for edge in edges_of(files, path)}

    assert {edge for edge in calls if "Ext.cs" in edge} == {
        "App.A calls Ext.cs:Ext.Drain(*)",
        "App.B calls Ext.cs:Ext.Drain(this:IHost,int)",
    }


def test_a_using_inside_a_namespace_may_be_relative_to_it():
    files = STORE | {
        "A.cs": "namespace Acme.Web;\nusing Data;\nclass A : Store { }",
        "B.cs": "namespace Acme.Web { using Data; class B : Store { } }",
    }

    assert edges_of(files, "A.cs") == {"A extends Store.cs:Store"}
    assert edges_of(files, "B.cs") == {"B extends Store.cs:Store"}


def test_a_name_with_type_arguments_means_a_generic_type():
    files = {
        "Log.cs": "namespace Acme; interface ILog { void Put(); }",
        "Reply.cs": "namespace Acme; class Reply { }",
        "ReplyOfT.cs": "namespace Acme; class Reply<T> : Reply { }",
        "Both.cs": "namespace Acme; class Box { } class Box<T> { } delegate T Make<T>();",
        "App.cs": """
            namespace Acme;
            class App {
                void A(ILog<App> log) { log.Put(); }
                void B(Reply<int> reply, Box<int> box, Make<int> make) { }
                void C(Reply reply) { }
            }
        """,
    }

    assert {edge for edge in edges_of(files, "App.cs") if ".cs:" in edge} == {
        "App.A references App.cs:App",
        "App.B references ReplyOfT.cs:Reply",
        "App.B references Both.cs:Box",
        "App.B references Both.cs:Make",
        "App.C references Reply.cs:Reply",
    }


def test_using_items_of_a_project_and_its_imports_hold_for_its_files_alone():
    files = {
        "Directory.Build.props": """
            <Project><ItemGroup>
              <Using Include="$(MSBuildProjectName).Clocks;Acme.Old" />
            </ItemGroup></Project>
        """,
        "app/App.csproj": """
            <Project Sdk="Microsoft.NET.Sdk"><ItemGroup>
              <Using Remove="Acme.Old" />
              <Using Include="Acme.Tools.Guard" Static="True" />
              <Using Include="Acme.Tools.Journal"><Alias>Log</Alias></Using>
            </ItemGroup></Project>
        """,
        "app/Clock.cs": "namespace App.Clocks; class Clock {}",
        "app/Old.cs": "namespace Acme.Old; class Relic {}",
        "app/Tools.cs": "namespace Acme.Tools; class Guard { static void Check() {} }"
        " class Journal {}",
        "other/Other.csproj": '<Project Sdk="Microsoft.NET.Sdk" />',
    }
    job = "class Job { void Run(Clock a, Log b, Relic c) { Check(); } }"
    files |= {"app/Job.cs": job, "other/Job.cs": job}

    def local_edges(path):
        return {edge for edge in edges_of(files, path) if ".cs:" in edge}

    assert local_edges("app/Job.cs") == {
        "Job.Run references app/Clock.cs:Clock",
        "Job.Run references app/Tools.cs:Journal",
        "Job.Run calls app/Tools.cs:Guard.Check()",
    }
    assert local_edges("other/Job.cs") == {"Job.Run references app/Old.cs:Relic"}


def test_a_plain_using_beside_a_global_one_holds_for_its_own_file_alone():
    files = {
        "Usings.cs": "global using Acme.Near; using Acme.Far;",
        "Types.cs": "namespace Acme.Near { class A {} } namespace Acme.Far { class B {} }",
        "Job.cs": "class Job { void Run(A a, B b) {} }",
    }

    assert {edge for edge in edges_of(files, "Job.cs") if ".cs:" in edge} == {
        "Job.Run references Types.cs:A"
    }


def test_a_programs_locals_and_a_samples_types_are_not_seen_from_elsewhere():
    files = {
        "samples/web/Web.csproj": "<Project />",
        "samples/web/Limits.cs": "static class Limits { public const int Most = 1; }",
        "core/Core.csproj": "<Project />",
        "core/Program.cs": "var value = 1; void Run() {} Run(); Show(value);",
        "core/Limits.cs": "namespace Acme.Core; static class Limits { public const int Most = 2; }",
        "core/Job.cs": """
            using Acme.Core;
            namespace Acme.Jobs;
            class Job { int Size { set { Run(); Keep(value, Limits.Most); } } }
        """,
    }

    assert {edge for edge in edges_of(files, "core/Job.cs") if ".cs:" in edge} == {
        "Job.Size references core/Limits.cs:Limits",
        "Job.Size references core/Limits.cs:Limits.Most",
    }
    assert "file references core/Program.cs:value" in edges_of(files, "core/Program.cs")


def test_a_patterns_variable_hides_a_field():
    code = """
        class Job {
          int a, b;
          void Run(object x) { if (x is { } a) Keep(a); var (b, c) = Pair(); Keep(b); }
        }
    """

    assert not [edge for edge in edges_of({"Job.cs": code}, "Job.cs") if ".cs:" in edge]


def test_a_name_without_type_arguments_means_no_generic_type():
    files = {
        "Reply.cs": "namespace Acme; class Reply { public static void Make() {} public int Code; }",
        "ReplyOfT.cs": """
            namespace Acme;
            class Reply<T> : Reply { void Run() { Reply.Make(); Keep(Code); } }
        """,
        "Job.cs": "namespace Acme; class Job<T> { }",
        "Both.cs": "namespace Acme; class Box<T> { } class Box { }",
        "Jobs.cs": "namespace Acme; static class Jobs { static void Go(this Job<int> job) { } }",
        "App.cs": """
            using Others;
            namespace Acme;
            class App { void A(Job job, Box box) { } void B(Job<int> job) { job.Go(); } }
        """,
    }

    assert {edge for edge in edges_of(files, "ReplyOfT.cs") if ".cs:" in edge} == {
        "Reply extends Reply.cs:Reply",
        "Reply.Run references Reply.cs:Reply",
        "Reply.Run calls Reply.cs:Reply.Make()",
        "Reply.Run references Reply.cs:Reply.Code",
    }
    assert {edge for edge in edges_of(files, "App.cs") if ".cs:" in edge} == {
        "App.A references Both.cs:Box",
        "App.B references Job.cs:Job",
        "App.B calls Jobs.cs:Jobs.Go(this:Job<int>)",
    }


def test_an_alias_holds_beside_a_generic_type_of_its_name():
    files = {
        "Answer.cs": "namespace Lib; class Answer { public static void Make() {} }",
        "Reply.cs": "using Reply = Lib.Answer; class Reply<T> { void Run() { Reply.Make(); } }",
    }

    assert "Reply.Run calls Answer.cs:Answer.Make()" in edges_of(files, "Reply.cs")


REPLIES = {
    "Reply.cs": "namespace Acme; class Reply { public static void Make() {} }",
    "R.cs": "namespace Acme; class Reply<T> { public static void Make() {} }",
}


@pytest.mark.parametrize(
    ("code", "path"),
    [
        ("class App { void Run() { Acme.Reply.Make(); } }", "Reply.cs"),
        ("class App { void Run() { Acme.Reply<int>.Make(); } }", "R.cs"),
        ("class App { void Run(Acme.Reply reply) { } }", "Reply.cs"),
        ("class App { void Run(Acme.Reply<int> reply) { } }", "R.cs"),
        ("class App { void Run() { new Acme.Reply<int>(); } }", "R.cs"),
        ("class App : Acme.Reply<int> { }", "R.cs"),
        ("using Acme; class App { void Run() { Reply.Make(); } }", "Reply.cs"),
        ("using A = Acme.Reply; class App { void Run() { A.Make(); } }", "Reply.cs"),
        ("using A = Acme.Reply<int>; class App { void Run() { A.Make(); } }", "R.cs"),
        ("using static Acme.Reply; class App { void Run() { Make(); } }", "Reply.cs"),
        ("using static Acme.Reply<int>; class App { void Run() { Make(); } }", "R.cs"),
    ],
)
def test_type_arguments_choose_the_type_however_it_is_reached(code, path):
    edges = edges_of({**REPLIES, "App.cs": code}, "App.cs")

    assert {edge.split()[2].partition(":")[0] for edge in edges if ".cs:" in edge} == {path}


def test_a_method_that_is_passed_with_type_arguments_is_referenced():
    files = {
        "Jobs.cs": "class Jobs { public static void Run<T>() {} }",
        "App.cs": "class App { void Start() { Keep(Jobs.Run<int>); } }",
    }

    assert "App.Start references Jobs.cs:Jobs.Run()" in edges_of(files, "App.cs")


def test_a_property_that_is_named_as_its_type_leaves_the_types_static_members_in_reach():
    files = {
        "Color.cs": """
            enum Shade { Dark }
            class Color {
              public static readonly Color Red;
              public int Hue;
              public static Color Parse(string text) => Red;
            }
            static class Colors { public static void Show(this Color color) {} }
        """,
        "Pen.cs": """
            class Pen {
              Color Color { get; set; }
              Shade Shade;
              void Constant() { Keep(Color.Red, Shade.Dark); }
              void Called() { Color.Parse(""); }
              void Own() { Keep(Color.Hue); }
              void Extended() { Color.Show(); }
              void Both() { Color = Color.Red; }
            }
        """,
    }

    edges = edges_of(files, "Pen.cs")

    def meant(method):
        named = {edge.split()[2] for edge in edges if edge.startswith(f"Pen.{method} ")}
        return named & {"Color.cs:Color", "Color.cs:Shade", "Pen.cs:Pen.Color", "Pen.cs:Pen.Shade"}

    assert meant("Constant") == {"Color.cs:Color", "Color.cs:Shade"}
    assert meant("Called") == {"Color.cs:Color"}
    assert meant("Own") == meant("Extended") == {"Pen.cs:Pen.Color"}
    assert meant("Both") == {"Color.cs:Color", "Pen.cs:Pen.Color"}


def test_a_finalizers_name_is_no_use():
    code = "using Others; class Job<T> { ~Job() { Close(); } void Close() {} }"

    assert edges_of({"Job.cs": code}, "Job.cs") == {"Job calls Job.cs:Job.Close()"}


def test_global_starts_at_the_outermost_namespace():
    files = {
        "A.cs": "namespace N; class A { void F(global::M.Box b) { b.Go(); global::Ext.Pen.Go(); }}",
        "Near.cs": "namespace N.M { class Box { public void Go() {} } }",
        "Far.cs": "namespace M { class Box { public void Go() {} } }",
    }
    called = {edge for edge in edges_of(files, "A.cs") if " calls " in edge}
    assert called == {"A.F calls Far.cs:Box.Go()", "A.F calls Ext.Pen.Go"}


def test_bases_that_start_at_global():
    edges = edges_of({"A.cs": "class B {} class A : global::B, global::Ext.IPen {}"}, "A.cs")
    assert {"A extends A.cs:B", "A implements Ext.IPen"} <= edges
