"""Metrics, significance, the two protocols, and the paper's own results."""

from hfslab.evaluation.comparison import compare
from hfslab.evaluation.experiment import format_table, run_experiment
from hfslab.evaluation.metrics import hierarchical_accuracy, hierarchical_precision_recall_f1
from hfslab.evaluation.models import evaluate
from hfslab.evaluation.outcome import Outcome
from hfslab.evaluation.protocol import Protocol
from hfslab.evaluation.published import published_table
from hfslab.evaluation.significance import margin, p_value, stars
from hfslab.evaluation.splits import make_folds
from hfslab.evaluation.study import Study

__all__ = [
    "Outcome",
    "Protocol",
    "Study",
    "compare",
    "evaluate",
    "format_table",
    "hierarchical_accuracy",
    "hierarchical_precision_recall_f1",
    "make_folds",
    "margin",
    "p_value",
    "published_table",
    "run_experiment",
    "stars",
]
