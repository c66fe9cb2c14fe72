"""The same calls, serial and on a real Dask cluster."""

import os

import joblib
import pytest
from distributed import Client, LocalCluster

from hfslab import TermVectorizer, run_experiment
from hfslab._parallel import run_all
from hfslab.evaluation.sweeps import run_sweep


def test_two_dask_workers_give_the_serial_results(patents, few, tmp_path, monkeypatch):
    def work(n_jobs):
        monkeypatch.setenv("HFSLAB_CACHE", str(tmp_path / str(n_jobs)))
        return (
            TermVectorizer(n_jobs=n_jobs).fit_transform(patents.title),
            run_experiment(few, 100, "held-out", criterion="chi2", n_jobs=n_jobs),
            run_sweep("weights", rows=[0, 1, 2], n_jobs=n_jobs),
        )

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, **options) as cluster,
        Client(cluster),
        joblib.parallel_config("dask"),
    ):
        assert os.getpid() not in set(run_all(os.getpid, [()] * 4, n_jobs=-1))
        counts, table, sweep = work(-1)
    serial_counts, serial_table, serial_sweep = work(None)
    assert (counts != serial_counts).nnz == 0
    assert table.equals(serial_table) and sweep.equals(serial_sweep)


def test_a_workers_error_reaches_the_caller(few):
    with pytest.raises(ValueError, match="k is 0"):
        run_experiment(few, k=0, n_jobs=2)
