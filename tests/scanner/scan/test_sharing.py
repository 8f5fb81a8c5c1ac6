"""A scan ends the same whatever part of the linking a worker takes."""

import pytest

from repomesh_scanner.linking.memo import Memo
from repomesh_scanner.scan import changes, sharing
from repomesh_scanner.scan.cached import CachedReadings
from repomesh_scanner.scan.files import ScanFiles
from repomesh_scanner.scan.state import ScanState
from repomesh_scanner.scan.workers import Workers
from repomesh_scanner.sources.local import open_local
from tests.support.repos import write_repo

FILES = {
    "pom.xml": "<project><groupId>a</groupId><artifactId>shop</artifactId></project>",
    "src/main/java/Paths.java": 'public class Paths { public static final String CART = "/cart"; }',
    "src/main/java/Cart.java": "import org.springframework.web.bind.annotation.*;\n"
    "@RestController public class Cart { @GetMapping(Paths.CART) public void show() {} }",
    "src/test/java/CartTest.java": "import org.junit.Test;\n"
    "class CartTest { @Test void shows() { new Cart().show(); } }",
    "tests/a.ts": "import { b } from 'lib/b'",
    "tests/tsconfig.json": '{"extends": "./shared.json"}',
    # No reader asks for these by their names.
    "tests/shared.json": '{"extends": "./broken.json"}',
    "tests/broken.json": "{",
}


class Eager:
    """A real worker, which ends its part before the scan goes on."""

    def __init__(self, workers, afterwards=lambda folder: None, busy_for=0):
        self._workers, self._afterwards, self._busy_for = workers, afterwards, busy_for

    def has_spare(self):
        self._busy_for -= 1
        return self._busy_for < 0

    def run(self, work, folder, *arguments):
        self._workers.run(work, folder, *arguments).result()
        self._afterwards(folder)


@pytest.fixture(scope="module")
def workers():
    pool = Workers(1)
    yield pool
    pool.close()


@pytest.fixture
def scan(tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "MIN_BYTES", 0)
    monkeypatch.setattr(sharing, "_PARCEL_SECONDS", 0)
    write_repo(tmp_path / "shop", FILES)

    def outcome(workers=None):
        source = open_local(tmp_path / "shop", None, {})
        files = ScanFiles(source, "host/a/shop", ScanState(), CachedReadings())
        files.identify()
        found = changes.find_changes(files, workers)
        memo = Memo(found.state.memo)
        records = {
            memo.node(at): (bytes(memo.digest(at)), set(map(memo.node, memo.reads(at))))
            for at in range(len(memo))
        }
        stored = dict(files.new_values), dict(files.new_readings)
        return found.files, found.state.blobs, found.state.problems, records, stored

    return outcome


def test_what_a_worker_links_is_not_linked_again_and_is_the_same(scan, workers, monkeypatch):
    alone = scan()
    linked, link_file = [], changes.link_file
    monkeypatch.setattr(
        changes, "link_file", lambda *given: linked.append(given[1]) or link_file(*given)
    )
    monkeypatch.setattr("repomesh_scanner.frameworks.placing._apply_rules", None)

    assert scan(Eager(workers)) == alone
    assert "tests/broken.json" in alone[2]
    assert "src/main/java/Cart.java" in linked
    assert not {"src/test/java/CartTest.java", "tests/a.ts"} & set(linked)


@pytest.mark.parametrize("busy_for", [5, 15, 25])
def test_a_worker_that_joins_late_builds_on_what_is_known(scan, workers, monkeypatch, busy_for):
    monkeypatch.setattr(sharing, "_MANY_READS", 2)
    sizes = []
    late = Eager(
        workers, lambda folder: sizes.append((folder / "parcels").stat().st_size), busy_for
    )

    assert scan(late) == scan()
    assert sizes[0] > 0


@pytest.mark.parametrize("kept", [0, 2, -5])
def test_a_worker_that_dies_while_it_writes_changes_nothing(scan, workers, kept):
    def cut(folder):
        (folder / "parcels").write_bytes((folder / "parcels").read_bytes()[:kept])

    assert scan(Eager(workers, cut)) == scan()


def test_what_a_worker_made_of_a_file_that_has_since_changed_is_not_taken(scan, workers, tmp_path):
    def edit(_):
        (tmp_path / "shop/tests/shared.json").write_text('{"extends": "./absent.json"}')

    assert scan(Eager(workers, edit)) == scan()
