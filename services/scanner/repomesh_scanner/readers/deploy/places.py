"""Which code a build, an image or a file's name stands for."""

import re
from collections.abc import Iterable

from graphcore.facts import ROOT, is_under
from graphcore.identity.deployment import stem
from graphcore.vocabulary import Role
from repomesh_scanner.code.languages import LANGUAGES
from repomesh_scanner.formats import dockerfile
from repomesh_scanner.frameworks.other_languages import EXTENSIONS as OTHER_LANGUAGES
from repomesh_scanner.frameworks.pages import EXTENSIONS as PAGES
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above, join, query
from repomesh_scanner.patterns import matcher
from repomesh_scanner.programs.commands import files_named
from repomesh_scanner.programs.entries import Program
from repomesh_scanner.programs.owners import programs_in, service_of
from repomesh_scanner.regexes import regex
from repomesh_scanner.roles import role_of

_MAX_IMAGE_LENGTH = 1000
_UNTELLING_FOLDER = regex(
    r"\.*|src|source|app|main|\.?docker(files)?|build|deploy(ments?)?|ci|cmd|conf(ig)?s?|conf\.d"
    r"|templates|sites-\w+|etc|charts?|helm|k8s|kubernetes",
    re.IGNORECASE,
)
_ENVIRONMENT = regex(
    r"(dev(elop(ment)?)?|local(host)?|test(ing)?|ci|qa|uat|int|sit|stag(e|ing)|stg|pre-?prod|prd"
    r"|prod(uction)?|live|docker|compose|k8s|kubernetes|cloud|aws|gcp|azure|sandbox|demo|native)"
    r"([-_](eu|us|ap|\d)[\w-]*)?",
    re.IGNORECASE,
)
# Finished products: whatever such a container is called, it runs none of the organisation's code.
_PRODUCT = regex(
    r"(cp-|opentelemetry-|eclipse-|azure-)?(postgres(ql)?|postgis|pgvector|timescaledb|mysql|mariadb"
    r"|mongo(db)?|redis|valkey|memcached|rabbitmq|kafka|zookeeper|redpanda|nats|mosquitto|activemq"
    r"|elasticsearch|opensearch|kibana|logstash|cassandra|clickhouse|couchdb|neo4j|influxdb|mssql"
    r"|keycloak|vault|consul|etcd|minio|localstack|dynamodb|zipkin|jaeger|all-in-one|grafana|loki"
    r"|prometheus|collector|mailhog|mailpit|maildev|wiremock|mockserver|adminer|pgadmin4?|flagd)"
    r"(-(local|alpine|server|stack|streaming|contrib|express|exporter|ui|slim|mock))*"
)
# JavaScript is left out, since it is often compiled from other files.
_SCRIPT = regex(r"\w\.(py|rb|php)\b")
_NAME_IN_TAG = regex(r":([a-z]+(?:-[a-z]+)+?)(?:-(?:latest|v?\d[\w.]*))?\Z")
_PROXIES = "nginx(-unprivileged)?|openresty|httpd|envoy|traefik|caddy|haproxy|kong|krakend"
# These say nothing of what runs on them.
_BASE = regex(
    "node|python|golang|ruby|php|openjdk|eclipse-temurin|maven|gradle|alpine|ubuntu|debian|busybox"
    f"|sdk|aspnet|{_PROXIES}"
)


def is_environment(label: str) -> bool:
    return bool(_ENVIRONMENT.fullmatch(label))


def environment_among(labels: Iterable[str]) -> str:
    """The last that names one. `k8s` in a path says only what the files are."""
    found = (x.lower() for x in labels if is_environment(x) and x not in ("k8s", "kubernetes"))
    return ("", *found)[-1]


def telling_name(folder: str) -> str | None:
    """The last name of a folder that is not one such as `src` or `docker`."""
    names = reversed(folder.removesuffix(".git").split("/"))
    return next((name for name in names if not _UNTELLING_FOLDER.fullmatch(name)), None)


def image_name(image: str) -> str:
    """Without the registry, the tag and any variable."""
    bare = re.sub(r"\$\{\w+:?-([^{}]*)\}", r"\1", image[:_MAX_IMAGE_LENGTH])
    bare = re.sub(r"\$\{[^{}]*\}|\{\{.*?\}\}|\$\w+", "", bare).partition("@")[0]
    return bare.rpartition("/")[2].partition(":")[0].strip("-_ ").lower()


def is_product(image: str) -> bool:
    return bool(_PRODUCT.fullmatch(image_name(image))) or "/mssql/" in image


