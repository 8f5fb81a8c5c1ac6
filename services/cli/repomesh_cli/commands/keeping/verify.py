"""`repomesh verify`. It opens no store and no connection."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer
from pydantic import TypeAdapter, ValidationError

from graphcore.errors import RepomeshError
from graphcore.snapshots.proofs import Proof, Root
from repomesh_cli.commands.options import AsJson
from repomesh_cli.files import read_limited
from repomesh_cli.output import note, print_json, say
from repomesh_resolver.integrity import verify as verifier
from repomesh_scanner.reader import decode_text

MAX_BYTES = 64 * 2**20


def verify(
    proof: Annotated[Path, typer.Argument(help="What `repomesh prove` wrote.")],
    roots: Annotated[
        Path, typer.Option(help="What `repomesh roots --json` wrote, from a store that you trust.")
    ],
    as_json: AsJson = False,
) -> None:
    """Check a proof against trusted roots, offline. It exits 1 if the proof does not hold."""
    try:
        trusted = TypeAdapter(list[Root]).validate_json(decode_text(read_limited(roots, MAX_BYTES)))
    except ValidationError as error:
        raise RepomeshError(f"{roots} is not a list of roots: {_first_fault(error)}") from None
    try:
        offered = Proof.model_validate_json(decode_text(read_limited(proof, MAX_BYTES)))
        statements = asyncio.run(verifier.verify(offered, trusted))
    except (ValidationError, verifier.BadProofError) as error:
        cause = _first_fault(error) if isinstance(error, ValidationError) else str(error)
        if as_json:
            print_json({"valid": False, "cause": cause})
        note(f"The proof does not hold: {cause}")
        raise typer.Exit(1) from None
    if as_json:
        print_json({"valid": True, "claim": offered.claim, "statements": statements})
    else:
        for statement in statements:
            say(statement)


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return ": ".join(filter(None, (".".join(map(str, fault["loc"])), fault["msg"])))
