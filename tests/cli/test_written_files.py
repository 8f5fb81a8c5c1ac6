import os

import pytest

from graphcore.errors import RepomeshError
from repomesh_cli.files import replacing


def write(path):
    with replacing(path) as file:
        file.write(b"new")


def test_a_link_stays_and_its_target_is_replaced(tmp_path):
    (tmp_path / "latest").symlink_to("monday")

    write(tmp_path / "latest")

    assert (tmp_path / "latest").is_symlink()
    assert (tmp_path / "monday").read_bytes() == b"new"


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe)

        assert reader.read() == b"new"
    assert pipe.is_fifo()


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(RepomeshError, match="typo is not a folder"):
        write(tmp_path / "typo" / "file")
