"""Handing the feedback out: on paper, by e-mail or by Moodle."""

from io import BytesIO
from pathlib import Path

from flask import Blueprint, abort, request, send_file
from flask.typing import ResponseReturnValue

from qgen.app.cautions import cautions_of
from qgen.app.context import go_to
from qgen.app.desk import Desk, at_desk, given_text
from qgen.app.jobs import running_job, start_job
from qgen.app.results import once_graded
from qgen.app.uploads import dropped_files
from qgen.delivery.log import load_log
from qgen.delivery.model import Channel
from qgen.errors import InputError
from qgen.workers import Progress
from qgen.workflows.deliver import Delivery, deliver, plan_delivery
from qgen.workflows.deliveries import deliveries, unused_path, zipped
from qgen.workflows.marking import Marking
from qgen.workflows.settling import queue_of
from qgen.workflows.uploads import uploads

pages = Blueprint("delivering", __name__, url_prefix="/exams/<name>/results/deliver")

_WORKSHEETS = "worksheets"


def _channel() -> Channel:
    return next((one for one in Channel if one == given_text("to")), Channel.PRINT)


def _worksheet(desk: Desk, channel: Channel) -> Path | None:
    """The one that was dropped last."""
    return next(iter(uploads(desk.exam, _WORKSHEETS)), None) if channel is Channel.MOODLE else None


@pages.get("")
@once_graded
def index(desk: Desk, marking: Marking) -> str:
    channel = _channel()
    worksheet, plan, problem = _worksheet(desk, channel), None, ""
    was_delivered = bool(load_log(marking.folder, marking.results)[channel])
    is_changed_only = was_delivered and given_text("whom") != "all"
    if desk.open.has_reports and (worksheet or channel is not Channel.MOODLE):
        try:
            plan = plan_delivery(marking, channel, worksheet=worksheet, changed=is_changed_only)
        except InputError as error:
            problem = str(error)
    return desk.screen(
        "results/deliver.html",
        "Hand out the feedback",
        cautions=cautions_of(desk, queue_of(marking.book).notes),
        channel=channel,
        has_reports=desk.open.has_reports,
        worksheet=worksheet,
        was_delivered=was_delivered,
        is_changed_only=is_changed_only,
        plan=plan,
        problem=problem,
        earlier=deliveries(desk.folder),
        job=running_job(desk.url("delivering.index")),
    )


@pages.post("/worksheet")
@at_desk
def drop_worksheet(desk: Desk) -> ResponseReturnValue:
    dropped_files(desk.exam, _WORKSHEETS)
    return go_to(desk.url("delivering.index", to=Channel.MOODLE))


@pages.post("")
@once_graded
def pack(desk: Desk, marking: Marking) -> ResponseReturnValue:
    channel, is_changed_only = _channel(), given_text("whom") == "changed"
    worksheet, is_one_sided = _worksheet(desk, channel), "one_sided" in request.form

    def work(progress: Progress) -> Delivery:
        return deliver(
            desk.folder,
            channel,
            unused_path(desk.folder, channel),
            worksheet=worksheet,
            changed=is_changed_only,
            one_sided=is_one_sided,
            progress=progress,
        )

    def finish(delivery: Delivery) -> str:
        return desk.part("results/delivered.html", delivery=delivery)

    return start_job("Packing the feedback", work, finish, desk.url("delivering.index"))


@pages.get("/drafts")
@at_desk
def drafts(desk: Desk) -> ResponseReturnValue:
    folders = {path.name: path for path in deliveries(desk.folder) if path.is_dir()}
    name = given_text("folder")
    if name not in folders:
        abort(404, "Those drafts are no longer in the exam's folder.")
    return send_file(
        BytesIO(zipped(folders[name])), as_attachment=True, download_name=f"{name}.zip"
    )
