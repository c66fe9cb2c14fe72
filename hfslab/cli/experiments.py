"""`hfslab experiment`, `select` and `sweep`."""

import argparse
from typing import Any

import pandas as pd

from hfslab.cli.files import deliver, read_file, take_taxonomy
from hfslab.cli.options import tell
from hfslab.corpus import load_patents
from hfslab.evaluation import format_table, run_experiment
from hfslab.evaluation.sweeps import run_sweep
from hfslab.exports import save_table, tidy_patents
from hfslab.exports.saving import check_csv_path
from hfslab.selection import GreedySelector, HierarchicalSelector
from hfslab.text import TermVectorizer, texts_of


def _patents(args: argparse.Namespace) -> tuple[pd.DataFrame, TermVectorizer, dict[str, Any]]:
    """The patents that the options name, their vectorizer, and the parameters of selection."""
    if args.csv:
        args.csv = check_csv_path(args.csv)
    take_taxonomy(args)
    if args.file is None and args.hierarchy is not None:
        raise ValueError(
            "--hierarchy or --taxonomy is for a file of your own: the corpora have IPC labels"
        )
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
    vectorizer = TermVectorizer(recipe=recipe, language=args.language, n_jobs=args.n_jobs)
    return tidy, vectorizer, {"k": k, **params}


def experiment(args: argparse.Namespace) -> None:
    patents, vectorizer, params = _patents(args)
    protocol = args.protocol or ("paper" if args.file is None else "held-out")
    results = run_experiment(
        patents,
        protocol=protocol,
        groups=None if args.plain_folds else "family",
        weighting=args.weighting,
        classifier=args.classifier,
        vectorizer=vectorizer,
        n_jobs=args.n_jobs,
        **params,
    )
    if args.csv:  # first, in case the reader of the table stops early
        save_table(results.reset_index(), args.csv)
    noun = "patents" if args.hierarchy is None else "documents"
    print(f"{len(patents):,} {noun}, k = {params['k']:,}, {args.criterion}, {protocol} protocol")
    print(format_table(results).rename_axis(columns=None).to_string(na_rep="-"))
    print("P: one-sided Welch t-test against Traditional (* < 0.05, ** < 0.01, *** < 0.001)")
    if protocol == "paper":
        print(f"Scored on the training {noun}. For unseen ones, use --protocol held-out.")
    elif args.plain_folds:
        print("The folds are plain, so near-copies may flatter these figures.")


def select(args: argparse.Namespace) -> None:
    patents, vectorizer, params = _patents(args)
    selector: GreedySelector | HierarchicalSelector
    if args.strategy != "greedy":
        selector = HierarchicalSelector(strategy=args.strategy, weights=args.weights, **params)
    elif params.pop("criterion") == "hp-entropy":
        selector = GreedySelector(weights=args.weights, **params)
    else:
        raise ValueError("the greedy selector has no criterion: leave --criterion out")
    selector.fit(vectorizer.fit_transform(texts_of(patents)), patents.labels)
    deliver(selector.describe(vectorizer.get_feature_names_out()), args.csv)
    if isinstance(selector, HierarchicalSelector) and selector.choice_.by_tie:
        tell(
            "note",
            f"alphabetical order picked {selector.choice_.by_tie:,} of the terms, because their "
            "scores tie. --min-df 3 or --criterion posterior-entropy leaves less to chance.",
        )


def sweep(args: argparse.Namespace) -> None:
    if args.csv:
        check_csv_path(args.csv)
    groups = None if args.plain_folds else args.groups
    deliver(run_sweep(args.name, groups=groups, n_jobs=args.n_jobs).round(5), args.csv)
