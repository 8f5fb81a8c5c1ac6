"""One rule for each way of depending: a pure function of a question and the index."""

from collections.abc import Callable

from graphcore.vocabulary import Via
from repomesh_resolver.core.index import Index
from repomesh_resolver.core.model import Answer, Question
from repomesh_resolver.core.rules import infra
from repomesh_resolver.core.rules.images import resolve_image
from repomesh_resolver.core.rules.packages import resolve_package
from repomesh_resolver.core.rules.repos import resolve_repo
from repomesh_resolver.core.rules.services.data import resolve_data
from repomesh_resolver.core.rules.services.http import resolve_http
from repomesh_resolver.core.rules.services.messages import resolve_message
from repomesh_resolver.core.rules.services.rpc import resolve_graphql, resolve_grpc
from repomesh_resolver.core.rules.symbols import resolve_symbol
from repomesh_resolver.core.rules.teams import resolve_handle

RULES: dict[Via, Callable[[Question, Index], Answer]] = {
    Via.PACKAGE: resolve_package,
    Via.SYMBOL: resolve_symbol,
    Via.SUBMODULE: resolve_repo,
    Via.HTTP: resolve_http,
    Via.GRPC: resolve_grpc,
    Via.GRAPHQL: resolve_graphql,
    Via.MESSAGE: resolve_message,
    Via.DATA: resolve_data,
    Via.CODEOWNERS: resolve_handle,
    Via.CI: infra.resolve_source,
    Via.TERRAFORM: infra.resolve_terraform,
    Via.HELM: infra.resolve_helm,
    Via.CATALOG: infra.resolve_entity,
    Via.IMAGE: resolve_image,
}
