"""`hfslab experiment`, `select` and `sweep`."""

import argparse
from pathlib import Path
from typing import Any

import pandas as pd

from hfslab.cli.common import add_command, add_reading_options, csv_path, deliver, read_file, tell
from hfslab.corpus import families_of, find_families, load_patents
from hfslab.evaluation import format_table, run_experiment
from hfslab.evaluation.classifiers import CLASSIFIERS
from hfslab.evaluation.study import PROTOCOLS, WEIGHTINGS
from hfslab.evaluation.sweeps import SWEEPS, run_sweep
from hfslab.exports import save_table, tidy_patents
from hfslab.selection import CRITERIA, HierarchicalSelector
from hfslab.selection.strategies import STRATEGIES
from hfslab.text import TermVectorizer, texts_of

#: A guessed family that would fill more than one of the five folds is no use.
_LARGEST_FAMILY = 1 / 5


def add_commands(commands: Any) -> None:
    experiment = add_command(commands, "experiment", _experiment, "run the paper's eleven settings")
    _add_patent_options(experiment)
    experiment.add_argument("--protocol", choices=PROTOCOLS, default="paper")
    experiment.add_argument("--weighting", choices=WEIGHTINGS, default="tficf")
    experiment.add_argument(
        "--classifier", choices=CLASSIFIERS, default="svm", help="tree takes any number of labels"
    )
    experiment.add_argument(
        "--plain-folds", action="store_true", help="when held out, let families cross the folds"
    )

    select = add_command(
        commands, "select", _select, "choose terms, and list their scores by level"
    )
    _add_patent_options(select)
    select.add_argument("--strategy", choices=STRATEGIES, default="weighted")
    select.add_argument("--weights", type=_weights, metavar="5=1,4=0.5", help="default: all alike")

    sweep = add_command(commands, "sweep", _sweep, "recompute a table that the lessons load")
    sweep.add_argument("name", choices=SWEEPS)
    sweep.add_argument("--groups", choices=["family"], help="keep each family in one fold")
    for sub in (experiment, select, sweep):
        sub.add_argument("--csv", type=csv_path, metavar="FILE", help="save the table")
        sub.add_argument("--n-jobs", type=int, metavar="N", help="joblib workers")


def _add_patent_options(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", type=Path, help="an export of your own")
    source.add_argument("--corpus", choices=("exp1", "exp2"), help="default: exp1")
    parser.add_argument("-k", type=int, help="terms to keep (default: 1000, or 2000 for exp2)")
    parser.add_argument("--criterion", choices=CRITERIA, default="hp-entropy")
    parser.add_argument("--min-df", type=int, default=1, metavar="N", help="bar rarer terms")
    parser.add_argument(
        "--recipe",
        choices=("paper", "technical"),
        help="of terms (default: technical for a file, paper for a corpus)",
    )
    add_reading_options(parser)
    tidying = parser.add_argument_group("tidying, as tidy_patents does")
    tidying.add_argument("--level", type=int, metavar="N", help="cut the labels here")
    tidying.add_argument("--min-class-size", type=int, default=1, metavar="N")
    tidying.add_argument("--drop-duplicates", action="store_true")


def _weights(text: str) -> dict[int, float]:
    try:
        pairs = [pair.split("=") for pair in text.split(",")]
        return {int(level): float(weight) for level, weight in pairs}
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not like 5=1,4=0.5") from None


def _patents(args: argparse.Namespace) -> tuple[pd.DataFrame, TermVectorizer, dict[str, Any]]:
    """The patents that the options name, their vectorizer, and the parameters of selection."""
    if args.file is None and args.hierarchy is not None:
        raise ValueError("--hierarchy is for a file of your own: the corpora have IPC labels")
    if args.file is None:
        patents = load_patents(args.corpus or "exp1")
    elif args.csv and args.csv.exists() and args.csv.samefile(args.file):
        raise ValueError(f"--csv would overwrite {args.file}: choose another name")
    else:
        patents = read_file(args.file, args)
    tidy, report = tidy_patents(
        patents,
        level=args.level,
        min_class_size=args.min_class_size,
        drop_duplicates=args.drop_duplicates,
        hierarchy=args.hierarchy,
    )
    if len(report) > 1:
        tell("note", " ".join(report))
    recipe = args.recipe or ("paper" if args.file is None else "technical")
    k = (2000 if args.corpus == "exp2" else 1000) if args.k is None else args.k
    params = {"criterion": args.criterion, "min_df": args.min_df, "hierarchy": args.hierarchy}
    return tidy, TermVectorizer(recipe=recipe, n_jobs=args.n_jobs), {"k": k, **params}


def _experiment(args: argparse.Namespace) -> None:
    patents, vectorizer, params = _patents(args)
    by_family = args.protocol == "held-out" and not args.plain_folds
    if by_family and "family" not in patents:
        patents = patents.assign(family=find_families(patents))
        if (largest := patents.family.value_counts(normalize=True).max()) > _LARGEST_FAMILY:
            by_family = False
            tell(
                "note",
                f"{largest:.0%} of the texts are so alike that they would make one family, so the "
                "folds are plain ones, and near-copies may flatter the figures.",
            )
    results = run_experiment(
        patents,
        protocol=args.protocol,
        groups="family" if by_family else None,
        weighting=args.weighting,
        classifier=args.classifier,
        vectorizer=vectorizer,
        n_jobs=args.n_jobs,
        **params,
    )
    if args.csv:  # first, in case the reader of the table stops early
        save_table(results.reset_index(), args.csv)
    noun = "patents" if args.hierarchy is None else "documents"
    print(
        f"{len(patents):,} {noun}, k = {params['k']:,}, {args.criterion}, {args.protocol} protocol"
    )
    print(format_table(results).to_string(na_rep="-"))
    print("P: one-sided Welch t-test against Traditional (* < 0.05, ** < 0.01, *** < 0.001)")
    if args.protocol == "paper":
        print(f"Scored on the training {noun}. For unseen ones, use --protocol held-out.")
    if by_family:
        families = families_of(patents).max() + 1
        print(f"The {families:,} families of near-copies each stay in one fold.")


def _select(args: argparse.Namespace) -> None:
    patents, vectorizer, params = _patents(args)
    selector = HierarchicalSelector(strategy=args.strategy, weights=args.weights, **params)
    selector.fit(vectorizer.fit_transform(texts_of(patents)), patents.labels)
    deliver(selector.describe(vectorizer.get_feature_names_out()), args.csv)
    if selector.choice_.by_tie:
        tell(
            "note",
            f"alphabetical order picked {selector.choice_.by_tie:,} of the terms, because their "
            "scores tie. --min-df 3 or --criterion posterior-entropy leaves less to chance.",
        )


def _sweep(args: argparse.Namespace) -> None:
    deliver(run_sweep(args.name, groups=args.groups, n_jobs=args.n_jobs).round(5), args.csv)
