"""No secret that people leave in a repository is stored, logged, exported or sent to a model."""

import base64
import gzip
import hashlib
import zlib

import pytest

from graphcore.facts.redaction import redacted, redacted_bytes
from graphcore.facts.secrets import without_secrets
from graphcore.history.messages import subject_of
from repomesh_inferrer.brief import gather_brief
from repomesh_inferrer.prompt import document
from repomesh_inferrer.readme import excerpt
from repomesh_operations.exchange.bundles import export_bundle
from tests.support.hosts.github import FakeGitHub
from tests.support.hosts.hosted import config_of, hosted
from tests.support.repos import commit, npm
from tests.support.secrets import leaks, planted

FILES, ORIGIN, PLACES = planted()
NOISE = hashlib.sha512(b"noise")
RANDOM = [
    NOISE.hexdigest()[:40],
    base64.b64encode(NOISE.digest()).decode()[:40],
    base64.urlsafe_b64encode(NOISE.digest()).decode()[40:64],
    "1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed",
]
# In two parts, so that no scanner of this repository takes them for real ones.
KNOWN = [
    "AKIA" + "IOSFODNNEXAMPLES",
    "xoxb-" + "1-word-like-all-the-way",
    "ghp_" + "wordlikealltheway" * 2,
    "sk_live_" + "wordlikealltheway" * 2,
    "glpat-" + "Wordlike-all-the-way",
]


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
        unnamed = "".join(f'# Was {s}\nA{n} = "{s}"\n' for n, s in enumerate(RANDOM + KNOWN))
        host.push("acme/app", FILES | {"unnamed.py": unnamed})
        async with hosted(mesh, main=config_of(host)) as org:
            await org.onboard(f"{host.url}/acme")

    stored = await everything_stored(mesh.pool)

    assert b'export const API_KEY = "HIDDEN";' in stored
    assert leaks(stored, PLACES) == set()
    assert b'A0 = "HIDDEN"' in stored
    assert [secret for secret in RANDOM + KNOWN if secret.encode() in stored] == []


@pytest.mark.parametrize("token", KNOWN)
def test_a_well_known_token_is_in_no_fact_no_commit_and_no_prompt(token):
    assert without_secrets((token,)) == ("{}",)
    assert subject_of(f"Revoke {token} at 0123abcd") == "Revoke [token] at 0123abcd"
    assert excerpt(f"Use {token} here".encode()) == "Use [hidden] here"


@pytest.mark.parametrize("end", ["\n", "\\n", '\\n" +\n"'])
def test_a_private_key_loses_its_body_and_keeps_its_lines(end):
    mark = "-----{} OPENSSH PRIVATE KEY-----".format

    def key(line):
        return end.join([mark("BEGIN"), line, line, line, mark("END")])

    assert redacted(key("AAAAwordlike" * 5)) == key("HIDDEN")


@pytest.mark.parametrize(
    ("address", "kept"),
    [
        ("http://orders:8080/users/@me", "http://orders:8080/users/@me"),
        ("https://registry.test/@acme/ui", "https://registry.test/@acme/ui"),
        ("orders:8080/users/@me", "orders:8080/users/@me"),
        ("http://orders/find?to=ada@mail.test", "http://orders/find"),
        ("http://app:a/b@orders/users", "http://orders/users"),
    ],
)
def test_an_at_sign_in_a_path_or_a_query_does_not_change_the_host(address, kept):
    assert without_secrets((address,)) == (kept,)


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
        "class Http2ServerUpgradeCodecTest extends AbstractX509V3CertificateTest {}",
        'import "k8s.io/api/admissionregistration/v1beta1"',
        "LIMIT = 340282366920938463463374607431768211455 + 0xFFFF_FFFF_FFFF_FFFF_FFFF",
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
