"""Read and link a repository held in a dict, with no store."""

import msgspec

from repomesh_scanner.linking.facts import link_file
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Unreadable
from repomesh_scanner.readers.catalog import COMPONENT_PATTERNS, readers_for


class DictFiles:
    component_patterns = COMPONENT_PATTERNS

    def __init__(self, files, url):
        self.url = url
        self.paths = sorted(files)
        self._files = {p: c.encode() if isinstance(c, str) else c for p, c in files.items()}
        self.one_line = {path for path, content in self._files.items() if b"\n" not in content}
        self._readings = {}

    def __contains__(self, path):
        return path in self._files

    def content(self, path):
        return self._files.get(path)

    def reading(self, path, reader):
        if path in self and (path, reader) not in self._readings:
            reading = reader.read(self._files[path])
            # A round trip, as through the cache, shows up a model that cannot be stored.
            self._readings[path, reader] = (
                None
                if isinstance(reading, Unreadable)
                else msgspec.msgpack.decode(msgspec.msgpack.encode(reading), type=reader.model)
            )
        return self._readings.get((path, reader))


def link_repo(files, url="github.com/acme/app"):
    """Return each readable file's facts by path."""
    tree = Tree(DictFiles(files, url))
    return {path: link_file(tree, path, readers_for(path)) for path in files if readers_for(path)}
