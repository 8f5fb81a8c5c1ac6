import pytest

from benchmarks.accuracy import judge
from benchmarks.workspaces import LABELS, lay_out, load_labels
from repomesh_cli.scanning import scan_folders

CASES = sorted(LABELS.glob("cases/*.json"))


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
async def test_the_graph_is_exact(case, mesh, tmp_path):
    labels = load_labels(case)

    await scan_folders(mesh.session, [lay_out(labels, work=tmp_path)])

    verdicts = judge(labels, await mesh.edges())
    assert (verdicts["wrong"], verdicts["missed"]) == (set(), set())
    assert await mesh.pairs("proposed") == set()
