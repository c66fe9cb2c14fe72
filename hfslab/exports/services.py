"""What each patent service writes: its headers, and its way of spelling a symbol.

Ids and codes are also told by their values, so a service needs no row here for those.
"""

from typing import NamedTuple


class Service(NamedTuple):
    """A service's headers for each role, best first, with bars between them.

    Letter case, spacing and punctuation do not count.
    """

    name: str
    id: str = ""
    title: str = ""
    text: str = ""
    ipc: str = ""
    cpc: str = ""
    #: The columns of a symbol that comes in five parts, from the section down.
    parts: str = ""
    #: The column that numbers a patent's codes, when each has a row.
    order: str = ""
    #: A pattern for what the service puts before a title or an abstract.
    prefix: str = ""


#: Where a file has headers from several rows, the earlier row wins.
SERVICES = (
    Service("Lens", id="Display Key", ipc="IPCR Classifications", cpc="CPC Classifications"),
    Service("Patentscope", id="Application Id", ipc="I P C"),
    Service("Espacenet", id="Publication number", ipc="IPC", cpc="CPC"),
    Service(
        "Classic Espacenet",
        id="Publication number",
        ipc="International classification",
        cpc="Cooperative Patent Classification",
        prefix=r"(?:Abstract not available for \S+ )?Abstract of (?:corresponding document: )?"
        r"[A-Z]{2}\d\w+(?: \([A-Z]\d?\))?",
    ),
    Service(
        "Derwent Innovation", id="Publication Number", ipc="IPC - Current", cpc="CPC - Current"
    ),
    Service(
        "Orbit",
        id="Publication numbers",
        title="Titles",
        text="Abstracts",
        ipc="IPC - International classification",
        cpc="CPC - Cooperative classification",
        prefix=r"\([A-Z]{2}[- ]?[A-Z]{0,2}\d[\d/-]{3,}(?: ?[A-Z]\d?)?\)",
    ),
    Service(
        "PatSnap",
        id="公开(公告)号 | 申请号",
        title="标题 | 专利名称 | 发明名称",
        text="摘要",
        ipc="IPC分类号",
        cpc="CPC分类号",
    ),
    Service(
        "PatentsView",
        id="patent_id",
        title="patent_title",
        text="patent_abstract",
        cpc="cpc_subgroup_id | cpc_group",
        parts="section | ipc_class | subclass | main_group | subgroup",
        order="ipc_sequence | cpc_sequence",
    ),
    Service(
        "PATSTAT",
        id="appln_id | pat_publn_id",
        title="appln_title",
        text="appln_abstract",
        ipc="ipc_class_symbol",
        cpc="cpc_class_symbol",
    ),
    Service(
        "Any table",
        id="id | patent number | publication no | patent no | document id | Lens ID"
        " | document number | doc number | pub no | application number | application no | number"
        " | patent | publication",
        title="title | invention title | Titel | titre",
        text="abstract | abstract text | Zusammenfassung | abrégé",
        ipc="IPCR | IPC classifications | IPC codes | IPCs | classifications_ipcr | CIB | Int. Cl."
        " | international patent classification | international patent classifications",
        cpc="CPC codes | classifications_cpc",
    ),
    Service("Derwent's tags", id="PN", title="TI", text="AB", ipc="IP | IC"),
)


class Spelling(NamedTuple):
    """A way to write what follows the subclass, other than those that `IPC.parse` reads."""

    pattern: str
    #: The same as group/subgroup, from the pattern's groups.
    meaning: str
    #: For a note, if the spelling is an inference that the IPC's list must bear out.
    inference: str = ""
    #: Whether it fits so much that only a symbol in the list is believed, and not just its group.
    loose: bool = False


_GAP = r"(?:-| (?=0))?"  # any other space is part of the group's width
_SUBGROUP = r"(\d\d(?:\d{0,3}[1-9])?)"
SPELLINGS = (
    # Orbit, G06F-003/0488/6, and an indexing code, G05D105:20
    Spelling(r"[ -]*(\d{1,4})[/:](\d{2,6})(?:/(\d{1,4}))?", r"\1/\2\3"),
    # Older Patentscope: A21D 15/2
    Spelling(r"[ -]*(\d{1,4}) */ *(\d)", r"\1/0\2", "a subgroup that has lost its leading zero"),
    # Derwent Innovation: G06K0019077
    Spelling(_GAP + r"([ \d]{3}\d)" + _SUBGROUP, r"\1/\2", "a group of four characters"),
    # The USPTO's fixed width, "E05D  312", and the same with zeros, A61K031425
    Spelling(_GAP + r"([ \d]{2}\d)" + _SUBGROUP, r"\1/\2", "a group of three characters"),
    # Fixed width, once a program has squeezed its spaces: E05D 312
    Spelling(r" (\d)" + _SUBGROUP, r"\1/\2", "a group of one digit", loose=True),
    # C07D 277
    Spelling(r"[ -]*0?(\d{3})", r"\1/", "a main group alone"),
)


def headers(role: str) -> list[str]:
    """Every service's headers for a role, best first."""
    lists = (getattr(service, role).split("|") for service in SERVICES)
    return [name.strip() for names in lists for name in names if name]
