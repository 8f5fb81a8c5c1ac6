"""History from a host's API. Only what is new costs requests beyond the two lists."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from graphcore.history.mailmap import MAILMAP, parse_mailmap
from graphcore.history.messages import with_files
from graphcore.history.model import Commit, History, Pull
from graphcore.hosts.client import HostClient
from graphcore.hosts.history import history_on
from graphcore.hosts.model import HostError, Tree

# Below this part of a rate limit, what is left is kept for scans.
KEPT_FOR_SCANS = 0.5


async def read_host(
    client: HostClient, path: str, head: str, stored: Tree, known: Mapping[str, Commit]
) -> History:
    host = history_on(client, path)

    async def opened(commit: Commit) -> Commit:
        if commit.sha in known or len(commit.parents) > 1:
            return known.get(commit.sha, commit)
        return with_files(commit, await host.files(commit.sha))

    listed = await host.commits(head)
    _leave_enough(client)
    # One at a time, so that a scan's requests never queue behind many of these.
    history = History(tuple([await opened(commit) for commit in listed]))
    tree = stored if stored.commit == head else await client.tree(path, head, stored)
    entry = tree.entries.get(MAILMAP)
    return replace(
        history,
        mailmap=parse_mailmap(await client.blob(path, entry.blob_id)) if entry else (),
        present=tuple(sorted(tree.entries.keys() & history.mentioned_paths())),
    )


async def with_pulls(
    client: HostClient, path: str, history: History, earlier: Sequence[Pull]
) -> History:
    """Add the pull requests that merged its commits. A token may be denied them, and not code."""
    host, shas = history_on(client, path), {commit.sha for commit in history.commits}
    pulls, caveats = {pull.number: pull for pull in earlier if pull.commit in shas}, history.caveats
    try:
        listed = await host.pulls()
        _leave_enough(client)
        for pull in listed:
            if pull.commit in shas and pull.number not in pulls:
                pulls[pull.number] = await host.discussed(pull)
    except HostError as error:
        caveats = (*caveats, f"its pull requests cannot be read: {error}")
    return replace(history, pulls=tuple(pulls[n] for n in sorted(pulls)), caveats=caveats)


def _leave_enough(client: HostClient) -> None:
    if client.api.share_left < KEPT_FOR_SCANS:
        raise HostError("what is left of the host's rate limit is kept for scans")
