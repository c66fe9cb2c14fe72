"""How soon the command answers."""

from benchmarks.measure import in_new_python, medians


def start() -> None:
    ours, libraries = medians(
        lambda: in_new_python("from hfslab.cli import main; main(['--help'])"),
        lambda: in_new_python("import sklearn, pandas"),
        repeats=9,
    )
    print(f"hfslab --help: {ours:.2f} s, {ours / libraries:.2f}x of `import sklearn, pandas`")


BENCHMARKS = [start]
