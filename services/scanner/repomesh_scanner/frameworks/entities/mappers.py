"""Models, the functions that read and write them, and the database that they are in."""

import re

from graphcore.facts.text import literal, text
from repomesh_scanner.evaluator import types
from repomesh_scanner.evaluator.expressions import Member, name_of
from repomesh_scanner.evaluator.values import Class, Instance, Outside, String, Value, string
from repomesh_scanner.frameworks.entities.facts import (
    address_in,
    connected_by,
    django_databases,
    mapper,
)
from repomesh_scanner.frameworks.entities.tables import plural, table_of
from repomesh_scanner.frameworks.rules import (
    annotations,
    calls,
    definitions,
)
from repomesh_scanner.frameworks.selectors import (
    SITE,
    SUBJECT,
    SUBJECT_NAME,
    TARGET,
    Match,
    Selector,
    arg,
)
from repomesh_scanner.readers.schemas.prisma import stored_models


def _stored_in_repository(match: Match, repository: Value) -> list[Value]:
    """The model of `Repository<Order>`, or of a class or interface that extends one."""
    written = [repository.type] if isinstance(repository, Outside) and repository.type else []
    if isinstance(repository, Instance):
        written += [
            base for each in types.lineage(match.evaluator, repository.scope) for base in each.bases
        ]
    kinds = (each for each in written if re.search("Repository|Model|DbSet", each.short_name))
    return [
        model
        for each in kinds
        for first in each.arguments[:1]
        for model in match.evaluator.values(first)
    ]


def _prisma_model(match: Match) -> list[Value]:
    """`prisma.orderLine.create()` writes the model `OrderLine`."""
    target = getattr(match.call and match.call.callee, "target", None)
    tree = match.evaluator.tree
    models = stored_models(tree, tree.component_of(match.scope.module.path))
    name = name_of(target) if isinstance(target, Member) else ""
    stored = models.get(name[:1].upper() + name[1:]) or models.get(name)
    return [String(text(stored.table))] if stored else []


def _prisma_database(match: Match) -> list[Value]:
    tree = match.evaluator.tree
    models = stored_models(tree, tree.component_of(match.scope.module.path)).values()
    return [String(url) for url in {each.database for each in models} if url]


def _collection(model: Selector) -> Selector:
    """Of the result of `mongoose.model(name, schema, collection)`."""
    usual = model.arg(0).changed(
        lambda name: text(plural((literal(name) or "").lower())) if literal(name) else None
    )
    return model.arg(2) | model.arg(1).option("collection") | usual


def _set_named(match: Match, _: Value) -> list[Value]:
    """The model of the property that is defined, if it is a `DbSet`."""
    written = match.subject and match.subject.type
    is_set = written and written.short_name == "DbSet" and written.arguments
    return match.evaluator.values(written.arguments[0]) if written and is_set else []


def _written_target(match: Match) -> list[Value]:
    return [string(name_of(getattr(match.call and match.call.callee, "target", None)))]


def _owner_of_manager(match: Match) -> list[Value]:
    manager = getattr(match.call and match.call.callee, "target", None)
    is_manager = isinstance(manager, Member) and manager.name in ("objects", "query")
    return match.evaluator.values(getattr(manager, "target", None)) if is_manager else []


_CLASSES = SUBJECT.where(
    lambda match, value: (
        isinstance(value, Class) and match.subject and match.subject.value is value.scope
    )
).then(table_of)
_ARGUMENT = arg(0).each.then(table_of)
_OF_REPOSITORY = TARGET.then(_stored_in_repository)
_MANAGED = Selector(_owner_of_manager).then(table_of)
_SQLALCHEMY = "sqlalchemy|flask_sqlalchemy|sqlmodel"
_DJANGO_DATABASE = Selector(django_databases).member("default")
_TYPEORM = "typeorm|@nestjs/typeorm"
_MONGOOSE = "mongoose|@nestjs/mongoose"
_JPA = r"(javax|jakarta)\.persistence|org\.springframework\.data"
_GORM = r"gorm\.io|github\.com/jinzhu/gorm"
_EF = r"Microsoft\.EntityFrameworkCore|Npgsql\.EntityFrameworkCore|.*\.EntityFrameworkCore"
_SET = TARGET.where(
    lambda _, value: isinstance(value, Outside) and value.type and value.type.short_name == "DbSet"
)
_SET_MODEL = SUBJECT_NAME.then(_set_named)

