"""The readers of deployments. Each refuses a malformed file, and keeps nothing of a good one."""

from collections.abc import Callable
from typing import Any

from graphcore.facts import Blind, FileFacts, Provide, Use
from graphcore.vocabulary import Role
from repomesh_scanner.formats import dockerfile, or_unreadable
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Reader, decode_text
from repomesh_scanner.readers.deploy import dispatch, file_names, own_file
from repomesh_scanner.readers.deploy.config import scripts
from repomesh_scanner.readers.deploy.documents import PARSERS, Kind, kind_of
from repomesh_scanner.readers.deploy.gateways import servers
from repomesh_scanner.readers.packages import catalog as packages
from repomesh_scanner.roles import role_of

MANIFESTS = tuple(p for r in packages.READERS if r.marks_component for p in r.patterns)


def _reader(
    name: str,
    patterns: tuple[str, ...],
    is_wanted: Callable[[bytes], bool],
    link: Callable[[Tree, str], dispatch.Facts],
    *,
    in_any_role: bool = False,
) -> Reader[bool]:
    """The settings of a test or an example are not those of the component around it."""

    def linked(tree: Tree, path: str, wanted: bool) -> FileFacts:
        counts = in_any_role or role_of(path) is Role.PRODUCTION
        found = list(link(tree, path)) if wanted and counts else []
        return FileFacts(
            tuple(fact for fact in found if isinstance(fact, Provide)),
            tuple(fact for fact in found if isinstance(fact, Use)),
            tuple(fact for fact in found if isinstance(fact, Blind)),
        )

    return Reader(f"deploy.{name}", patterns, bool, or_unreadable(is_wanted), linked)


def _parses(format_name: str) -> Callable[[bytes], bool]:
    return lambda content: bool(PARSERS[format_name](content))


def _mentions(*words: str) -> Callable[[bytes], bool]:
    return lambda content: any(map(decode_text(content).__contains__, words))


def _check_yaml(content: bytes) -> bool:
    """Most YAML is of no kind that is read here, and may be as malformed as it likes."""
    if kind_of(content) not in (Kind.OTHER, Kind.VALUES):
        PARSERS["yaml"](content)
    return True


def _has_forwards(content: bytes) -> bool:
    source = decode_text(content)
    return servers.is_proxy_config(source) and bool(list(servers.server_forwards(source)))


READERS: tuple[Reader[Any], ...] = (
    own_file.READER,
    _reader("yaml", file_names.YAML, _check_yaml, dispatch.link_yaml, in_any_role=True),
    _reader("properties", ("*.properties",), _parses("properties"), dispatch.link_config),
    _reader("json", file_names.JSON, _parses("json"), dispatch.link_json_or_toml),
    _reader("toml", file_names.TOML, _parses("toml"), dispatch.link_json_or_toml),
    _reader("ini", file_names.INI_AND_HOCON, _parses("properties"), dispatch.link_ini_or_hocon),
    _reader("dotenv", file_names.DOTENV, _parses("env"), dispatch.link_dotenv),
    _reader("image", dockerfile.PATTERNS, bool, dispatch.link_image),
    _reader("procfile", file_names.PROCFILE, bool, dispatch.link_procfile),
    _reader("script", file_names.SCRIPTS, scripts.sets_variables, dispatch.link_script),
    _reader("tyk", file_names.TYK, _mentions('"listen_path"'), dispatch.link_tyk),
    _reader("names", MANIFESTS, lambda _: True, dispatch.link_manifest),
    _reader("proxy", file_names.PROXY, _has_forwards, dispatch.link_proxy),
    _reader("aspire", file_names.ASPIRE, _mentions(".Add"), dispatch.link_aspire, in_any_role=True),
    _reader(
        "development-server",
        file_names.DEVELOPMENT_SERVER,
        _mentions("roxy", "PROXY", "target", "rewrites"),
        dispatch.link_development_server,
    ),
)
