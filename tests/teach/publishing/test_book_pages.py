"""What each saved notebook becomes in the book, before Sphinx or a kernel has a part in it."""

import json
import re

import pytest
from bs4 import BeautifulSoup

from hfslab.exercises import ByHand
from hfslab.teach.course.editions import lesson_of
from hfslab.teach.course.plan import read_plan
from hfslab.teach.course.sources import exercises
from hfslab.teach.publishing.book.edition import for_the_book

PAGES = read_plan().pages
NEEDS_A_KERNEL = re.compile(
    r"""\b(hint|solution|progress|check|check_or_borrow)\(["']|`check` cell|Shift \+ Enter"""
    r"|Restart the kernel|Not yet tried|with borrowed code"
)


@pytest.mark.parametrize("page", PAGES.values(), ids=list(PAGES))
def test_a_page_has_a_box_for_each_answer_by_hand_and_points_at_no_check(page):
    cells = for_the_book(page.read(), page, {}).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    texts = [c.source for c in cells] + [o.get("data", {}).get("text/plain", "") for o in outputs]
    assert [text for text in texts if NEEDS_A_KERNEL.search(text)] == []

    steps = [lesson_of(page).exercises[task.name] for task in exercises(page.read())]
    by_hand = [step for step in steps if isinstance(step, ByHand)]
    boxes = [cell.source for cell in cells if "hfs-answer" in cell.source]
    for step, box in zip(by_hand, boxes, strict=True):
        foreseen = json.loads(BeautifulSoup(box, "html.parser").form["data-answer"])["foreseen"]
        right, *slips = (verdict["html"] for verdict in foreseen[: len(step.mistakes) + 1])
        assert "✓" in right and not any("✓" in slip for slip in slips)
