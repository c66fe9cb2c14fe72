"""The cache of the model that is trained on all the built-in patents."""

import gc
import hashlib
import warnings
from pathlib import Path

from hfslab import classification, text
from hfslab.filing import saving
from hfslab.text import cache, technical

#: The one in use, and one more for a second installed version.
_MODELS_KEPT = 2


def cache_key() -> str:
    """A fingerprint of the code that makes the model, and of the words that it drops."""
    digest = hashlib.sha256(" ".join(sorted(technical.RECIPE.stop_words)).encode())
    for module in (classification.__file__, text.__file__, __file__):
        for source in sorted(Path(module).parent.glob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:32]


def load() -> saving.Parts | None:
    """The cached model, unless it is missing or damaged."""
    # The model has half a million small objects, which Python would search for cycles many times.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return saving.from_arrays(cache.load_arrays("filer", cache_key()) or {}, "the cache")
    except ValueError:
        return None
    finally:
        if was_collecting:
            gc.enable()


def keep(parts: saving.Parts) -> None:
    """Cache the model, or say that this cannot be done."""
    arrays = saving.to_arrays(parts, small=False)
    if not cache.save_arrays("filer", cache_key(), keep=_MODELS_KEPT, **arrays):
        warnings.warn(
            f"The cache folder {cache.folder()} cannot be written, so the built-in model will be "
            "trained again each time. Set HFSLAB_CACHE to a folder of your own, or save the model.",
            stacklevel=3,
        )
