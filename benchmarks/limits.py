"""Go past each limit with the real command, under a cap on memory and CPU time.

    ./run python -m benchmarks.limits

It prints what each command said, and the CPU seconds that it took with its helpers.
"""

import gzip
import resource
import tempfile
from pathlib import Path

from benchmarks.command import empty_store
from tests.support.repos import git, repeated_tree, write_files

MEMORY_BYTES = 700 * 2**20
CPU_SECONDS = 30

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
ENTITIES = "".join(f'<!ENTITY e{n + 1} "&e{n};&e{n};">' for n in range(40))
SIZES = {"a/package.json": 2**33, "package-lock.json": 51 * 2**20, "big.py": 3 * 2**20}
NESTED = {
    "package.json": "[" * 10**6,
    "compose.yaml": "[" * 10**6,
    "Cargo.toml": "a = " + "[" * 10**6,
    "pom.xml": "<a>" * 10**6,
    "build.gradle": "{" * 10**6,
    "deep.py": "x = " + "[\n" * 50_000 + "]\n" * 50_000,
    "pubspec.yaml": ALIASES,
    "a.csproj": f'<!DOCTYPE a [<!ENTITY e0 "x">{ENTITIES}]><a>&e40;</a>',
}


def cases(folder):
    write_files(folder / "sizes", {"package.json": "{}", **dict.fromkeys(SIZES, "")})
    for name, size in SIZES.items():
        with (folder / "sizes" / name).open("wb") as file:
            file.truncate(size)
    yield "scan", folder / "sizes"

    write_files(folder / "nested", NESTED)
    yield "scan", folder / "nested"

    git(folder, "init", "-q", "--bare", "billion.git")
    repeated_tree(folder / "billion.git", levels=9)
    yield "scan", folder / "billion.git"

    (folder / "large.bundle").write_bytes(gzip.compress(bytes(2**26)) * 64)
    yield "bundle", "import", folder / "large.bundle"

    with (folder / "proof.json").open("wb") as file:
        file.truncate(2**33)
    yield "verify", folder / "proof.json", "--roots", folder / "proof.json"


def main():
    with tempfile.TemporaryDirectory() as folder, empty_store() as repomesh:
        repomesh("status")
        for arguments in cases(Path(folder)):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            process = repomesh.start(*arguments, preexec_fn=_cap)
            said = process.communicate()[1]
            seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            print(f"{arguments[-1].name}: exit {process.returncode}, {seconds:.1f} CPU s")
            print(said, flush=True)


def _cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


if __name__ == "__main__":
    main()
