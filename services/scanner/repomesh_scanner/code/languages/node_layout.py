"""Which source file a Node specifier means, by `package.json` and `tsconfig.json`."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from msgspec import Struct

from graphcore.facts import FileFacts, folders_around
from graphcore.identity.keys import Ecosystem
from repomesh_scanner.formats import or_unreadable
from repomesh_scanner.formats.json import parse_json
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree, folder_of, join, query
from repomesh_scanner.reader import Reader
from repomesh_scanner.readers.packages.lookup import package_of, packages_in

_EXTENSIONS = ("ts", "tsx", "js", "jsx", "mts", "cts", "mjs", "cjs", "d.ts")
_EXTENSION = re.compile(r"(?:\.d)?\.(?:[cm]?[jt]sx?|JS)\Z")
_BUILT = re.compile(r"(?:(?:dist|build|out|lib|esm?|cjs|types|umd|commonjs)(?:-\w+)?(?:/|\Z))+")
_PACKAGE = re.compile(r"((?:@[\w.-]+/)?\w[\w.:-]*)(/.*)?")


class Layout(Struct, frozen=True, omit_defaults=True):
    # From package.json: the files behind each subpath (`.`, `./x`, `#x`), the best first.
    entries: dict[str, list[str]] = {}
    # From tsconfig.json.
    extends: tuple[str, ...] = ()
    base_url: str | None = None
    paths: dict[str, list[str]] = {}
    out_dir: str | None = None
    root_dir: str | None = None


@or_unreadable
def _read(content: bytes) -> Layout:
    root = parse_json(content)
    mapped = {key: _texts(node) for key, node in root["exports"].items() if key.startswith(".")}
    entries = mapped or {".": _texts(root["exports"])}
    main = [text for field in ("source", "main", "module", "types") for text in _texts(root[field])]
    entries["."] = [*entries.get(".", ()), *main]
    entries.update({key: _texts(node) for key, node in root["imports"].items()})
    options = root["compilerOptions"]
    return Layout(
        entries=entries,
        extends=tuple(_texts(root["extends"])),
        base_url=options["baseUrl"].text,
        paths={key: _texts(node) for key, node in options["paths"].items()},
        out_dir=options["outDir"].text,
        root_dir=options["rootDir"].text,
    )


def _texts(node: Node) -> list[str]:
    return [each.text for each in node.walk() if each.text]


READER = Reader(
    name="code.node_layout",
    patterns=("package.json", "tsconfig*.json", "jsconfig.json"),
    model=Layout,
    read=_read,
    link=lambda tree, path, layout: FileFacts(),
)


@query
def locate(tree: Tree, folder: str, specifier: str) -> tuple[str | None, str | None]:
    """The source file that a folder's files mean by a specifier, or else the outside module."""
    if specifier.startswith("."):
        stem = join(folder, specifier)
        return _probe(tree, stem) or _entries(tree, stem).get("."), None
    config, base_url = _settings(tree, *_configs(tree, folder))
    if config:
        base = base_url or folder_of(config)
        if found := _first_source(tree, (join(base, x) for x in _aliased(tree, config, specifier))):
            return found, None
    if base_url and (found := _probe(tree, join(base_url, specifier))):
        return found, None
    own = package_of(tree, Ecosystem.NPM, f"{folder}/index.js")
    if own and specifier.startswith("#"):
        return _entries(tree, own.folder).get(specifier), None
    if own and specifier.startswith(("@/", "~/")):
        # What bundlers' templates set up, in files that are programs and cannot be read.
        return _first_source(
            tree, (join(own.folder, d + specifier[2:]) for d in ("src/", ""))
        ), None
    if not (parts := _PACKAGE.fullmatch(specifier)):
        return None, None
    name, subpath = parts[1], _stem(parts[2] or "")
    name = next((r.name for r in own.requires if r.alias == name and r.name), name) if own else name
    for package in packages_in(tree, Ecosystem.NPM):
        if package.name == name:
            found = _entries(tree, package.folder).get(f".{subpath}")
            return found or _source_of(tree, package.folder, f".{subpath}"), None
    return None, name + subpath


def specifiers_of(tree: Tree, path: str) -> list[str]:
    """The specifiers by which other packages import a file."""
    package = package_of(tree, Ecosystem.NPM, path)
    if not package or not package.name:
        return []
    entries = _entries(tree, package.folder)
    subpaths = list(_subpaths(tree, package.folder).get(path, ()))
    inside = _stem("/" + path.removeprefix(f"{package.folder}/"))
    if f".{inside}" not in entries:
        subpaths.append(inside)
    if inside.startswith("/src/"):
        built = _layout(tree, package.folder, "tsconfig.json").out_dir or "dist"
        subpaths.append(join("/", built) + inside.removeprefix("/src"))
    return [package.name + subpath for subpath in dict.fromkeys(subpaths or [f"{inside}/index"])]


