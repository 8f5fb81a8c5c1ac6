"""Run the command with one part left out, to weigh it: `python -m benchmarks.without PART ...`."""

import asyncio
import sys


def main():
    # Not at the top, since each worker imports this module too.
    from graphcore.snapshots import records
    from repomesh_cli.main import main as repomesh
    from repomesh_resolver.storage import history
    from repomesh_scanner.readers import catalog
    from repomesh_scanner.scan import changes, workers

    async def start_hashing(*_):
        return asyncio.sleep(0)

    async def append(*_):
        pass

    part = sys.argv.pop(1)
    if part == "snapshots":
        history.start_hashing, history.append = start_hashing, append
        records.entries_of = lambda _: records.Entries(b"", b"", b"", False)
        changes.without_docs = lambda file: file
    elif part == "frameworks":
        catalog.READERS = tuple(each for each in catalog.READERS if each.name != "frameworks")
        workers.load_all_readers = lambda languages: [each.query for each in languages]
    repomesh()


if __name__ == "__main__":
    main()
