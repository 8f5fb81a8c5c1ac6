"""Options that many commands take."""

from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]
Environment = Annotated[
    str | None, typer.Option("--env", help="Only the service links that hold in this environment.")
]
