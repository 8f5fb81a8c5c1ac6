import pytest

from graphcore.hosts import model
from repomesh_scanner.sources import SourceError, folder
from repomesh_scanner.sources import git as git_source
from repomesh_scanner.sources.objects import CommitSource
from tests.support.repos import git, repeated_tree, write_files


def test_a_tree_that_repeats_into_a_billion_files_is_refused_before_it_is_listed(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(git_source, "MAX_FILES", 1000)
    git(tmp_path, "init", "-q", "--bare")
    source = CommitSource(git_source.Git(tmp_path), None)

    repeated_tree(tmp_path, levels=3)
    assert len(source.listing().sizes) == 1000

    repeated_tree(tmp_path, levels=9)
    with pytest.raises(SourceError, match=r"more than .* files"):
        source.listing()


def test_so_are_a_plain_folder_and_a_hosted_tree(tmp_path, monkeypatch):
    for module in (folder, model):
        monkeypatch.setattr(module, "MAX_FILES", 2)
    write_files(tmp_path, dict.fromkeys("abc", ""))

    with pytest.raises(SourceError, match=r"more than .* files"):
        folder.FolderSource(tmp_path, None, {}).listing()
    with pytest.raises(model.HostError, match=r"more than .* files"):
        model.Tree().add(dict.fromkeys("abc", model.Entry("0", 0)))
