"""What is fuzzed. A target gives its seeds, and a function that may refuse but never raise."""

import asyncio
import gzip
from contextlib import suppress

import msgspec
from pydantic import ValidationError

from graphcore.contracts.brackets import tokenised
from graphcore.errors import RepomeshError
from graphcore.facts.codec import holds_nul
from graphcore.facts.redaction import redacted
from graphcore.facts.secrets import keepable
from graphcore.identity.urls import canonical_url, relative_url
from graphcore.snapshots import records
from graphcore.snapshots.proofs import Proof, Root, header_of
from graphcore.snapshots.prover import Prover
from repomesh_operations.exchange.bundles import Bundle, open_bundle
from repomesh_operations.questions.check.comparisons.parameters import parse_signature
from repomesh_resolver.integrity.verify import BadProofError, verify
from repomesh_scanner.code.languages import is_source
from repomesh_scanner.formats import Malformed
from repomesh_scanner.linking.facts import link_file
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.readers.catalog import readers_for
from repomesh_scanner.readers.deploy.interpolation import placeholders
from tests.scanner.readers.deploy.samples import CHART
from tests.scanner.readers.samples import SAMPLES
from tests.support.linking import DictFiles, link_repo
from tests.support.secrets import planted

URL = "h.dev/acme/app"


def readers(folders):
    """An input is a path, a line feed and a file's content. Source code is tree-sitter's job."""
    files = [*SAMPLES.items(), *CHART.items(), *planted()[0].items()]
    files = [(path, text.encode()) for path, text in files]
    for folder in folders:
        small = (f for f in folder.rglob("*") if f.is_file() and f.stat().st_size < 3000)
        files += ((str(file.relative_to(folder)), file.read_bytes()) for file in small)
    files = [(path, text) for path, text in files if readers_for(path) and not is_source(path)]
    known = {path.encode(): path for path, _ in files}

    def run(data):
        name, _, content = data.partition(b"\n")
        if (path := known.get(name)) is None:
            return
        repo = (CHART if path in CHART else {}) | {path: content}
        tree = Tree(DictFiles(repo, URL))
        for each in repo:
            with suppress(Malformed):
                linked = link_file(tree, each, readers_for(each))
                assert not holds_nul(msgspec.json.encode(linked))
                lines = [fact.line for fact in (*linked.provides, *linked.uses)]
                assert each != path or all(0 < n <= content.count(b"\n") + 1 for n in lines)

    return [path.encode() + b"\n" + text for path, text in files], run


def names(_folders):
    """URLs, settings, signatures and types."""
    seeds = [
        "git+ssh://git@host.dev:acme/a.git#v1",
        "https://me:pw@dev.azure.com/acme/Pay%20Team/_git/a?b=c",
        "Host=db;Database=${A:-b};Password=c",
        "def f(a, /, b: dict[str, int] = {}, *c, **d) -> int",
        "func (r *R) f[T any](a, b int, c ...string) (int, error)",
        "public async Task<T> f<T>(this A a, [B] out int b = 1, params C[] c)",
        "suspend fun <T> A.f(@B(1) vararg a: (Int) -> T = { 1 }): T?",
    ]
    dialects = {"pypi": "a.py", "go": "a.go", "npm": "a.ts", "nuget": "a.cs", "maven": "a.kt"}

    def run(data):
        text = data.decode(errors="ignore")
        if url := canonical_url(text):
            assert url.isprintable()
        relative_url(URL, text)
        assert redacted(text).count("\n") == text.count("\n")
        keepable("A_URL", placeholders(text))
        tokenised(text)
        for ecosystem, path in dialects.items():
            parse_signature(text[:4000], "f", ecosystem, path)

    return [seed.encode() for seed in seeds], run


def proofs(_folders):
    """A proof, or a bundle before it is compressed."""
    linked = link_repo({name: SAMPLES[name] for name in ("package.json", "a.proto")}, URL)
    files = [records.Record(path, f.provides, f.uses, f.blind) for path, f in linked.items()]
    stored = list(map(records.encode, files))
    header = header_of(URL, map(records.entries_of, stored))
    roots = [Root(repo="app", url=URL, root=header.root)]
    proof = Prover(header, stored).absence("npm:left-pad")
    bundle = Bundle("repomesh-bundle/1", "app", URL, header.root, None, False, files, {})
    loop = asyncio.new_event_loop()

    def run(data):
        with suppress(ValidationError, BadProofError):
            offered = Proof.model_validate_json(data)
            loop.run_until_complete(verify(offered, roots))
            assert offered.claim.key != "npm:c", "a key that is used was proved absent"
        with suppress(RepomeshError):
            opened = open_bundle(gzip.compress(data, 1), header.root)
            assert {*opened.files} == {*files}, "altered facts passed under the trusted root"

    return [proof.model_dump_json().encode(), records.encode(bundle)], run


TARGETS = {"readers": readers, "names": names, "proofs": proofs}
