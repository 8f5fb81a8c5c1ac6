"""`repomesh neighbours`."""

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import print_json, say, warn_of
from repomesh_cli.session import ask
from repomesh_operations.agents import neighbours as asking
from repomesh_operations.agents.prompt import prompt_block
from repomesh_operations.registry.shown import RepoRequest


def neighbours(repo: str, as_json: AsJson = False) -> None:
    """Print the block that tells a coding agent about a repository's active neighbours."""
    reply = ask(asking.neighbours, RepoRequest(id=repo))
    block = prompt_block(reply)
    if as_json:
        print_json({**reply.model_dump(), "block": block})
        return
    for line in block.splitlines():
        say(line)
    warn_of(reply.gaps)
