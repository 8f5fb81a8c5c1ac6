from pathlib import Path

from repomesh_cli.scanning import scan_folders
from tests.support.marked import found

ROOT = Path(__file__).parents[4]


async def test_a_constant_of_a_shared_package_names_the_subject(mesh, tmp_path):
    def service(base, subject):
        return f"""import {{ {base}, Subjects }} from "@shop/common";
        class Mine extends {base} {{ subject = Subjects.{subject}; }}"""

    files = {
        "common/subjects.ts": 'export enum Subjects { Paid = "order:paid", Sent = "order:sent" }',
        "orders/app.ts": service("Publisher", "Paid"),
        "mail/app.ts": service("Listener", "Paid"),
        "tracking/app.ts": service("Listener", "Sent"),
        "audit/app.js": 'require("nats").connect().subscribe("order:paid");',
    }
    for path, source in files.items():
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(source)

    await scan_folders(mesh.session, sorted(tmp_path.glob("*")))

    assert {(start, end) for start, end, via in await mesh.edges() if via == "message"} == {
        ("mail", "orders"),
        ("audit", "orders"),
    }


def test_repomesh_finds_its_own_topics():
    patterns = (
        "libs/graphcore/graphcore/**/*.py",
        "services/*/*/handlers.py",
        "services/cli/*/scanning.py",
    )
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]

    facts = {fact for _, _, fact in found({str(p.relative_to(ROOT)): p.read_text() for p in paths})}

    for topic in ("scan.requested", "scan.completed", "scan.failed", "inference.completed"):
        assert {f"sends any {topic}", f"receives any {topic}"} <= facts
