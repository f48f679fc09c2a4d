"""Puts the app together, and serves it to this computer alone."""

import secrets
import signal
import socket
from pathlib import Path

from flask import Flask, Response, make_response, render_template, request
from jinja2 import StrictUndefined
from waitress.server import create_server
from werkzeug.exceptions import HTTPException, InternalServerError, RequestEntityTooLarge

from qgen import limits
from qgen.app import (
    amending,
    compose,
    delivering,
    files,
    grading,
    home,
    jobs,
    practising,
    printing,
    results,
    solving,
)
from qgen.app.compose_view import path_name, place_name, row_title
from qgen.app.context import sent_to
from qgen.app.explaining import explained
from qgen.app.guards import guard
from qgen.app.words import field_label, in_app_words, paper_name
from qgen.errors import InputError, QgenError, counted
from qgen.exact import exact_text, rounded
from qgen.exam.outline import printed_label
from qgen.tables import restore_text
from qgen.wording.filters import mark
from qgen.wording.templates import shipped_folder
from qgen.workflows.composing.labels import kind_title

_SCREENS = (
    home,
    compose,
    printing,
    *grading.SCREENS,
    results,
    amending,
    delivering,
    practising,
    solving,
    files,
    jobs,
)
_FILTERS = (
    counted,
    exact_text,
    explained,
    field_label,
    in_app_words,
    kind_title,
    mark,
    paper_name,
    path_name,
    place_name,
    printed_label,
    restore_text,
    rounded,
    row_title,
)
_ADDRESS = "127.0.0.1"
_MOST_FIELDS = 100  # that are sent beside the files


def create_app(workspace: Path, token: str, port: int) -> Flask:
    pages = shipped_folder() / "app"
    app = Flask("qgen", template_folder=pages, static_folder=pages / "static")
    app.config.update(
        WORKSPACE=workspace.resolve(),
        MAX_CONTENT_LENGTH=limits.UPLOAD_BYTES,
        MAX_FORM_PARTS=limits.UPLOAD_FILES + _MOST_FIELDS,
        MAX_FORM_MEMORY_SIZE=3 * limits.SPEC_BYTES,  # a whole spec, as a browser encodes it
    )
    app.extensions["jobs"] = {}  # by id
    app.extensions["composers"] = compose.Composers()
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update({one.__name__: one for one in _FILTERS})
    guard(app, token, port)
    for screen in _SCREENS:
        app.register_blueprint(screen.pages)
    app.register_error_handler(QgenError, _show_problem)
    app.register_error_handler(OSError, _show_problem)
    app.register_error_handler(HTTPException, _show_problem)
    return app


def _show_problem(error: Exception) -> Response:
    """A whole page for a visit; for part of a page, a message at the top of the one that asked."""
    status, message = 422, str(error)
    if isinstance(error, RequestEntityTooLarge):
        most = limits.UPLOAD_BYTES // 1_000_000
        status = 413
        message = (
            f"That is more than {most} MB, or {limits.UPLOAD_FILES:,} files. "
            "Drop them in several goes."
        )
    elif isinstance(error, InternalServerError):
        status, message = 500, jobs.FAULT
    elif isinstance(error, HTTPException):
        status, message = error.code or 500, error.description or ""
    elif isinstance(error, OSError):
        message = f"{error.filename or 'A file'}: {error.strerror or error}."
    if "HX-Request" not in request.headers:
        # Without the token, not even the stylesheet is served.
        page = "refused.html" if status == 403 else "problem.html"
        return make_response(render_template(page, message=message), status)
    html = render_template("parts/problem.html", message=message)
    return make_response(sent_to("#messages", html), status)


class Server:
    """The app, listening. `address` is what the teacher opens."""

    def __init__(self, workspace: Path, port: int) -> None:
        try:
            listener = socket.create_server((_ADDRESS, port))
        except OSError as error:
            raise InputError(
                f"Port {port} cannot be used ({error.strerror}). Leave out --port."
            ) from None
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{_ADDRESS}:{port}/?token={token}"
        self._server = create_server(
            create_app(workspace, token, port),
            sockets=[listener],
            threads=8,
            max_request_body_size=2 * limits.UPLOAD_BYTES,  # so that ours is the message shown
        )

    def run(self) -> None:
        """Serve until Ctrl-C, or until the window is closed. Either way, the app tidies up."""
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):  # Windows has no SIGHUP
                signal.signal(getattr(signal, name), signal.default_int_handler)
        self._server.run()
