"""Four neighbouring methods. Each module says what its paper states and what we reconstructed."""

from hfslab.related.cloud import Cloud, CloudClassifier
from hfslab.related.compression import CompressionVectorizer, compression_ratio, lz78
from hfslab.related.spread import CLASS_SPREAD, class_spread
from hfslab.related.viewpoints import ViewpointMap, map_quality, propagate

__all__ = [
    "CLASS_SPREAD",
    "Cloud",
    "CloudClassifier",
    "CompressionVectorizer",
    "ViewpointMap",
    "class_spread",
    "compression_ratio",
    "lz78",
    "map_quality",
    "propagate",
]
