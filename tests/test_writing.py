"""A file appears whole or not at all."""

import errno
import os

import pytest

from hfslab._writing import whole_file

DISK_FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("fault", [DISK_FULL, KeyboardInterrupt(), ValueError("bad cell")])
@pytest.mark.parametrize("before", [{}, {"out.csv": "old"}])
def test_a_failed_write_changes_nothing(tmp_path, fault, before):
    for name, content in before.items():
        (tmp_path / name).write_text(content)
    with pytest.raises(type(fault)), whole_file(tmp_path / "out.csv") as file:
        file.write(b"half")
        raise fault
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before


def test_an_error_names_the_file_and_not_its_draft(tmp_path):
    with pytest.raises(FileNotFoundError) as caught, whole_file(tmp_path / "nowhere" / "out.csv"):
        pass
    assert caught.value.filename == str(tmp_path / "nowhere" / "out.csv")


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX's")
def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    with whole_file(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_file_that_appears_meanwhile_is_not_overwritten(tmp_path, monkeypatch, hard_links):
    def refuse(*paths):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    if not hard_links:
        monkeypatch.setattr(os, "link", refuse)
    with whole_file(tmp_path / "a", overwrite=False) as file:
        file.write(b"ours")
    with pytest.raises(FileExistsError), whole_file(tmp_path / "b", overwrite=False):
        (tmp_path / "b").write_text("theirs")
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == {"a": "ours", "b": "theirs"}
