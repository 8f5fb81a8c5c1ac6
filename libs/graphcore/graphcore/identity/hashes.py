"""Content hashes and the ids derived from them. Each kind has its own prefix, so none collide."""

import hashlib
from uuid import UUID


def _sha256(domain: str, *parts: str) -> bytes:
    return hashlib.sha256("\0".join((domain, *parts)).encode()).digest()


def node_id(repo_url: str, module_path: str, qualified_name: str, kind: str) -> str:
    """The id of a node in a repository. It holds no line, so moving code does not change it."""
    return _sha256("node", repo_url, module_path, qualified_name, kind).hex()


def virtual_node_id(key: str) -> str:
    return _sha256("key", key).hex()


def token_hash(token: str) -> bytes:
    """Tokens are long and random, so a fast hash is enough."""
    return _sha256("token", token)


def blob_id(content: bytes) -> str:
    """The id that git gives this content."""
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def value_hash(value: bytes) -> bytes:
    return hashlib.sha256(b"value\0" + value).digest()


def question_id(repo_id: UUID, question: bytes) -> UUID:
    return UUID(bytes=hashlib.sha256(b"question\0" + repo_id.bytes + question).digest()[:16])


def edge_id(from_repo: UUID, target: UUID | str, kind: str, source: str) -> UUID:
    """An edge that goes and comes back has the id that it had."""
    return UUID(bytes=_sha256("edge", str(from_repo), str(target), kind, source)[:16])


def term_hash(term: str) -> int:
    """Name a search term in 64 bits, so that an index holds none of a source file's words."""
    digest = hashlib.blake2b(term.encode(), person=b"term", digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def lookup_hash(scope: UUID, key: str) -> int:
    """Name a lookup in 64 bits. A collision only makes the resolver redo an answer."""
    digest = hashlib.blake2b(key.encode(), key=scope.bytes, digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
