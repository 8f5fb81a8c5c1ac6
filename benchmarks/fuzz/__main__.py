"""Fuzz the product's own parsers, and print each distinct fault with the file that shows it.

    uv run --with atheris python -m benchmarks.fuzz readers [FOLDER...] --runs 20000
    ./run python -m benchmarks.fuzz readers --stretch --runs 2000

Small files under the folders are further seeds. `--stretch` looks for work that grows faster than
its input instead: it repeats a piece of a seed until the input is long.
"""

import argparse
import importlib
import random
import re
import resource
import tempfile
import traceback
from pathlib import Path

from benchmarks.fuzz.clock import TooSlowError, cpu_limit

INSTRUMENTED = ("formats", "readers", "identity", "facts", "brackets", "parameters", "snapshots")
STRETCHED_BYTES = 24_000
PIECE = re.compile(rb'"[^"\n]*"|\[[^][\n]*\]|\{[^{}\n]*\}|[\w.-]+|\s+|.', re.DOTALL)
ODD = (b"", b"[]", b"{}", b"null", b"-1", b'""', b'"\\u0000"', "²".encode(), b"9" * 5000, b"..")


def guarded(run, seconds, output):
    seen = set()

    def attempt(data):
        try:
            with cpu_limit(seconds):
                run(data)
        except (Exception, TooSlowError) as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [f for f in frames if not re.search(r"lib/python|fuzz/clock", f.filename)][-1]
            if (place := (own.filename, own.lineno)) not in seen:
                seen.add(place)
                (saved := output / f"fault-{len(seen)}").write_bytes(data)
                print(f"{error!r:.100} at {own.filename}:{own.lineno}: {saved}", flush=True)

    return attempt


def stretched(seed, rng):
    name, newline, content = seed.partition(b"\n") if b"\n" in seed else (b"", b"", seed)
    pieces = rng.choice([PIECE.findall(content), content.splitlines(keepends=True)]) or [b" "]
    at = rng.randrange(len(pieces))
    run = b"".join(pieces[at : at + rng.randint(1, 3)])
    pieces.insert(at, run * (STRETCHED_BYTES // len(run)))
    return name + newline + b"".join(pieces)


def mutator(atheris):
    """Half of the time, swap whole values: a changed byte seldom gets past a format's syntax."""

    def mutate(data, max_size, seed):
        rng = random.Random(seed)
        name, newline, content = data.partition(b"\n") if b"\n" in data else (b"", b"", data)
        if (pieces := PIECE.findall(content)) and rng.random() < 0.5:
            pieces[rng.randrange(len(pieces))] = rng.choice(rng.choice([pieces, ODD]))
            return (name + newline + b"".join(pieces))[:max_size]
        return (name + newline + atheris.Mutate(content, max_size))[:max_size]

    return mutate


def load_targets():
    return importlib.import_module("benchmarks.fuzz.targets").TARGETS


def fuzz(arguments, output):
    import atheris

    wanted = [
        str(file.relative_to(top).with_suffix("")).replace("/", ".").removesuffix(".__init__")
        for top in Path(__file__).parents[2].glob("[ls]*/*/")
        for file in top.rglob("*.py")
        if {*INSTRUMENTED} & {*file.with_suffix("").parts[-5:]}
    ]
    with atheris.instrument_imports(include=wanted):
        targets = load_targets()
    seeds, run = targets[arguments.target](arguments.folders)
    (corpus := output / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    options = [f"-runs={arguments.runs}", f"-seed={arguments.seed}", "-max_len=8000", str(corpus)]
    atheris.Setup(["fuzz", *options], guarded(run, 2, output), custom_mutator=mutator(atheris))
    atheris.Fuzz()


def stretch(arguments, output):
    resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
    seeds, run = load_targets()[arguments.target](arguments.folders)
    attempt, rng = guarded(run, 0.7, output), random.Random(arguments.seed)
    for _ in range(arguments.runs):
        attempt(stretched(rng.choice(seeds), rng))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=("readers", "names", "proofs"))
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--stretch", action="store_true")
    arguments = parser.parse_args()
    output = Path(tempfile.mkdtemp(prefix="repomesh-fuzz-"))
    (stretch if arguments.stretch else fuzz)(arguments, output)


if __name__ == "__main__":
    main()
