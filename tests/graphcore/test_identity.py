import hashlib
from uuid import UUID

import pytest

from graphcore.identity import hashes, keys
from graphcore.identity.keys import Ecosystem
from graphcore.identity.urls import canonical_url, relative_url, without_credentials

URLS = {
    "https://github.com/Acme/Shop": "github.com/acme/shop",
    "https://www.github.com/acme/shop.git/": "github.com/acme/shop",
    "https://me:p@ss@github.com/acme/shop.git#main": "github.com/acme/shop",
    "https://github.com/acme/shop/tree/main/libs": "github.com/acme/shop",
    "git+https://me:a/b@github.com/acme/shop.git": "github.com/acme/shop",
    "https://git.example.com:8443/acme/shop.git": "git.example.com/acme/shop",
    "git@github.com:acme/shop.git": "github.com/acme/shop",
    "github.com:acme/shop": "github.com/acme/shop",
    "git://github.com/acme/shop.git": "github.com/acme/shop",
    "git+ssh://git@github.com:acme/shop.git#v1": "github.com/acme/shop",
    "ssh://git@ssh.github.com:443/acme/shop.git": "github.com/acme/shop",
    "scm:git:git@github.com:acme/shop.git": "github.com/acme/shop",
    "ssh://git@git.example.com:2222/a/b/shop.git": "git.example.com/a/b/shop",
    "https://git.example.com:8443/a/b/shop/-/tree/main": "git.example.com/a/b/shop",
    "git::https://git.example.com/a/build.tools.git?ref=v2": "git.example.com/a/build.tools",
    "https://git.example.com/scm/pay/shop.git": "git.example.com/pay/shop",
    "https://acme@dev.azure.com/acme/Pay%20Team/_git/shop": "dev.azure.com/acme/pay team/shop",
    "git@ssh.dev.azure.com:v3/acme/pay/shop": "dev.azure.com/acme/pay/shop",
    "https://acme.visualstudio.com/pay/_git/shop": "dev.azure.com/acme/pay/shop",
    "/srv/git/shop.git": None,
    "../shop": None,
    "file:///srv/git/shop": None,
    "C:\\work\\shop": None,
    "https://github.com": None,
    "https://[broken/shop": None,
}


@pytest.mark.parametrize(("spelling", "expected"), URLS.items())
def test_canonical_url(spelling, expected):
    assert canonical_url(spelling) == expected


def test_relative_urls_start_from_the_repository():
    assert relative_url("git.example.com/a/b/app", "../../c/x.git") == "git.example.com/a/c/x"
    assert relative_url("local://app", "../protos.git") == "local://protos"


def test_credentials_are_removed_from_text():
    assert without_credentials("at https://me:pw@host/x@1") == "at https://host/x@1"
    assert without_credentials("https://me:a/b@host/x") == "https://host/x"
    for kept in ("https://host:8080/x@1", "https://host:${PORT}/x@1"):
        assert without_credentials(kept) == kept


@pytest.mark.parametrize(
    ("ecosystem", "name", "expected"),
    [
        (Ecosystem.PYPI, "Acme_Ledger.core", "pypi:acme-ledger-core"),
        (Ecosystem.CARGO, "acme_render", "cargo:acme-render"),
        (Ecosystem.NUGET, "Acme.Core", "nuget:acme.core"),
        (Ecosystem.NPM, "@acme/ui_kit", "npm:@acme/ui_kit"),
        (Ecosystem.GO, "example.com/Acme/x/v2", "go:example.com/Acme/x/v2"),
    ],
)
def test_package_key(ecosystem, name, expected):
    assert keys.package_key(ecosystem, name) == expected


def test_hashes_follow_their_formulas():
    formula = hashlib.sha256(b"node\0host/a/b\0shop.cart\0Cart\0class").hexdigest()
    assert hashes.node_id("host/a/b", "shop.cart", "Cart", "class") == formula
    assert hashes.blob_id(b"hello\n") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_stored_ids_never_change():
    one, two = UUID(int=1), UUID(int=2)
    assert (
        str(hashes.edge_id(one, two, "code", "manifest")) == "a332c67e-1dd8-6959-6efa-7d5038b56464"
    )
    assert str(hashes.question_id(one, b"q")) == "54fe19c7-3d5a-c3e4-5a06-71a075e27362"
    assert hashes.lookup_hash(one, "npm:a") == -1137349972468749227
