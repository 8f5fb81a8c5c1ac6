"""MCP over stdio. This process is on the agent's machine, so it can check a working tree."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from mcp.server.stdio import stdio_server
from pydantic import Field, ValidationError

from graphcore.logs import log_libraries_as_json
from graphcore.model import Model
from graphcore.settings import Settings
from repomesh_api.errors import refusal_of_fields
from repomesh_api.mcp.server import create_server
from repomesh_api.mcp.tools import TOOLS
from repomesh_cli.session import Session, open_asker
from repomesh_operations.core.operation import Asker
from repomesh_operations.questions.check.diffs import DiffRequest, check_diff
from repomesh_operations.questions.check.model import Checked

_CHECK = (
    f"{check_diff.function.__doc__} It compares the working tree at `path` with `base`. To check "
    "a change that is not on disk, give `repo`, a commit's id as `base`, and `diff`."
)


class CheckArguments(Model):
    base: str = Field(default="HEAD", description="What the change will be merged into.")
    path: str = Field(default=".", description="A checkout. Give it in full if in doubt.")
    repo: str | None = Field(default=None, description="Its name, if its origin does not tell.")
    diff: str | None = None


async def serve() -> None:
    log_libraries_as_json()
    tools = [
        replace(tool, description=_CHECK, request=CheckArguments, run=_check)
        if tool.name == "check"
        else tool
        for tool in TOOLS
    ]

    async with open_asker() as opened, stdio_server() as (incoming, outgoing):
        asker = replace(opened, caches={}) if isinstance(opened, Session) else opened
        server = create_server(tools, lambda _: asker)
        await server.run(incoming, outgoing, server.create_initialization_options())


async def _check(asker: Asker, arguments: CheckArguments) -> Checked:
    if arguments.diff is not None:
        try:
            request = DiffRequest.model_validate(dict(arguments))
        except ValidationError as error:
            raise refusal_of_fields(error.errors()) from None
        return await asker.ask(check_diff, request)
    # Imported here so that the server starts without the scanner.
    from repomesh_cli.checking import Wanted, check_folders
    from repomesh_scanner.scan.workers import Workers

    wanted = Wanted([Path(arguments.path).expanduser()], [arguments.base], repo=arguments.repo)
    with closing(Workers(Settings().workers)) as workers:
        return await check_folders(asker, workers, wanted)
