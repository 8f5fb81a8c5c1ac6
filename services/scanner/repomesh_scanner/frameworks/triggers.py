"""Choose the rules worth trying on a file, without parsing it."""

import re
from fnmatch import translate
from functools import cache, lru_cache

from graphcore.identity.keys import Ecosystem
from repomesh_scanner.code.languages import FAMILIES, language_of, production_sources
from repomesh_scanner.evaluator import spelling
from repomesh_scanner.evaluator.expressions import COMPUTED
from repomesh_scanner.evaluator.mentions import Sieve, hashed, words_of
from repomesh_scanner.frameworks.catalog import RULES
from repomesh_scanner.frameworks.clues import COMMON, clues_of, imports_of
from repomesh_scanner.frameworks.leads.code import sightings_in
from repomesh_scanner.frameworks.readers import Mentions
from repomesh_scanner.frameworks.rules import On, Rule, Site
from repomesh_scanner.linking.tree import Tree, kept_query, query
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.packages.lookup import packages_in

_COMMON = frozenset(COMMON.encode().split())
_HINT = re.compile(
    rb"""(?i)["'`}]/|\w/[\w{$]|ur[il]|client|session|http|api|route|endpoint|app\.|server|axios"""
)
# A copy of a browser library among a project's own files.
_LIBRARY_BANNER = re.compile(r"(?s)\A\s*/\*(?:!|.*@license)|\(function ?\((global|root), ?factory")
_LIBRARY_BYTES = 30_000
# In these, code uses packages without importing them.
_AUTOLOADED = (Ecosystem.GEM, Ecosystem.NUGET, Ecosystem.COMPOSER, Ecosystem.CARGO)


def read(content: bytes) -> Mentions:
    if len(content) > _LIBRARY_BYTES and _LIBRARY_BANNER.search(decode_text(content[:500])):
        return Mentions(is_a_copy=True)
    source, words = words_of(content)
    starting = _starters().among(words)
    found = {word for word in starting if word not in _COMMON or _is_hinted(source, word)}
    for trigger, (needed, pattern) in _trigger_texts().items():
        if any(_on_a_line_with(word, pattern, source) for word in words & needed):
            found.add(trigger)
    return Mentions(
        hashed(words), sorted(word.decode() for word in found), sightings_in(content, words)
    )


def _on_a_line_with(word: bytes, pattern: re.Pattern[bytes], source: bytes) -> bool:
    end = 0
    while (at := source.find(word, end)) >= 0:
        end = source.find(b"\n", at) + 1 or len(source)
        if pattern.search(source, source.rfind(b"\n", 0, at) + 1, end):
            return True
    return False


def _is_hinted(source: bytes, word: bytes) -> bool:
    for use in re.finditer(word + rb"""\b ?[(<"':{]\s*[^\n]{0,100}""", source):
        start = max(source.rfind(b"\n", 0, use.start()), use.start() - 60, 0)
        if _HINT.search(source, start, use.end()):
            return True
    return False


@cache
def _starters() -> Sieve:
    """Of the words that start a rule."""
    sites = (rule.site for rule in RULES if not rule.site.in_text)
    names = {name for site in sites for name in (site.in_files_with or site.names).split()}
    plain = {name.encode() for name in names if "*" not in name}
    globs = sorted(name for name in names if "*" in name)
    # Few words hold the longest fixed piece of any glob.
    pieces = re.compile("|".join(re.escape(max(x.split("*"), key=len)) for x in globs).encode())
    whole = re.compile("|".join(map(translate, globs)).encode())
    return Sieve(lambda word: word in plain or (pieces.search(word) and whole.match(word)))


@cache
def _trigger_texts() -> dict[bytes, tuple[set[bytes], re.Pattern[bytes]]]:
    return {
        site.text_trigger.encode(): (
            set((site.in_files_with or site.names).encode().split()),
            re.compile(site.in_text.encode()),
        )
        for site in (rule.site for rule in RULES)
        if site.in_text
    }


def rules_for(tree: Tree, path: str) -> list[Rule]:
    family = language_of(path).family
    awake = _awake(tree, family)
    clues = clues_of(tree, path)
    wanted = {position for word in clues.triggers for position in _started_by(awake, word)}
    if maybe := {at for word in clues.common for at in _started_by(awake, word)} - wanted:
        own = "\n".join((*imports_of(tree, path), *clues.crates))
        wanted.update(at for at in maybe if _is_in(RULES[at].site.needs or "(?!)", own))
    rules = [
        rule
        for rule in map(RULES.__getitem__, sorted(wanted))
        if not rule.site.in_paths or re.search(rule.site.in_paths, path)
        if not rule.site.in_importers or _is_in(rule.site.needs, "\n".join(imports_of(tree, path)))
        if not rule.site.only_if or rule.site.only_if(tree, path)
    ]
    # Once the file is parsed for one rule, the others soon see that they have no site.
    words = [*clues.triggers, *clues.common]
    return rules if any(_may_have_site(tree, path, each.site, words) for each in rules) else []


def _may_have_site(tree: Tree, path: str, site: Site, words: list[str]) -> bool:
    if site.in_text or site.on not in (On.CALL, On.BASE):
        return True
    test = spelling.may_call if site.on is On.CALL else spelling.may_extend
    if site.in_files_with:
        # Its names are no triggers, so which of them the file holds was not noted.
        return "*" in site.names or COMPUTED in site.names or test(tree, path, *site.names.split())
    return test(tree, path, *filter(site.is_named, words))


@lru_cache(maxsize=8192)
def _started_by(awake: frozenset[int], word: str) -> list[int]:
    return [position for position in awake if RULES[position].site.is_started_by(word)]


@kept_query(frozenset[int])
def _awake(tree: Tree, family: str) -> frozenset[int]:
    imported = "\n".join(_imports_by_component(tree, family).values())
    rules = [(at, rule.site.needs) for at, rule in enumerate(RULES) if family in rule.families]
    met = {needs for needs in {needs for _, needs in rules} if _is_in(needs, imported)}
    return frozenset(position for position, needs in rules if needs in met)


@query
def component_imports(tree: Tree, family: str, component: str, needs: str) -> bool:
    return _is_in(needs, _imports_by_component(tree, family).get(component, ""))


def _is_in(needs: str, imported: str) -> bool:
    # A line feed is found sooner than `^` is.
    return bool(re.search(f"(?m)\n(?:{needs})", f"\n{imported}"))


@query
def _imports_by_component(tree: Tree, family: str) -> dict[str, str]:
    """What each component's production code imports, one to a line."""
    found: dict[str, set[str]] = {}
    for path in production_sources(tree, family):
        found.setdefault(tree.component_of(path), set()).update(imports_of(tree, path))
    if (ecosystem := FAMILIES[family].ecosystem) in _AUTOLOADED:
        for package in packages_in(tree, ecosystem):
            found.setdefault(package.folder, set()).update(each.name for each in package.requires)
    return {component: "\n".join(sorted(names)) for component, names in found.items()}
