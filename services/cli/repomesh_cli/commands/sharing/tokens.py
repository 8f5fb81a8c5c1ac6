"""`repomesh token`."""

from datetime import UTC, datetime, timedelta
from typing import Annotated
from uuid import UUID

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import moment, report, report_list
from repomesh_cli.session import ask, ask_all
from repomesh_operations.access import tokens
from repomesh_operations.core.fields import PageRequest

app = typer.Typer(help="Create, list and revoke bearer tokens.", no_args_is_help=True)


@app.command()
def create(
    name: Annotated[str | None, typer.Option(help="What it is for.")] = None,
    member: Annotated[
        str | None, typer.Option(help="Act as this person. Without it, a service token.")
    ] = None,
    admin: Annotated[bool, typer.Option("--admin", help="A service token as ADMIN.")] = False,
    operator: Annotated[
        bool, typer.Option("--operator", help="An ADMIN that may also create organisations.")
    ] = False,
    read_only: Annotated[bool, typer.Option("--read-only", help="It changes nothing.")] = False,
    days: Annotated[int | None, typer.Option(min=1, max=36000, help="Expire after.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print a new token. It is not stored, so this is the only copy."""
    request = tokens.TokenRequest(
        name=name,
        member=member,
        admin=admin,
        operator=operator,
        read_only=read_only,
        expires_at=datetime.now(UTC) + timedelta(days=days) if days else None,
    )
    reply = ask(tokens.create_token, request)
    report(reply, as_json, reply.token)


@app.command("list")
def list_tokens(as_json: AsJson = False) -> None:
    """List your tokens; as an ADMIN, all of the organisation's."""
    report_list(
        ask_all(tokens.list_tokens, PageRequest()),
        as_json,
        ("id", "name", "holder", "expires", "revoked"),
        lambda t: (t.id, t.name, tokens.holder_of(t), moment(t.expires_at), moment(t.revoked_at)),
    )


@app.command()
def revoke(
    token_id: Annotated[UUID, typer.Argument(help="As `repomesh token list` shows it.")],
    as_json: AsJson = False,
) -> None:
    """Revoke a token, at once."""
    report(ask(tokens.revoke_token, tokens.RevokeRequest(token_id=token_id)), as_json, "Revoked.")
