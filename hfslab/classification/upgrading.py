"""A stored classifier of an earlier version, converted as it is loaded."""

from typing import Any

import numpy as np


def upgraded_classifier(stored: dict[str, Any]) -> dict[str, Any]:
    """A classifier's attributes, with those that its version lacks. It answers as it did."""
    if "cascade_" in stored:
        stored = {"descriptions_": None, "record_": None} | stored
    is_version_1 = "cascade_" in stored and stored.get("thresholds_") is None
    if not is_version_1:
        return stored
    neighbours, calibration = stored["neighbours_"], stored["calibration_"]
    n_documents = neighbours.targets.shape[0] if neighbours else 0
    n_missing = 7 - calibration.shape[1]
    return stored | {
        # It had no second opinion and no count of first labels, so their coefficients are 0.
        "calibration_": np.pad(calibration, ((0, 0), (0, n_missing))),
        "second_opinion_": None,
        "firsts_": stored["sizes_"],
        "thresholds_": np.full(len(calibration), np.nan),
        "labelled_": np.arange(n_documents),
    }
