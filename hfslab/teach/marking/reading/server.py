"""The page's server. It is Jupyter's, for its sign-in, with none of Jupyter's other services."""

import json
import re
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from tornado.web import HTTPError, authenticated
from traitlets.config import Config

from hfslab.teach.marking import submissions
from hfslab.teach.marking.assignment import Assignment, Part
from hfslab.teach.marking.ledger import latest
from hfslab.teach.marking.lms.downloads import files_in
from hfslab.teach.marking.notebooks import places_of_answer
from hfslab.teach.marking.pages import TEMPLATES
from hfslab.teach.marking.reading.desk import Desk
from hfslab.teach.marking.reading.pieces import markdown, pieces_of

_POLICY = (
    "default-src 'none'; img-src data:; style-src 'self' 'unsafe-inline'; script-src 'self'; "
    "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)


def serve(desk: Desk, port: int, launch: bool) -> None:
    """Serve the page on this machine alone, to whoever has its token, until Ctrl-C."""
    settings = {"ip": "127.0.0.1", "port": port, "open_browser": launch, "default_url": "/class"}
    settings |= {"allow_root": True, "answer_yes": True, "log_level": "ERROR"}
    settings |= {"allow_unauthenticated_access": False, "root_dir": str(Path(__file__).parent)}
    headers = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-store"}
    settings["tornado_settings"] = {"desk": desk, "headers": headers}
    token = secrets.token_hex(24)
    server = _Server(config=Config(ServerApp=settings, IdentityProvider={"token": token}))
    server.initialize([], find_extensions=False)
    routes = {"/class": _Class, "/student": _Student, "/next": _Next, "/file": _File}
    server.web_app.add_handlers(".*", [*routes.items(), (r"/read\.(css|js)", _Asset)])
    address = f"http://127.0.0.1:{server.port}/class?token={token}"
    said = f"Reading as {desk.who}, until Ctrl-C, at:\n{address}"
    server.io_loop.add_callback(print, said, flush=True)  # once it is listening
    server.start()


class _Server(ServerApp):
    default_services = ("auth",)  # type: ignore[assignment]

    def load_config_file(self, *_: object, **__: object) -> None:
        """The user's own settings for Jupyter might turn the sign-in off."""


class _Page(JupyterHandler):
    @property
    def desk(self) -> Desk:
        return self.settings["desk"]

    def page(self, template: str, **values: object) -> str:
        shared = {"assignment": self.desk.assignment, "who": self.desk.who, "latest": latest}
        return TEMPLATES.get_template(template).render(
            xsrf=self.xsrf_token.decode(), **shared, **values
        )

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        """A ValueError's message is for the person."""
        error = kwargs["exc_info"][1] if "exc_info" in kwargs else status_code
        self.set_status(409 if isinstance(error, ValueError) else status_code)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(str(error))

    def log_exception(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        if not isinstance(error, ValueError):
            super().log_exception(kind, error, traceback)


class _Class(_Page):
    @authenticated
    def get(self) -> None:
        self.finish(self.page("class.html", marks=self.desk.marks()))

    @authenticated
    def post(self) -> None:
        """Settle the doubts or the conflicts that were ticked."""
        items = [tuple(json.loads(item)) for item in self.get_arguments("item")]
        kind, choice = self.get_argument("settle").split()
        self.desk.settle(kind, choice, items)
        student = self.get_argument("student", "")
        self.redirect(f"/student?{urlencode({'id': student})}" if student else "/class")


class _Student(_Page):
    @authenticated
    def get(self) -> None:
        assignment, mark = self.desk.assignment, self.desk.mark(self.get_argument("id"))
        answers, others = {}, []
        if result := mark.result:
            own = set(result.own_cells)
            rest = [place for place, cell in enumerate(result.cells) if cell in own]
            for question in assignment.questions:
                places = places_of_answer(assignment, question, result.cells, result.handout)
                answers[question.name] = pieces_of(result, places)
                rest = [place for place in rest if place not in places]
            others = pieces_of(result, rest)
        folder = submissions.folder_of(assignment, mark.student.id)
        page = self.page(
            "student.html",
            mark=mark,
            answers=answers,
            others=others,
            files=[path.relative_to(folder).as_posix() for path in files_in(folder)],
            tasks={part.name: markdown(_task(assignment, part)) for part in assignment.questions},
            usual={part.name: self.desk.usual_comments(part.name) for part in assignment.questions},
            is_open_elsewhere=mark.student.id in self.desk.read_by_others(),
        )
        self.desk.open_report(mark.student.id)
        self.finish(page.encode(errors="replace"))

    @authenticated
    def post(self) -> None:
        """Enter one decision, and say where the student now stands."""
        student, part = self.get_argument("id"), self.get_argument("part")
        points, comment = self.get_argument("points", None), self.get_argument("comment", None)
        seen = self.get_argument("version"), int(self.get_argument("seen"))
        entry = self.desk.give(student, part, points, comment, seen)
        standing = self.page("standing.html", mark=self.desk.mark(student))
        saved = {"points": entry.points, "ticks": entry.choice, "comment": entry.comment}
        self.finish({"seen": entry.number, "standing": standing, **saved})


class _Next(_Page):
    @authenticated
    def get(self) -> None:
        student = self.desk.next_unread(self.get_argument("after", ""))
        self.redirect(f"/student?{urlencode({'id': student})}" if student else "/class")


class _File(_Page):
    @authenticated
    def get(self) -> None:
        """A submitted file, as a download: the browser must not open it as a part of this site."""
        assignment = self.desk.assignment
        folder = submissions.folder_of(
            assignment, assignment.register.find(self.get_argument("id"))
        )
        path = folder / self.get_argument("name")
        if path not in files_in(folder):
            raise HTTPError(404)
        self.set_attachment_header(path.name)
        self.set_header("Content-Type", "application/octet-stream")
        self.finish(path.read_bytes())


class _Asset(_Page):
    @authenticated
    def get(self, kind: str) -> None:
        self.set_header("Content-Type", "text/css" if kind == "css" else "text/javascript")
        self.finish(Path(__file__).with_name(f"read.{kind}").read_bytes())


def _task(assignment: Assignment, question: Part) -> str:
    """The text from the question's heading to the next heading, without the rubric's table."""
    text = "\n\n".join(c.source for c in assignment.master.cells if c.cell_type == "markdown")
    section = rf"^#+ +{re.escape(question.name)}\b[^\n]*\n(.*?)(?=^#+ |\Z)"
    task = re.search(section, text, re.M | re.S)
    return re.sub(r"^\|.*\n", "", task[1], flags=re.M) if task else ""
