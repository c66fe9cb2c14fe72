"""Documents that are kept in no table: JSON lines, fastText's lines, and a folder for each class.

Each becomes a header and rows, as a sheet of a workbook does. A list stands for several labels.
"""

import json
import re
from pathlib import Path

Records = list[list[object]]

_SPLIT = re.compile(r"(?i)(?<![a-z])(train|test|val|dev)(?:ing|id|idation)?$")
_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


def from_lines(lines: list[str]) -> Records | None:
    """The records of JSON lines or of fastText's format, or None for any other text."""
    lines = [line for line in lines if line.strip()]
    if lines and lines[0].startswith("__label__"):
        rows: Records = [[_LABEL.sub("", line), _LABEL.findall(line)] for line in lines]
        return [["text", "labels"], *rows]
    if not (lines and re.fullmatch(r"\s*\{.*\}\s*", lines[0])):
        return None
    try:
        objects = [dict(json.loads(line, parse_float=str)) for line in lines]
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"this is JSON, but not one object on each line: {error}") from error
    if not any(isinstance(value, str) for value in objects[0].values()):
        return None  # a whole JSON document on one line
    names = list(dict.fromkeys(name for each in objects for name in each))
    return [names, *([each.get(name) for name in names] for each in objects)]


def files_in(folder: Path) -> list[Path]:
    """The files at any depth, but for hidden ones."""
    found = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    return [path for path in found if "/." not in f"/{path.relative_to(folder).as_posix()}"]


def from_folder(folder: Path, encoding: str) -> Records:
    """A record for each file, labelled by its folders. The top ones may be train and test."""
    records: Records = [["id", "text", "labels", "split"]]
    paths = files_in(folder)
    tops = {path.relative_to(folder).parts[0] for path in paths if path.parent != folder}
    is_split = all(map(_SPLIT.search, tops))  # "train" beside "bus" is a class
    for path in paths:
        text = path.read_text(encoding, errors="replace").removeprefix("\ufeff")
        if "\0" in text or text.startswith("%PDF"):
            raise ValueError(f"{path} is not {encoding} text: convert it, or move it away")
        name = path.relative_to(folder)
        classes = list(name.parent.parts)
        split = _SPLIT.findall(classes.pop(0))[0].lower() if classes and is_split else None
        records.append([name.as_posix(), text, ["/".join(classes)], split])
    return records
