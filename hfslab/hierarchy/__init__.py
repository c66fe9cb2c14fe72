"""Label hierarchies: the IPC, ICD-10-CM, and any function from a label to its path."""

from hfslab.hierarchy.ipc import IPC, LEVEL_NAMES, ipc_path
from hfslab.hierarchy.paths import Hierarchy, flat

__all__ = ["IPC", "LEVEL_NAMES", "Hierarchy", "flat", "ipc_path"]
