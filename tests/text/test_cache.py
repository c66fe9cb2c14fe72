import subprocess
import sys

import pytest

from hfslab import TermVectorizer
from hfslab.text import cache, vectorizer

TEXTS = [f"Anode{i % 7} coats cathodes." for i in range(500)]
COUNT = f"from hfslab import TermVectorizer; print(TermVectorizer().fit_transform({TEXTS}).sum())"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HFSLAB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def total(**params):
    return TermVectorizer(**params).fit_transform(TEXTS).sum()


def test_the_second_run_reads_the_cache(folder, monkeypatch):
    first = TermVectorizer().fit_transform(TEXTS)
    monkeypatch.delattr(vectorizer, "_count_batch")
    assert (TermVectorizer().fit_transform(TEXTS) != first).nnz == 0


def test_other_settings_do_not_share_an_entry(folder):
    assert total() == 1500
    assert total(stop_words=["cathode"]) == 1000
    assert total(lemmatizer=lambda word, part: "the" if word == "coats" else word) == 1000


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:400] + b"\x07" + b[401:]]
)
def test_a_damaged_entry_is_rebuilt(folder, damage):
    total()
    [entry] = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert total() == 1500
    assert cache.load(entry.stem.removeprefix("terms-")) is not None


def test_a_kill_in_the_middle_of_a_write_leaves_no_entry(folder):
    die = (
        "import numpy, os; numpy.savez = lambda f, **_: (f.write(b'PK'), f.flush(), os._exit(9))\n"
    )
    assert subprocess.run([sys.executable, "-c", die + COUNT]).returncode == 9
    assert list(folder.iterdir()) and not list(folder.glob("*.npz"))
    assert total() == 1500


def test_kernels_that_start_together_agree(folder):
    kernels = [
        subprocess.Popen([sys.executable, "-c", COUNT], stdout=subprocess.PIPE) for _ in range(4)
    ]
    assert [int(kernel.communicate()[0]) for kernel in kernels] == [1500] * 4
    assert len(list(folder.iterdir())) == 1


def test_a_read_only_folder_still_serves_and_never_fails(folder, monkeypatch):
    def refuse(*args, **kwargs):
        raise PermissionError("read-only")  # file modes would not stop a test that runs as root

    total()
    monkeypatch.setattr(cache, "whole_file", refuse)
    monkeypatch.setattr(cache.os, "utime", refuse)
    assert total(stop_words=["cathode"]) == 1000
    monkeypatch.delattr(vectorizer, "_count_batch")
    assert total() == 1500


def test_a_folder_that_cannot_be_made_is_no_error(folder):
    folder.write_text("a file is in the way")
    assert total() == 1500


def test_the_cache_stays_bounded(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_FILES", 2)
    for word in "abc":
        total(stop_words=[word])
    assert len(list(folder.iterdir())) == 2


def test_eviction_spares_the_users_files(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_FILES", 1)
    folder.mkdir()
    theirs = {folder / name for name in ("terms-exp1.csv", "terms-exp1.npz", ".terms-notes")}
    for path in theirs:
        path.write_text("mine")
    (folder / f".terms-{'0' * 32}.npz.0123abcd.part").write_text("left by a kill")
    total(stop_words=["a"]), total(stop_words=["b"])
    assert len(set(folder.iterdir()) - theirs) == 1 and theirs < set(folder.iterdir())


def test_a_failed_write_leaves_no_litter(folder, monkeypatch):
    def fill_the_disk(file, **arrays):
        file.write(b"PK")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(cache.np, "savez", fill_the_disk)
    assert total() == 1500 and not list(folder.iterdir())
