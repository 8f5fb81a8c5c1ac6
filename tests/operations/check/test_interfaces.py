"""An interface gains a method, and a type in another repository implements it."""

import pytest

from tests.operations.check.test_signatures import LANGUAGES
from tests.support.checks import checked, publish

# The interface, its implementer, and the verdict on each added member.
CASES = {
    "java": (
        "package kit;\npublic interface Store { void open(); %s }",
        "package app;\nimport kit.Store;\n"
        "class App implements Store { public void open() {} public void flush() {} }",
        {"void close();": "breaking", "void open(int mode);": "breaking", "void flush();": None,
         "default void close() {}": None, "static void close() {}": None},
    ),
    "kotlin": (
        "package kit\n\ninterface Store {\n  fun open()\n  %s\n}\n",
        "package app\n\nimport kit.Store\n\nclass App : Store {\n  override fun open() {}\n}\n",
        {"fun close()": "breaking", "fun close() {}": None, "fun close() = 1": None},
    ),
    "csharp": (
        "namespace Kit;\npublic interface IStore { void Open(); %s }",
        "using Kit;\nclass App : IStore { public void Open() {} void IStore.Flush() {} }",
        {"void Close();": "breaking", "void Flush();": None, "void Close() {}": None,
         "int Close() => 1;": None},
    ),
    "typescript": (
        "export interface Store { open(): void; %s }\n",
        'import { Store } from "kit";\n'
        "class App implements Store { open() {}; flush = () => {} }\n",
        {"close(): void": "breaking", "close?(): void": None, "flush(): void": None},
    ),
    "rust": (
        "pub trait Store { fn open(&self); %s }\n",
        "struct App;\nimpl kit::Store for App { fn open(&self) {} }\n",
        {"fn close(&self);": "breaking", "fn close(&self) {}": None},
    ),
    "go": (
        "package kit\ntype Store interface {\nOpen()\n%s\n}\n",
        'package app\nimport "github.com/acme/kit"\ntype App struct { kit.Store }\n',
        {"Close()": None},
    ),
}  # fmt: skip


async def verdicts(mesh, language, interface, implementer, added):
    (kit, kit_file, _), (app, app_file, _) = LANGUAGES[language]
    await publish(mesh, kit=kit | {kit_file: interface % ""}, app=app | {app_file: implementer})
    assert await mesh.pairs() == {("app", "kit")}
    return {
        member: (await checked(mesh, kit={kit_file: interface % member})).findings
        for member in added
    }


@pytest.mark.parametrize("language", CASES)
async def test_only_a_method_that_the_implementer_must_write_breaks_it(mesh, language):
    found = await verdicts(mesh, language, *CASES[language])

    severities = {member: [x.severity for x in findings] for member, findings in found.items()}
    assert severities == {member: [x] if x else [] for member, x in CASES[language][2].items()}


async def test_a_type_that_may_get_the_method_elsewhere_is_in_doubt_and_a_user_is_unharmed(mesh):
    types = """package app;
import kit.Store;
class Plain extends Store {}
abstract class Half extends Store {}
class User { Store store; }
@Data class Bean extends Store { int size; }
"""
    base = "package kit;\npublic abstract class Store { %s }"

    (findings,) = (
        await verdicts(mesh, "java", base, types, ["public abstract int getSize();"])
    ).values()

    assert [(x.severity, x.subject, [c.line for c in x.consumers]) for x in findings] == [
        ("breaking", "kit.Store.getSize", [3])
    ]


async def test_a_superclass_may_supply_the_method(mesh):
    types = (
        "package app;\nimport kit.Store;\nclass Base {}\nclass App extends Base implements Store {}"
    )
    base = "package kit;\npublic interface Store { %s }"

    (findings,) = (await verdicts(mesh, "java", base, types, ["void close();"])).values()

    assert [x.severity for x in findings] == ["unknown"]


GO_STORE = "package kit\ntype Store interface {\nOpen()\n%s\n}\ntype Plain struct{}\n"
GO_TYPES = """package app
import "github.com/acme/kit"
type Asserted struct{}
func (*Asserted) Open() {}
var _ kit.Store = (*Asserted)(nil)
type returned int
func (returned) Open() {}
func New() kit.Store { return returned(0) }
type Ready struct{}
func (Ready) Open() {}
func (Ready) Close() {}
type Wrapper struct { kit.Store }
func (Wrapper) Open() {}
type Unrelated struct{}
func (Unrelated) Run(store kit.Store) {}
"""


async def test_a_go_type_that_is_used_as_the_interface_must_follow_it(mesh):
    found = await verdicts(mesh, "go", GO_STORE, GO_TYPES, ["Close()", "", "// Later."])

    (finding,) = found.pop("Close()")
    assert (finding.severity, finding.subject) == ("breaking", "github.com/acme/kit.Store.Close")
    assert [each.symbol for each in finding.consumers] == ["Asserted", "returned"]
    assert not any(found.values())
    method = {"kit.go": GO_STORE % "" + "func (Plain) Close() {}\n"}
    assert (await checked(mesh, kit=method)).findings == []


async def test_a_go_type_that_only_fits_is_in_doubt_until_it_gains_the_method_too(mesh):
    types = """package app
import "github.com/acme/kit"
type Disk struct{}
func (Disk) Open() {}
func (Disk) Copy(to kit.Store) {}
"""
    (findings,) = (await verdicts(mesh, "go", GO_STORE, types, ["Close()"])).values()
    both = await checked(mesh, kit={}, app={"app.go": types + "func (Disk) Close() {}\n"})

    assert [(x.severity, x.consumers[0].line) for x in findings] == [("unknown", 3)]
    assert both.findings == []
