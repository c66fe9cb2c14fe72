"""Writing a file so that it appears whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

#: What follows a dot and the file's name in the name of its draft. Only a kill leaves one behind.
DRAFT_ENDING = r"\.[0-9a-f]{8}\.part"


@contextmanager
def whole_file(path: str | os.PathLike[str], *, overwrite: bool = True) -> Iterator[BinaryIO]:
    """Open a binary file that takes the name `path` only once the block has ended without error.

    After a full disk, an exception or Ctrl-C, whatever was at `path` is as it was. With
    ``overwrite=False``, a file that is already there raises FileExistsError.
    """
    path = Path(path).expanduser()
    if not overwrite and os.path.lexists(path):
        raise _error(errno.EEXIST, path)
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as file:
            yield file
        return
    if path.exists() and not os.access(path, os.W_OK):  # a rename would not ask
        raise _error(errno.EACCES, path)

    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{target.name[:56]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if overwrite:
            with suppress(OSError):  # there is no old file, or the file system has no modes
                shutil.copymode(target, draft)
            os.replace(draft, target)
        else:
            _claim(draft, target)
    except OSError as error:
        if error.errno and error.filename in (None, draft, str(draft)):
            raise _error(error.errno, path) from error
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def _claim(draft: Path, target: Path) -> None:
    """Give the draft the target's name, unless another process has taken it meanwhile."""
    try:
        os.link(draft, target)
    except OSError:  # the name is taken, or there are no hard links, as on a memory stick
        if target.exists():
            raise _error(errno.EEXIST, target) from None
        os.rename(draft, target)


def _error(number: int, path: Path) -> OSError:
    return OSError(number, os.strerror(number), str(path))
