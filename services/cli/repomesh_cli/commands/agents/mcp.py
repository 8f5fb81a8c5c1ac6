"""`repomesh mcp`."""

import asyncio
import json
import os
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from graphcore.identity.urls import without_credentials
from graphcore.settings import Settings

# These choose the store, and hold no secret.
_PASSED_ON = ("REPOMESH_HOME", "REPOMESH_ORGANISATION")


def mcp(
    print_config: Annotated[
        bool, typer.Option("--print-config", help="Print the lines that set up common clients.")
    ] = False,
) -> None:
    """Serve coding agents over MCP on stdin and stdout, from the store or from REPOMESH_URL."""
    if print_config:
        print(_configuration(Settings()))
        return
    from repomesh_cli.stdio import serve

    with suppress(KeyboardInterrupt):
        asyncio.run(serve())


def _configuration(settings: Settings) -> str:
    # Desktop clients start with a bare PATH, and in any folder.
    program = shutil.which("repomesh", path=Path(sys.executable).parent) or "repomesh"
    env = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    if "REPOMESH_HOME" in env:
        env["REPOMESH_HOME"] = str(settings.home.resolve())
    if settings.url:
        env = {"REPOMESH_URL": without_credentials(settings.url), "REPOMESH_TOKEN": "YOUR_TOKEN"}
    elif settings.database_url:
        env["REPOMESH_DATABASE_URL"] = "YOUR_DATABASE_URL"
    entry = {"command": program, "args": ["mcp"], **({"env": env} if env else {})}
    flags = [word for name, value in env.items() for word in ("--env", f"{name}={value}")]
    command = shlex.join(["mcp", "add", "repomesh", *flags, "--", program, "mcp"])
    blocks = {
        "Claude Code": f"claude {command}",
        "Codex": f"codex {command}",
        "Cursor (.cursor/mcp.json), Claude Desktop, Gemini CLI and Windsurf": json.dumps(
            {"mcpServers": {"repomesh": entry}}
        ),
        "VS Code (.vscode/mcp.json)": json.dumps(
            {"servers": {"repomesh": {"type": "stdio"} | entry}}
        ),
    }
    return "\n\n".join(f"# {client}\n{lines}" for client, lines in blocks.items())
