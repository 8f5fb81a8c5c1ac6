"""`repomesh roots` and `repomesh prove`."""

from typing import Annotated

import typer

from graphcore.errors import RepomeshError
from graphcore.vocabulary import Via
from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import note, print_json, table
from repomesh_cli.session import ask
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.fields import Nothing
from repomesh_operations.snapshots import proofs


def roots(as_json: AsJson = False) -> None:
    """Show each repository's root. With --json, this is the file that `verify --roots` trusts."""
    found = ask(proofs.roots, Nothing()).data
    if as_json:
        print_json(found)
    else:
        table(((root.repo, root.root) for root in found), header=("repo", "root"))


def prove(
    repo: Annotated[str, typer.Argument(help="The dependent repository.")],
    provider: Annotated[str | None, typer.Argument(help="The one that it depends on.")] = None,
    absent: Annotated[str | None, typer.Option(help="Prove that it does not use this key.")] = None,
    via: Annotated[Via | None, typer.Option(help="Prove a link of this kind.")] = None,
    as_json: AsJson = True,
) -> None:
    """Write a proof as JSON. It exits 1 if the snapshots do not bear the claim out."""
    try:
        if provider and not absent:
            request = proofs.LinkProofRequest(dependent=repo, provider=provider, via=via)
            print_json(ask(proofs.prove_depends, request))
        elif absent and not provider:
            print_json(ask(proofs.prove_absent, proofs.AbsenceProofRequest(repo=repo, key=absent)))
        else:
            raise RepomeshError("Give either a second repository or --absent KEY.")
    except RefusalError as refusal:
        if refusal.code != proofs.NOT_PROVABLE:
            raise
        note(str(refusal))
        raise typer.Exit(1) from None
