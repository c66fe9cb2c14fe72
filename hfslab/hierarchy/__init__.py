"""Label hierarchies: the IPC, ICD-10-CM, and any function from a label to its path."""

from hfslab.hierarchy.ipc import IPC, LEVEL_NAMES, ipc_path
from hfslab.hierarchy.paths import Hierarchy, flat
from hfslab.hierarchy.taxonomy import Taxonomy

__all__ = ["IPC", "LEVEL_NAMES", "Hierarchy", "Taxonomy", "flat", "ipc_path"]