RULES = (
    *mapper(
        "python",
        connected_by("create_engine create_async_engine", arg(0, "url")),
        maps={
            definitions(
                "*", needs=_SQLALCHEMY, in_files_with="__tablename__ Column mapped_column"
            ): _CLASSES,
            calls("Table", r"^(flask_)?sqlalchemy", needs=_SQLALCHEMY): arg(0),
        },
        persists={
            calls(
                "add add_all merge delete get query select insert update",
                r"^(flask_)?sql",
                needs=_SQLALCHEMY,
                loosely=r"(?i)(session|db)\.\w+\Z",
                in_files_with="session Session db select",
            ): _ARGUMENT,
            calls(
                "filter filter_by all get first get_or_404",
                needs="flask_sqlalchemy",
                in_files_with="query",
            ): _MANAGED,
        },
    ),
    *mapper(
        "python",
        address_in(_DJANGO_DATABASE, "HOST", "NAME"),
        maps={
            definitions(
                "*",
                needs=r"django\.db",
                in_files_with="models",
                in_text=r"models\.\w+(Field|Key)\(|\(models\.Model\)",
                in_paths=r"(^|/)models(\.py|/)",
            ): _CLASSES
        },
        persists={
            calls(
                "all get filter exclude create get_or_create update_or_create bulk_create "
                "select_related select_for_update",
                needs=r"django\.db",
                in_files_with="objects",
                in_text=r"\b[A-Z]\w+\.objects\.",
            ): _MANAGED,
        },
    ),
    *mapper(
        "javascript",
        Selector(_prisma_database),
        maps={},
        persists={
            calls(
                "create createMany update updateMany upsert delete deleteMany findMany "
                "findUnique findFirst findUniqueOrThrow count",
                needs="(?i:.*prisma)",
            ): Selector(_prisma_model)
        },
    ),
    *mapper(
        "javascript",
        connected_by(
            "DataSource createConnection forRoot forRootAsync",
            (given := arg(0) & arg(0).option("useFactory").result).option("url")
            | address_in(given, "host", "database"),
            "typeorm",
        ),
        maps={annotations("Entity", rf"^({_TYPEORM})", needs=_TYPEORM): _CLASSES},
        persists={
            calls(
                "save insert update upsert delete remove find findOne findBy findOneBy "
                "findAndCount createQueryBuilder",
                needs=_TYPEORM,
            ): (_OF_REPOSITORY | TARGET.made_by("getRepository").arg(0)).then(table_of),
        },
    ),
    *mapper(
        "javascript",
        connected_by(
            "connect createConnection forRoot forRootAsync",
            arg(0).not_objects | arg(0).option("useFactory").result.option("uri"),
            "mongoose",
        ),
        maps={
            calls("model", "^mongoose", needs=_MONGOOSE): _collection(
                SITE.where(lambda match, _: arg(1)(match))
            ),
            annotations("Schema", "^@nestjs/mongoose", needs=_MONGOOSE): _CLASSES,
        },
        persists={
            calls(
                "save create insertMany find findOne findById findByIdAndUpdate "
                "findOneAndUpdate updateOne updateMany deleteOne deleteMany aggregate",
                needs=_MONGOOSE,
            ): _collection(TARGET.of("^mongoose").made_by("model")) | _OF_REPOSITORY.then(table_of),
        },
    ),
    *mapper(
        "jvm",
        # The framework's own setting names it, which the resolver knows.
        Selector(lambda _: []),
        maps={
            annotations("Entity Table Document", rf"^({_JPA})", needs=_JPA): SUBJECT.where(
                lambda match, model: (
                    match.name != "Table" or not SUBJECT.annotation("Entity")(match)
                )
            ).then(table_of)
        },
        persists={
            calls(
                "save* find* delete* count* exists*",
                needs=_JPA,
                in_files_with="*Repository *repository *Repo *Dao",
            ): _OF_REPOSITORY.then(table_of),
            calls("persist merge remove find", "EntityManager", needs=_JPA): _ARGUMENT,
        },
    ),
    *mapper(
        "go",
        connected_by(
            "Open",
            arg(0).made_by("Open").arg(0)
            | arg(1).where(lambda match, _: arg(0).matching("sql|postgres")(match)),
            "gorm",
        ),
        maps={definitions("*", needs=_GORM, in_files_with="gorm TableName"): _CLASSES},
        persists={
            calls(
                "Create Save Delete First Find Take Last Model FirstOrCreate",
                rf"^({_GORM})",
                needs=_GORM,
            ): _ARGUMENT
        },
    ),
    *mapper(
        "csharp",
        connected_by("UseNpgsql UseSqlServer UseMySql UseMySQL UseOracle", arg(0)),
        maps={
            definitions("*", needs=_EF, in_files_with="DbSet"): _SET_MODEL.then(table_of)
            | SUBJECT_NAME.where(_set_named)
        },
        persists={
            calls(
                "Add AddAsync AddRange Update Remove Find FindAsync Where Include First* "
                "Single* ToListAsync AsNoTracking",
                needs=_EF,
                in_files_with="*Context *context *db *Db",
            ): _SET.type_arg().then(table_of)
            | Selector(_written_target).where(lambda match, _: _SET(match)),
        },
    ),
)
