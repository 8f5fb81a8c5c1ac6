"""Verify and read the webhooks of each kind of host."""

import base64
import hmac
import time
from collections.abc import Mapping
from urllib.parse import parse_qs

import msgspec
from msgspec import Struct

from graphcore.errors import RepomeshError
from graphcore.hosts.model import Notice
from graphcore.hosts.settings import HostConfig

# How old a GitLab signature may be.
MAX_AGE_SECONDS = 300

_DELIVERY_HEADERS = (
    "x-github-delivery",
    "x-gitea-delivery",
    "x-forgejo-delivery",
    "idempotency-key",
    "webhook-id",
)
_EVENT_HEADERS = ("x-github-event", "x-gitea-event", "x-forgejo-event")
_GITLAB_CHANGES = ("project_create", "project_rename", "project_transfer", "project_update")


class _Repository(Struct):
    id: int | None = None
    full_name: str = ""
    path_with_namespace: str = ""
    default_branch: str | None = None


class _Payload(Struct):
    """The few fields that are read, of all three hosts."""

    ref: str | None = None
    action: str | None = None
    repository: _Repository | None = None
    repositories_added: list[_Repository] = []
    object_kind: str | None = None
    event_name: str | None = None
    project: _Repository | None = None
    project_id: int | None = None
    path_with_namespace: str = ""


def is_authentic(config: HostConfig, headers: Mapping[str, str], body: bytes) -> bool:
    """Header names are lower-case. With no secret configured, nothing is authentic."""
    if config.webhook_secret is None:
        return False
    secret = config.webhook_secret.get_secret_value()
    if config.kind == "gitlab":
        if secret.startswith("whsec_") and "webhook-signature" in headers:
            return _has_standard_signature(secret, headers, body)
        return _same(headers.get("x-gitlab-token", ""), secret)
    digest = hmac.new(secret.encode(), body, "sha256").hexdigest()
    names = ("x-hub-signature-256", "x-gitea-signature", "x-forgejo-signature")
    return any(_same(headers.get(name, "").removeprefix("sha256="), digest) for name in names)


def _has_standard_signature(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    """GitLab's signing tokens follow the Standard Webhooks specification."""
    sent = headers.get("webhook-timestamp", "")
    try:
        key = base64.b64decode(secret.removeprefix("whsec_"))
        is_recent = abs(time.time() - int(sent)) <= MAX_AGE_SECONDS
    except (ValueError, OverflowError):
        return False
    signed = f"{headers.get('webhook-id')}.{sent}.".encode() + body
    expected = "v1," + base64.b64encode(hmac.digest(key, signed, "sha256")).decode()
    return is_recent and any(_same(each, expected) for each in headers["webhook-signature"].split())


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def delivery_id(headers: Mapping[str, str]) -> str | None:
    """The host's name for a delivery, which a redelivery repeats."""
    return next((headers[name][:200] for name in _DELIVERY_HEADERS if headers.get(name)), None)


def read_notices(config: HostConfig, headers: Mapping[str, str], body: bytes) -> list[Notice]:
    """What a delivery says that bears on the graph. A push counts on the default branch only."""
    event = next((headers[name] for name in _EVENT_HEADERS if name in headers), None)
    if config.kind != "gitlab" and event not in ("push", "repository", "installation_repositories"):
        return []
    try:
        if body.startswith(b"payload="):
            body = parse_qs(body.decode())["payload"][0].encode()
        payload = msgspec.json.decode(body, type=_Payload)
    except (msgspec.DecodeError, UnicodeDecodeError, KeyError) as error:
        raise RepomeshError(f"The body is not a webhook's JSON: {error}") from None
    notices = _from_gitlab(payload) if config.kind == "gitlab" else _from_github(event, payload)
    return [notice for notice in notices if 0 <= notice.repo_id < 2**63]


def _from_github(event: str | None, payload: _Payload) -> list[Notice]:
    repo = payload.repository
    if repo is None or repo.id is None:
        return [Notice("changed", r.id, r.full_name) for r in payload.repositories_added if r.id]
    if event == "repository":
        deleted = payload.action == "deleted"
        return [Notice("deleted" if deleted else "changed", repo.id, repo.full_name)]
    return [Notice("pushed", repo.id, repo.full_name)] if _is_default(payload, repo) else []


def _from_gitlab(payload: _Payload) -> list[Notice]:
    repo, repo_id = payload.project, payload.project_id
    if repo_id is None:
        return []
    if payload.event_name == "project_destroy":
        return [Notice("deleted", repo_id, payload.path_with_namespace)]
    if payload.event_name in _GITLAB_CHANGES:
        return [Notice("changed", repo_id, payload.path_with_namespace)]
    if "push" in (payload.object_kind, payload.event_name) and repo and _is_default(payload, repo):
        return [Notice("pushed", repo_id, repo.path_with_namespace)]
    return []


def _is_default(payload: _Payload, repo: _Repository) -> bool:
    # The first push to an empty repository may come before it has a default branch.
    return not repo.default_branch or payload.ref == f"refs/heads/{repo.default_branch}"
