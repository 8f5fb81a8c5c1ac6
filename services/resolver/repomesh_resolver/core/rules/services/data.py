"""Link the components that map one table of one database."""

from graphcore.addresses import parse_address
from graphcore.facts.services import Entity
from graphcore.facts.text import Hole, HoleKind, Text, text
from graphcore.identity.services import PARAMETER
from repomesh_resolver.core.index import Index, remembered
from repomesh_resolver.core.model import Answer, Question, linked
from repomesh_resolver.core.rules.services import answers
from repomesh_resolver.core.rules.services.hosts import workloads_at
from repomesh_resolver.core.rules.services.settings import fillings
from repomesh_resolver.core.rules.services.sites import Site, site_of

# Where frameworks and habit keep a component's database, for a model that does not name its own.
_USUAL_DATABASES: tuple[Text, ...] = (
    *(
        (Hole(HoleKind.ENV, name),)
        for name in (
            *("DATABASE_URL", "DATABASE_URI", "DB_URL", "SQLALCHEMY_DATABASE_URI", "MONGO_URL"),
            *("MONGO_URI", "MONGODB_URI", "SPRING_DATASOURCE_URL", "SPRING_R2DBC_URL"),
            *("SPRING_DATA_MONGODB_URI", "QUARKUS_DATASOURCE_JDBC_URL"),
            *("ConnectionStrings__DefaultConnection", "ConnectionStrings__Default"),
        )
    ),
    *(
        text("db://", Hole(HoleKind.ENV, host), "/", Hole(HoleKind.ENV, name))
        for host, name in (
            *(("DB_HOST", "DB_NAME"), ("DB_HOST", "DB_DATABASE"), ("PGHOST", "PGDATABASE")),
            *(("POSTGRES_HOST", "POSTGRES_DB"), ("MYSQL_HOST", "MYSQL_DATABASE")),
            ("DATABASE_HOST", "DATABASE_NAME"),
        )
    ),
)


def resolve_data(question: Question, index: Index) -> Answer:
    entity = question.traits
    assert isinstance(entity, Entity)
    caller = answers.caller_of(question)
    others = [
        (site_of(offer), offer.traits)
        for offer in index.find(question.key)
        if isinstance(offer.traits, Entity) and site_of(offer) != caller
    ]
    mine = _databases(index, caller, entity.database) if others else []
    found = [
        answers.in_environment(here or there, linked(answers.link_to(site, question.key)))
        for database, here in mine
        for site, theirs in others
        for other, there in _databases(index, site, theirs.database)
        if database == other and (here == there or not here or not there)
    ]
    return answers.for_role(question, answers.joined(found))


@remembered
def _databases(index: Index, site: Site, given: Text | None) -> list[tuple[object, str]]:
    """Each database that is known apart from all others, with its environment."""
    found: list[tuple[object, str]] = []
    for candidate in (given,) if given else _USUAL_DATABASES:
        for (url,), environment, running in fillings(index, site, candidate):
            scheme, host, _, path, _ = address = parse_address(url)
            # Everyone has a localhost, and a file or an in-memory database is its owner's alone.
            if host and scheme and path and PARAMETER not in path and not address.is_local:
                # Many Compose projects each have their own `db`.
                servers = workloads_at(index, site, running, host)
                stacks = frozenset((repo.id, workload.stack) for repo, workload in servers)
                if stacks or "." in host or running:
                    home = stacks or ("" if "." in host or not running else running.repo.id)
                    found.append(((home, host, path[0].lower()), environment))
    return found
