"""The keys of tickets and people, on which the histories of repositories meet."""

import re


def ticket_key(repo_url: str, reference: str) -> str:
    """`PAY-12` holds everywhere, `#12` in its repository, and `acme/lib#12` on its host."""
    if not (numbered := re.fullmatch(r"(.*)([#!]\d+)", reference)):
        return reference
    where, number = numbered.groups()
    if where.startswith("//"):
        where = where[2:]
    elif where:
        where = f"{repo_url.partition('/')[0]}/{where}"
    return (where or repo_url).lower() + number


def history_key(kind: str, name: str) -> str:
    """The key of the virtual node of an author or a ticket."""
    return f"{kind}:{name}"
