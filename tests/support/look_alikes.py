"""Run a sample of the framework rules again in forms that must give nothing.

They are the sample in comments, in a test folder, with its names imported from another library,
and with those names beside an import of the real one.
"""

import re
from contextlib import contextmanager
from unittest.mock import patch

from repomesh_scanner.code.languages import is_source, language_of
from repomesh_scanner.frameworks import matching
from tests.support.linking import link_repo

# The rules that have fired on a sample and on none of its look-alikes.
TRIED = set()

# By family: a statement that imports, with its library in the group, and another library's name.
_IMPORTS = {
    "python": (r"(?m)^ *(?:from (\w[\w.]*) import (?:\([^)]*\)|.*)|import (\w.*))", "acme"),
    "javascript": (
        r"""(?:\bimport\b[^;"'(]*|(?:\b(?:const|let|var) [^=;]*= *)?\brequire\()"""
        r"""["']([^."'][^"']*)["']\)?""",
        "acme",
    ),
    "go": (r'\bimport (\([^)]*\)|[\w. ]*"[^"]*")', "acme.dev/other"),
    "jvm": (r"\bimport (?:static )?((?:[a-z]\w*\.)+)[\w.*]+;?", "acme.other."),
    "csharp": (r"\busing (?:static )?([\w.]+);", "Acme.Other"),
    "rust": (r"\buse (?!crate|super|self)(\w+)::[^;]*;", "acme"),
    "ruby": (r"""\brequire ["']([^"']*)["']""", "acme"),
    "php": (r"\buse ((?:\w+\\)+)[^;]*;", "Acme\\Other\\"),
}
# The rules that no import decides, by their first family and the first name of their site.
_WITH_NO_IMPORT = {
    "csharp": "HttpGet Route MapGet MapMethods UsePathBase UseUrls MapForwarder GetAsync WithUrl "
    "AddHttpClient GetFromJsonAsync SendAsync *IntegrationEvent *IntegrationEventHandler "
    "DownloadString*",
    "go": "NewClient",
    "javascript": "fetch $fetch open EventSource Configuration GET default defineEventHandler "
    "$resource *TOPIC*",
    "jvm": "GetExchange RequestLine openConnection setBaseUrl WebServlet QueryMapping "
    "SchemaMapping SendTo EnableZuulProxy",
    "php": "getenv Route curl_init curl_setopt file_get_contents",
    "python": "gql add_*Servicer_to_server pubsubname *Publisher *Listener const",
    "ruby": "get resources port new",
}
# Those that a word in any import wakes, as in `./cart_grpc_pb` or `acme.ConsulClient`.
_BY_ANY_IMPORT = {
    "javascript": "*Client addService *ControllerMethods create getInstancesByAppId",
    "jvm": "*ImplBase *Client getHealthServices",
    "python": "*Client publish* subscribe* init",
}
_GO_IMPORT = re.compile(r'(?:([\w.]+) +)?"[^"]*?([^"/]+)(?:/v\d+)?"')
_MANIFEST = re.compile(
    r"(Gemfile|composer\.json|Cargo\.toml|package\.json|pom\.xml|proj|\.gradle)\Z"
)


@contextmanager
def recording():
    """Yield the rules that state a fact meanwhile, each with a line at which it does."""
    fired, findings = {}, matching._findings

    def recorded(rule, match):
        for finding in findings(rule, match):
            fired[rule] = f"{match.scope.module.path}:{match.line} {match.name}"
            yield finding

    with patch.object(matching, "_findings", recorded):
        yield fired


@contextmanager
def with_look_alikes(files):
    """No rule that fires in the block may fire on a look-alike of these files."""
    with recording() as fired:
        yield
    if not fired:
        return
    commented, foreign = _each_source(files, _in_comments), _each_source(files, _reimported)
    sources = list(filter(is_source, files))
    assert _fired_on(commented) == [], "in comments"
    # Production code keeps the imports, so that the rules are awake.
    assert _fired_on(commented | {f"tests/{p}": files[p] for p in sources}) == [], "in tests"
    without = {path: source for path, source in foreign.items() if not _MANIFEST.search(path)}
    assert _fired_on(without, _needs_its_library) == [], "from another library"
    if any(map(_traces_its_library, fired)):
        imports = {re.sub(r"[^/]+\Z", r"other_\g<0>", p): commented[p] for p in sources}
        assert _fired_on(foreign | imports, _traces_its_library) == [], "beside the library"
    TRIED.update(fired)


def _fired_on(files, counts=bool):
    with recording() as fired:
        link_repo(files)
    return [place for rule, place in fired.items() if counts(rule)]


def _needs_its_library(rule):
    conventions = _BY_ANY_IMPORT if rule.site.needs else _WITH_NO_IMPORT
    return rule.site.names.split()[0] not in conventions.get(rule.families[0], "").split()


def _traces_its_library(rule):
    """Other rules take a class's name, or a receiver that cannot be traced, for the library's."""
    return rule.site.of.startswith("^") and not rule.site.loosely and _needs_its_library(rule)


def _each_source(files, change):
    return {
        path: change(language_of(path).family, source) if is_source(path) else source
        for path, source in files.items()
    }


def _in_comments(family, source):
    """The imports stay. No line starts as a comment, so only the parser can tell that it is one."""
    imports = [found[0].strip() for found in re.finditer(_IMPORTS[family][0], source)]
    start = "x = 0  # " if family in ("python", "ruby") else "/**/ // "
    lines = (start + line for line in source.replace("?>", "").split("\n"))
    return "\n".join(("<?php" * (family == "php"), *imports, *lines, ""))


def _reimported(family, source):
    """The same names, taken from a library that no rule knows."""
    pattern, other = _IMPORTS[family]
    if family == "rust":
        # A path may start with a crate anywhere.
        return re.sub(r"(?<![\w:.])(?!std|crate|self|super)[a-z]\w*(?=::)", other, source)
    if family == "php":
        source = re.sub(r"(?<=new )\\?\w+(?=\\)", "Acme", source)

    def replaced(found):
        library = found[found.lastindex]
        if family == "go":
            new = _GO_IMPORT.sub(lambda m: f'{m[1] or _go_name(m[2])} "{other}"', library)
        elif found.lastindex == 2:
            names = (re.search(r"(?:.* as )?(\w+)", each)[1] for each in library.split(","))
            new = ", ".join(f"{other} as {name}" for name in names)
        else:
            new = other
        start, end = (at - found.start() for at in found.span(found.lastindex))
        return found[0][:start] + new + found[0][end:]

    return re.sub(pattern, replaced, source)


def _go_name(last):
    return re.split(r"\W", last.removeprefix("go-"))[0]