@query
def _subpaths(tree: Tree, folder: str) -> dict[str, list[str]]:
    """The public subpaths that lead to each source file of a package."""
    found: dict[str, list[str]] = {}
    for key, file in _entries(tree, folder).items():
        if key[0] == ".":
            found.setdefault(file, []).append(key[1:])
    return found


def _stem(subpath: str) -> str:
    return _EXTENSION.sub("", subpath).removesuffix("/index").rstrip("/")


def _layout(tree: Tree, folder: str, name: str) -> Layout:
    return tree.read(join(folder, name), READER) or Layout()


@query
def _probe(tree: Tree, path: str) -> str | None:
    """The source file that a path means. TypeScript's `./a.js` is `a.ts`."""
    if _EXTENSION.search(path) and not path.endswith(".d.ts") and tree.exists(path):
        return path
    stems = (_EXTENSION.sub("", path), join(path, "index"))
    return next(filter(tree.exists, (f"{s}.{end}" for s in stems for end in _EXTENSIONS)), None)


def _first_source(tree: Tree, paths: Iterable[str]) -> str | None:
    return next(filter(None, (_probe(tree, path) for path in paths)), None)


def _source_of(tree: Tree, folder: str, target: str) -> str | None:
    return _first_source(tree, _unbuilt(tree, folder, target))


def _unbuilt(tree: Tree, folder: str, target: str) -> Iterator[str]:
    """Where the source of a package's file may be. Entry points name what a build makes."""
    config, target = _layout(tree, folder, "tsconfig.json"), join(".", target)
    out_dir = f"{join('.', config.out_dir)}/" if config.out_dir else None
    inside = target.removeprefix(out_dir) if out_dir else target
    if not target.startswith(("dist/", out_dir or "dist/")):
        yield join(folder, target)
    for rest in dict.fromkeys(
        (inside, inside[built.end() :] if (built := _BUILT.match(inside)) else inside)
    ):
        plain = re.sub(r"\.(?:esm|cjs|umd|es|min)(?=\.[cm]?js\Z)", "", rest)
        yield from (join(join(folder, root), plain) for root in (config.root_dir or "src", "."))


@query
def _entries(tree: Tree, folder: str) -> dict[str, str]:
    """The source file behind each subpath of the package in a folder, wildcards spelled out."""
    if not tree.exists(join(folder, "package.json")):
        return {}
    found: dict[str, str] = {}
    for subpath, targets in _layout(tree, folder, "package.json").entries.items():
        for target in (*targets, "index", "src/index") if subpath == "." else targets:
            if "*" in subpath:
                for middle, file in _matching(tree, folder, target):
                    found.setdefault(_stem(subpath.replace("*", middle)), file)
            elif source := _source_of(tree, folder, target):
                found.setdefault(_stem(subpath), source)
    return found


def _matching(tree: Tree, folder: str, target: str) -> Iterator[tuple[str, str]]:
    for pattern in _unbuilt(tree, folder, target):
        before, _, after = _EXTENSION.sub("", pattern).partition("*")
        paths = tree.glob(*(f"*.{extension}" for extension in _EXTENSIONS))
        for path in paths[bisect_left(paths, before) : bisect_left(paths, f"{before}\U0010ffff")]:
            stem = _EXTENSION.sub("", path)
            if stem.startswith(before) and stem.endswith(after):
                yield stem[len(before) : len(stem) - len(after)], path


@query
def _configs(tree: Tree, folder: str) -> list[str]:
    """Those of the nearest folder that has any."""
    names = ("tsconfig.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.base.json")
    candidates = ([join(above, n) for n in names] for above in folders_around(folder))
    return next(filter(None, (list(filter(tree.exists, each)) for each in candidates)), [])


@query
def _settings(tree: Tree, *configs: str) -> tuple[str | None, str | None]:
    """The file whose `paths` hold, and the `baseUrl` from the repository's root."""
    queue, with_paths, base_url = list(configs), None, None
    for path in queue:  # grows with the files that are extended
        layout, here = tree.read(path, READER) or Layout(), folder_of(path)
        if base_url is None and layout.base_url is not None:
            base_url = join(here, layout.base_url)
        if layout.paths:
            with_paths = with_paths or path
        for parent in reversed(layout.extends):
            extended = join(here, parent.removesuffix(".json") + ".json")
            if extended not in queue and tree.exists(extended):
                queue.append(extended)
    return with_paths, base_url


@query
def _aliased(tree: Tree, config: str, specifier: str) -> list[str]:
    """What `paths` make of a specifier. All the packages of a monorepo may share one table."""
    return list(_expand((tree.read(config, READER) or Layout()).paths, specifier))


def _expand(aliases: dict[str, list[str]], specifier: str) -> Iterator[str]:
    yield from aliases.get(specifier, ())
    starting = (each for each in aliases if specifier.startswith(each.partition("*")[0]))
    for pattern in sorted(starting, key=lambda each: -each.find("*")):
        before, star, after = pattern.partition("*")
        if star and specifier.endswith(after):
            middle = specifier[len(before) : len(specifier) - len(after)]
            yield from (target.replace("*", middle) for target in aliases[pattern])
