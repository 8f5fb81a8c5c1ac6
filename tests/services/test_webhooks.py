import asyncio
import base64
import hmac
import time
from urllib.parse import urlencode

import pytest

from graphcore.store.owed import request_overdue
from tests.support.hosts.hosted import config_of, hosted, only_github, only_gitlab
from tests.support.repos import npm


def drop_lib(host):
    return host.push("acme/app", npm("app"))


async def test_a_push_updates_the_graph_and_its_redelivery_does_nothing(acme, host):
    delivery = host.pushed(drop_lib(host))

    first, again = await acme.deliver(delivery), await acme.deliver(delivery)

    assert (first.status_code, again.json()["outcome"]) == (202, "repeated")
    assert len(acme.published) == 1 and await acme.pairs() == set()
    assert (await acme.feed())[-1].correlation_id == first.json()["correlationId"]


async def test_a_bad_signature_is_401_and_publishes_nothing(acme, host):
    headers, body = good = host.pushed(drop_lib(host))
    proof = "X-Hub-Signature-256" if host.kind == "github" else "X-Gitlab-Token"
    host.secret = "another"
    bad = [host.pushed(host.repos["acme/app"]), ({**headers, proof: ""}, body), ({}, body)]
    bad += [({**headers, proof: "é".encode()}, body)]
    bad += [(headers, body + b" ")] if host.kind == "github" else []

    replies = [await acme.deliver(delivery) for delivery in bad]
    replies.append(await acme.deliver(good, host="unknown"))

    assert {(reply.status_code, reply.json()["error"]["code"]) for reply in replies} == {
        (401, "BAD_SIGNATURE")
    }
    assert acme.published == host.calls == await acme.pool.fetch("table owed_scans") == []


async def test_a_host_with_no_secret_takes_no_webhook(mesh, host):
    host.secret = ""
    async with hosted(mesh, main=config_of(host)) as org:
        assert (await org.deliver(host.pushed(host.repos["acme/app"]))).status_code == 401


@only_gitlab
@pytest.mark.parametrize(("age", "status"), [(0, 202), (3600, 401)])
async def test_gitlab_signing_tokens_are_checked_with_their_age(mesh, host, age, status):
    key, sent = b"k" * 32, str(int(time.time()) - age)
    _, body = host.pushed(host.repos["acme/app"])
    host.secret = "whsec_" + base64.b64encode(key).decode()
    signature = base64.b64encode(hmac.digest(key, f"7.{sent}.".encode() + body, "sha256")).decode()
    headers = {"webhook-id": "7", "webhook-timestamp": sent, "webhook-signature": f"v1,{signature}"}

    async with hosted(mesh, main=config_of(host)) as org:
        assert (await org.deliver((headers, body))).status_code == status
        assert (await org.deliver((headers, body + b" "))).status_code == 401


async def test_other_branches_and_other_owners_are_ignored(acme, host):
    elsewhere = host.pushed(drop_lib(host), "feature"), host.pushed(host.push("other/x", npm("x")))

    outcomes = [(await acme.deliver(delivery)).json()["outcome"] for delivery in elsewhere]

    assert outcomes == ["ignored"] * 2 and acme.published == host.calls == []


@only_github
@pytest.mark.parametrize(("form", "status"), [(True, 202), (False, 400)])
async def test_a_form_is_read_and_junk_is_refused(acme, host, form, status):
    headers, body = host.pushed(drop_lib(host))
    body = urlencode({"payload": body}).encode() if form else b"[1"
    headers["X-Hub-Signature-256"] = (
        "sha256=" + hmac.digest(host.secret.encode(), body, "sha256").hex()
    )

    assert (await acme.deliver((headers, body))).status_code == status
    assert bool(await acme.pairs()) is not form


@only_github
async def test_a_burst_of_pushes_makes_few_scans_and_misses_none(acme, host):
    host.gate.clear()
    burst = [host.pushed(drop_lib(host)) for _ in range(20)]
    delivering = asyncio.create_task(acme.deliver(*burst))
    while len(acme.published) < len(burst):
        await asyncio.sleep(0.01)
    host.gate.set()
    await delivering

    # The one that was running, one for all the rest, and that again if it had the same base.
    assert sum("commits" in call.url.path for call in host.calls) <= 3
    assert (await acme.repo("app")).commit == host.repos["acme/app"].head


@only_github
async def test_a_push_that_the_broker_did_not_take_is_scanned_later(acme, host, monkeypatch):
    async def fail(events):
        raise ConnectionError

    with monkeypatch.context() as patch:
        patch.setattr(acme.bus, "publish", fail)
        assert (await acme.deliver(host.pushed(drop_lib(host)))).status_code == 202
    await acme.pool.execute("update owed_scans set due_at = now()")

    await request_overdue(acme.pool, acme.bus)
    await acme.bus.drain()

    assert await acme.pairs() == set() and await acme.pool.fetch("table owed_scans") == []


async def test_a_repo_is_created_renamed_archived_and_deleted(acme, host):
    repo = host.push("acme/web", npm("web", "lib"))
    await acme.deliver(created := host.changed(repo, "created"))
    assert ("web", "lib") in await acme.pairs()

    await acme.deliver(host.changed(host.rename("acme/web", "acme/site"), "renamed"))
    assert ("site", "lib") in await acme.pairs()

    repo.archived = True
    await acme.deliver(host.changed(repo, "archived"))
    assert (await acme.states())["site"] == "inactive"

    del host.repos["acme/site"]
    host.moved.clear()
    await acme.deliver(host.changed(repo, "deleted"))
    # The first delivery comes once more, late and under a new id.
    await acme.deliver(({**created[0], "X-GitHub-Delivery": "late"}, created[1]))
    assert await acme.states() == {"app": "active", "lib": "active", "site": "removed"}


@only_github
async def test_a_late_deletion_spares_the_new_repo_of_that_name(acme, host):
    deletion = host.changed(host.repos.pop("acme/app"), "deleted")
    created = host.changed(host.push("acme/app", npm("app", "lib")), "created")

    await acme.deliver(created, deletion)

    assert await acme.pairs() == {("app", "lib")}
