"""No secret that people leave in a repository is stored, logged, exported or sent to a model."""

import gzip
import zlib

import pytest

from graphcore.facts.redaction import redacted, redacted_bytes
from repomesh_inferrer.brief import gather_brief
from repomesh_inferrer.prompt import document
from repomesh_operations.exchange.bundles import export_bundle
from tests.support.hosts.github import FakeGitHub
from tests.support.hosts.hosted import config_of, hosted
from tests.support.repos import commit, npm
from tests.support.secrets import leaks, planted

FILES, ORIGIN, PLACES = planted()


async def everything_stored(pool):
    pieces = []
    for (table,) in await pool.fetch("select tablename from pg_tables where schemaname = 'public'"):
        for value in (value for row in await pool.fetch(f"table {table}") for value in row):
            pieces.append(value if isinstance(value, bytes) else repr(value).encode())
            if pieces[-1].startswith(b"x^"):
                pieces.append(zlib.decompress(value))
    return b"\n".join(pieces)


async def test_a_scanned_folder_gives_up_none(mesh, capfd):
    mesh.write("other", npm("other"))
    commit(mesh.write("app", FILES, ORIGIN))
    await mesh.scan()

    stored = await everything_stored(mesh.pool)
    bundle = gzip.decompress((await mesh.ask(export_bundle, repo="app")).content)
    prompt = document(await gather_brief(mesh.pool, await mesh.repo("app"))).encode()

    for content in (stored, bundle, prompt):
        assert b"postgres://db" in content
        assert leaks(content, PLACES) == set()
    assert leaks("".join(capfd.readouterr()).encode(), PLACES) == set()
    assert len(leaks("".join((*FILES.values(), ORIGIN)).encode(), PLACES)) > 150


async def test_nor_does_the_kept_text_of_a_hosted_repository(mesh):
    with FakeGitHub() as host:
        host.push("acme/app", FILES)
        async with hosted(mesh, main=config_of(host)) as org:
            await org.onboard(f"{host.url}/acme")

    stored = await everything_stored(mesh.pool)

    assert b'export const API_KEY = "HIDDEN";' in stored
    assert leaks(stored, PLACES) == set()


@pytest.mark.parametrize(
    "code",
    [
        'fields = ["password", "email"]',
        'if token == "while": key = "name"',
        'password = os.environ["PASSWORD"]',
        'headers = {"token": f"{token}"}',
        "def login(password: str, token=None): ...",
        'help = {"password": "Choose a long one"}',
        'get("http://orders:8080/users/@me?page=1")',
    ],
)
def test_code_that_only_speaks_of_secrets_stays_as_it_is(code):
    assert redacted(code) == code


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_text_is_redacted_in_its_own_encoding(encoding):
    text = '// café\r\nvar password = "{}";\r\n'

    assert redacted_bytes(text.format("hunter2").encode(encoding)) == text.format("HIDDEN").encode(
        encoding
    )


@pytest.mark.parametrize("gap", ["\t", "\N{NO-BREAK SPACE}"])
def test_any_blank_may_stand_around_an_assignment(gap):
    assert b"hunter2" not in redacted_bytes(f'password{gap}={gap}"hunter2"'.encode())
