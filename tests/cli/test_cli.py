import errno
import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from hfslab import run_experiment
from hfslab._files import NOTEBOOKS
from hfslab.cli import experiments, main
from hfslab.cli.parser import CHOICES
from hfslab.evaluation.classifiers import CLASSIFIERS
from hfslab.evaluation.protocol import PROTOCOLS
from hfslab.evaluation.study import WEIGHTINGS
from hfslab.evaluation.sweeps import SWEEPS
from hfslab.selection import CRITERIA
from hfslab.selection.strategies import STRATEGIES
from hfslab.text.vectorizer import RECIPES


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
        ("select {} --csv out.xlsx", "name it out.csv"),
        ("select {} --csv nowhere/out.csv", "no folder nowhere"),
        ("select {} --label-column ipc", "add --hierarchy /"),
        ("select {} --hierarchy / --code-column ipc", "is for patents"),
        ("select {} --hierarchy /", "name it with --label-column,"),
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


def test_lab_copies_every_notebook_of_the_course(tmp_path):
    main(["lab", "--no-launch", str(tmp_path)])
    course = {p.relative_to(NOTEBOOKS) for p in NOTEBOOKS.glob("[!.]*/*.ipynb")}
    assert course == {p.relative_to(tmp_path) for p in tmp_path.glob("*/*.ipynb")}


def test_lab_offers_newer_editions_beside_the_learners_own(tmp_path, capsys):
    lab = ["lab", "--no-launch", str(tmp_path)]
    main(lab)
    for name, edition in (("03_hp_entropy", {"fingerprint": "older"}), ("06_tficf", {})):
        notebook = json.loads((tmp_path / f"{name}.ipynb").read_bytes())
        notebook["cells"][0]["source"] = "my work"
        notebook["metadata"]["hfslab"] |= edition
        (tmp_path / f"{name}.ipynb").write_text(json.dumps(notebook))
    (tmp_path / "07_evaluation.ipynb").write_text('{"cells": [')
    assert "newer edition" not in capsys.readouterr().out

    main(lab)
    said = capsys.readouterr().out
    assert "03_hp_entropy.ipynb\n" in said and "07_evaluation.ipynb (yours is damaged" in said
    assert "06_" not in said and "--newer" in said
    main([*lab, "--newer"])
    fresh = (NOTEBOOKS / "03_hp_entropy.ipynb").read_bytes()
    assert (tmp_path / "03_hp_entropy-new.ipynb").read_bytes() == fresh
    assert "my work" in (tmp_path / "03_hp_entropy.ipynb").read_text()
    main(lab)
    assert "newer edition" not in capsys.readouterr().out


def test_a_full_disk_leaves_no_half_of_a_lesson_or_a_table(export, tmp_path, monkeypatch, capsys):
    def fill_the_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_the_disk)
    (tmp_path / "old.csv").write_text("my terms")
    assert main(["select", export, "-k", "5", "--csv", str(tmp_path / "old.csv")]) == 2
    assert main(["lab", "--no-launch", str(tmp_path / "lessons")]) == 2
    assert "old.csv: No space left" in capsys.readouterr().err
    assert (tmp_path / "old.csv").read_text() == "my terms"
    assert not list((tmp_path / "lessons").iterdir())


def test_ctrl_c_takes_one_line(monkeypatch, capsys):
    def interrupt(name):
        raise KeyboardInterrupt

    monkeypatch.setattr(experiments, "load_patents", interrupt)
    assert main(["select"]) == 130
    assert capsys.readouterr().err == "hfslab: interrupted\n"


def test_the_command_starts_before_the_slow_imports_and_a_closed_pipe_is_no_error(tmp_path):
    script = (
        "import sys; from hfslab.cli import main; assert 'numpy' not in sys.modules;"
        f"sys.exit(main(['lab', '--no-launch', {str(tmp_path)!r}]))"
    )
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-c", script], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.fixture
def papers(tmp_path):
    """Three classes on two levels. Each text has a near-copy, and words of its own."""
    topics = {"tech/radio": "5G", "tech/video": "H.264", "home/safety": "fire"}
    rows = [
        (f"The {topic} uses part{label[5]}{n}x and tool{label[5]}{n}y{ending}", label)
        for label, topic in topics.items()
        for n in range(10)
        for ending in (".", " again.")
    ]
    pd.DataFrame(rows, columns=["text", "label"]).to_csv(tmp_path / "papers.csv", index=False)
    return str(tmp_path / "papers.csv")


def test_select_takes_any_labels_and_keeps_technical_terms(papers, tmp_path):
    options = ["--hierarchy", "/", "-k", "3", "--criterion", "chi2"]
    assert main(["select", papers, *options, "--csv", str(tmp_path / "t.csv")]) == 0
    terms = pd.read_csv(tmp_path / "t.csv")
    assert set(terms.term) == {"5g", "h.264", "fire"} and list(terms)[-1] == "level_2"


def test_the_tree_classifier_lifts_an_experiments_limit_on_labels(papers, monkeypatch, capsys):
    monkeypatch.setattr("hfslab.evaluation.study.MAX_CLASSES", 2)
    command = ["experiment", papers, "--hierarchy", "/", "-k", "6", "--weighting", "tfidf"]
    assert main(command) != 0
    assert 'The classifier "tree"' in capsys.readouterr().err
    assert main([*command, "--classifier", "tree"]) == 0
    assert "Traditional" in capsys.readouterr().out


def test_an_experiment_on_a_file_is_held_out_and_keeps_its_families_together(papers, capsys):
    command = ["experiment", papers, "--hierarchy", "/", "-k", "6", "--weighting", "tfidf"]
    assert main(command) == 0
    said = capsys.readouterr()
    assert "60 documents" in said.out and "held-out" in said.out and "families: 30" in said.err

    table = pd.read_csv(papers)
    table.assign(text=table.text.str[:9]).to_csv(papers, index=False)
    assert main(command) == 2 and "pass --plain-folds" in capsys.readouterr().err
    assert main([*command, "--plain-folds"]) == 0 and "are plain" in capsys.readouterr().out


@pytest.mark.parametrize(
    "words", [["--hierarchy=--"], ["--hierarchy", "--"], ["--hierarchy", "->"]]
)
def test_a_separator_may_start_with_a_hyphen(papers, capsys, words):
    table = pd.read_csv(papers)
    table.replace("/", words[-1][-2:], regex=True).to_csv(papers, index=False)
    assert main(["select", papers, *words, "-k", "3"]) == 0
    assert "level_2" in capsys.readouterr().out


def test_help_and_a_slip_import_no_library():
    code = """if True:
        import sys
        from hfslab.cli import main
        for words in ["--help"], ["mark", "--help"], ["experiment", "--protocol", "best"]:
            try:
                main(words)
            except SystemExit:
                pass
        assert not {"numpy", "pandas", "sklearn", "nbformat"} & set(sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_the_parser_offers_the_librarys_choices():
    lists = PROTOCOLS, WEIGHTINGS, CLASSIFIERS, CRITERIA, STRATEGIES, RECIPES, SWEEPS
    assert list(CHOICES.values()) == list(map(tuple, lists))
