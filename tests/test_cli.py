import pandas as pd
import pytest

from hfslab import run_experiment
from hfslab.cli import main


@pytest.fixture
def export(few, tmp_path):
    few.drop(columns="label").rename(columns={"labels": "ipc"}).to_csv(tmp_path / "mine.csv")
    return str(tmp_path / "mine.csv")


def test_experiment_prints_and_saves_the_librarys_table(patents, tmp_path, capsys):
    assert main(["experiment", "--corpus", "exp1", "--csv", str(tmp_path / "out.csv")]) == 0
    expected, printed = run_experiment(patents), capsys.readouterr().out
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv", index_col=0), expected)
    assert "paper protocol" in printed and f"{expected.coverage['P-1']:.2%}" in printed


def test_experiment_on_a_file_reports_what_it_leaves_out(export, capsys):
    options = ["--protocol", "held-out", "--level", "3", "--min-class-size", "35", "-k", "50"]
    assert main(["experiment", export, *options]) == 0
    out, err = capsys.readouterr()
    assert "W-5" in out and "only rare classes" in err


def test_select_saves_terms_with_scores_by_level(export, tmp_path):
    assert (
        main(
            ["select", export, "-k", "30", "--criterion", "chi2", "--csv", str(tmp_path / "t.csv")]
        )
        == 0
    )
    terms = pd.read_csv(tmp_path / "t.csv")
    assert len(terms) == 30 and list(terms) == [
        "term",
        "documents",
        *(f"level_{a}" for a in range(1, 6)),
    ]
    assert terms.filter(like="level").sum(axis=1).is_monotonic_decreasing


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("select missing.csv", "missing.csv: No such file"),
        ("select {} -k 0", "k is 0"),
        ("select {} --weights 6=1", "level 6"),
        ("select {} --code-column nope", "no column 'nope'"),
        ("select {0} --csv {0}", "would overwrite"),
        ("experiment {} --protocol best", "invalid choice"),
    ],
)
def test_errors_take_one_line(export, arguments, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        raise SystemExit(main(arguments.format(export).split()))
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_lab_restores_what_is_missing_and_overwrites_nothing(tmp_path):
    main(["lab", "--no-launch", str(tmp_path)])
    (tmp_path / "03_hp_entropy.ipynb").write_text("my work")
    (tmp_path / "06_tficf.ipynb").unlink()
    assert main(["lab", "--no-launch", str(tmp_path)]) == 0
    assert (tmp_path / "03_hp_entropy.ipynb").read_text() == "my work"
    assert (tmp_path / "06_tficf.ipynb").exists() and (
        tmp_path / "reference/glossary.ipynb"
    ).exists()
