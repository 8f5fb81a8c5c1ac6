"""The text of whole definitions."""

from collections.abc import Sequence

from graphcore.code.model import Symbol
from repomesh_operations.code.loading import CodeStore, Place
from repomesh_operations.code.texts import texts_of


async def sources_of(store: CodeStore, places: Sequence[Place]) -> dict[Place, str]:
    found = {}
    for repo_id in {place.repo for place in places}:
        code = await store.repo(repo_id)
        own = [place for place in places if place.repo == repo_id]
        texts = await texts_of(store, code, (place.path for place in own))
        for place in own:
            symbol = next(iter(code.symbols_at(place.path, place.name)), None)
            if source := _span(texts.get(place.path, ""), symbol):
                found[place] = source
    return found


def _span(text: str, symbol: Symbol | None) -> str | None:
    """None if the symbol is no longer where it was scanned."""
    if symbol is None:
        return text
    span = "\n".join(text.split("\n")[symbol.line - 1 : symbol.end_line])
    return span if symbol.name.rpartition(".")[2] in span else None
