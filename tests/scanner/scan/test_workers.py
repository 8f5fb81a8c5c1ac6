import multiprocessing
import signal
from contextlib import closing
from itertools import repeat

from repomesh_scanner.readers.catalog import readers_for
from repomesh_scanner.scan import workers
from repomesh_scanner.scan.readings import take_readings

NPM = readers_for("package.json")[0]


class Fatal(bytes):
    """Ends the process that unpickles it, as a crash in a native parser would."""

    def __reduce__(self):
        return signal.raise_signal, (signal.SIGKILL,)


def test_a_worker_that_dies_costs_one_file(monkeypatch):
    monkeypatch.setattr(workers, "CHUNK_BYTES", 10)
    jobs = [(NPM.name, b'{"name": "p%d"}' % number) for number in range(4)]
    expected = take_readings(jobs)
    jobs[2], expected[2] = (NPM.name, Fatal()), None
    others = set(multiprocessing.active_children())

    with closing(workers.Workers(1)) as pool:
        assert list(pool.read(jobs)) == expected

    assert set(multiprocessing.active_children()) <= others


def _out_of_time():
    """Stands for a parser that runs on: it spends the time that the worker was given."""
    workers.MAX_SECONDS = workers.MAX_SECONDS_PER_MIB = 0.05
    workers.take_readings = lambda _: all(repeat(True))
    workers._take_in_time([])


def test_a_worker_that_runs_on_in_native_code_ends_itself():
    process = multiprocessing.get_context("fork").Process(target=_out_of_time)

    process.start()
    process.join()

    assert process.exitcode == -signal.SIGVTALRM
