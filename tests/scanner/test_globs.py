import random
from pathlib import PurePosixPath

from repomesh_scanner.linking.tree import Tree
from tests.support.linking import DictFiles


def test_a_glob_finds_the_paths_that_end_in_a_pattern_in_order():
    rng = random.Random(5)

    def path_of(pieces, depth):
        names = (rng.sample(pieces, rng.randint(1, 2)) for _ in range(rng.randint(1, depth)))
        return "/".join(map("".join, names))

    paths = sorted({path_of(["a", "b", ".a", ".b"], 3) for _ in range(200)})
    tree = Tree(DictFiles(dict.fromkeys(paths, ""), "host.dev/acme/app"))
    found = set()
    for _ in range(200):
        patterns = [path_of(["a", "*", ".a", ".b"], 2) for _ in range(rng.randint(1, 3))]
        expected = tuple(path for path in paths if any(map(PurePosixPath(path).match, patterns)))
        assert tree.glob(*patterns) == expected, patterns
        found.add(expected)
    assert len(found) > 50
