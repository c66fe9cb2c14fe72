"""Reading the tables of a TOML file, so that each refusal names its section."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True)
class Section:
    """A table, and the words that tell its author which one is meant."""

    values: Mapping[str, object]
    where: str

    def error(self, fault: str) -> ValueError:
        return ValueError(f"{self.where}: {fault}")

    def allow(self, *keys: str) -> None:
        """Refuse any other key, which would otherwise be a silent slip."""
        for key in self.values:
            if key not in keys:
                advice = suggestion(key, keys) or f" It takes {', '.join(keys)}."
                raise self.error(f'there is no setting "{key}" here.{advice}')

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key, default)
        if not isinstance(value, str):
            raise self.error(f"{key} must be text in quotes, not {value!r}")
        return value.strip()

    def line(self, key: str, default: str = "") -> str:
        """A text without line breaks, as a heading or a table needs it."""
        return " ".join(self.text(key, default).split())

    def texts(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        values = self.values.get(key, default)
        if not isinstance(values, list | tuple):
            raise self.error(f"{key} must be a list in square brackets, not {values!r}")
        for value in values:
            if not isinstance(value, str):
                raise self.error(f'{key} has {value!r}: write each in quotes, as in "03"')
            if values.count(value) > 1:
                raise self.error(f'{key} has "{value}" twice')
        return tuple(values)

    def positive(self, key: str, default: int) -> int:
        value = self.values.get(key, default)
        if key in self.values and (type(value) is not int or value < 1):
            raise self.error(f"{key} must be a whole number above 0, not {value!r}")
        return value if isinstance(value, int) else default

    def listed(self, key: str, header: str) -> list["Section"]:
        """The tables that each start with ``[[header]]``."""
        tables = self.values.get(key, [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise self.error(f"each {key} must start with the line [[{header}]]")
        return [Section(table, f"{self.where}, {key} {n}") for n, table in enumerate(tables, 1)]

    def named(self, key: str) -> dict[str, "Section"]:
        """The tables that each start with ``[key.NAME]``."""
        tables = self.values.get(key, {})
        if not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
            raise self.error(f"each {key} must start with a line such as [{key}.NAME]")
        return {name: Section(t, f'{self.where}, {key} "{name}"') for name, t in tables.items()}


def suggestion(word: str, choices: Collection[str]) -> str:
    """A question to add to a message, if the word is nearly one of the choices."""
    return "".join(f' Did you mean "{near}"?' for near in get_close_matches(word, choices, n=1))