def code_names(image: str, *names: str | None) -> tuple[str, ...]:
    """What may name a container's code, best first."""
    if is_product(image):
        return ()
    own = None if _BASE.fullmatch(image_name(image)) else image_name(image)
    # One repository of a registry may hold several services, as `shop:orders-api-1.2` does.
    tagged = _NAME_IN_TAG.search(image[:_MAX_IMAGE_LENGTH]) if own else None
    return tuple(dict.fromkeys(filter(None, (own, *names, tagged and tagged[1]))))


@query
def component_folders(tree: Tree) -> tuple[str, ...]:
    return tuple(sorted(f for f in tree.component_folders() if role_of(f"{f}/") is Role.PRODUCTION))


@query
def has_dockerfile(tree: Tree, folder: str) -> bool:
    return any(map(matcher(dockerfile.PATTERNS), tree.files_in(folder)))


def deployable_of(tree: Tree, path: str) -> str:
    """A proxy has no manifest, so outside every package its own folder is its component."""
    component = service_of(tree, path)
    if component != ROOT:
        return component
    folders = [
        f for f in folders_above(path) if not _UNTELLING_FOLDER.fullmatch(f.rpartition("/")[2])
    ]
    built = [folder for folder in folders if has_dockerfile(tree, folder)]
    # A manifest at the root may be that of a workspace, or of several programs.
    is_a_monorepo = len(component_folders(tree)) > 2 or programs_in(tree, ROOT)
    is_one_application = has_dockerfile(tree, ROOT) or (
        ROOT in component_folders(tree) and not is_a_monorepo
    )
    return next(iter(built or ([] if is_one_application else folders)), ROOT)


def lacks_its_script(tree: Tree, context: str, command: str) -> bool:
    """Whether a command runs a script of a language of which a build context has no file."""
    script = _SCRIPT.search(command)
    return script is not None and not any(is_under(x, context) for x in tree.glob(f"*.{script[1]}"))


@query
def _sources(tree: Tree) -> tuple[str, ...]:
    """A manifest may stay behind where the code has moved out."""
    patterns = [pattern for language in LANGUAGES for pattern in language.patterns]
    patterns += (f"*.{extension}" for extension in f"{OTHER_LANGUAGES} {PAGES}".split())
    return tree.glob(*patterns)


def builds_others(
    tree: Tree, context: str, dockerfile_path: str, bases: list[str], *, is_mounted: bool
) -> bool:
    """Whether a Dockerfile is for code that is in another repository."""
    beside = filter(matcher(dockerfile.PATTERNS), tree.files_in(folder_of(dockerfile_path)))
    return (
        (is_mounted or len(list(beside)) > 1)
        and not (
            any(is_under(folder, context) for folder in component_folders(tree))
            and any(is_under(path, context) for path in _sources(tree))
        )
        and not any(re.search(_PROXIES, base) for base in bases)
    )


@query
def built_folder(tree: Tree, context: str, dockerfile_path: str, name: str) -> str:
    """The code that an image is built from. A monorepo's builds all have its root as context."""
    home = folder_of(dockerfile_path)
    inside = [folder for folder in component_folders(tree) if is_under(folder, context)]
    if home == context != ROOT or (home != context and any(is_under(f, home) for f in inside)):
        return home
    around = tree.component_of(dockerfile_path)
    if around != context and around in inside:
        return around
    named = [f for f in inside if stem(name) and stem(telling_name(f) or "") == stem(name)]
    if len(named) == 1:
        return named[0]
    # A folder of the service's name among the others is its own, though it has no manifest.
    is_beside = any(folder_of(folder) == folder_of(home) for folder in inside)
    if is_beside and stem(name) and stem(telling_name(home) or "") == stem(name):
        return home
    is_proxy = any(
        re.search(r"nginx|envoy|\.conf\b|Caddyfile|haproxy|traefik", f.rpartition("/")[2])
        for f in tree.files_in(home)
    )
    return deployable_of(tree, dockerfile_path) if is_proxy else context


def program_run(tree: Tree, folder: str, name: str, clues: Iterable[str]) -> str:
    """Of the programs of a package, the one that the first clue to name only one names."""
    programs = programs_in(tree, folder)
    for clue in clues if programs else ():
        names = {name.rstrip("/") for name in files_named(clue)}
        names |= {join(folder, name) for name in names}
        named = [
            program.place
            for program in programs
            if not names.isdisjoint(program.entries)
            or (program.place != folder and any(_is_of(name, program) for name in names))
        ]
        if len(named) == 1:
            return named[0]
    alike = [p.place for p in programs if (stem(p.name) or p.name) == (stem(name) or name)]
    return alike[0] if len(alike) == 1 else folder


def _is_of(word: str, program: Program) -> bool:
    """`apps/orders/dist/main`, `/bin/orders` or `Dockerfile.orders`."""
    last, parts = program.place.rpartition("/")[2], word.rpartition("/")[2].split(".")
    return is_under(word, program.place) or not {program.name, last}.isdisjoint(parts)
