"""The list of exams, the launcher, and work that runs beside the pages."""

import re
import subprocess
import sys
from threading import Event

import pytest

from qgen import InputError
from qgen.app.jobs import start_job
from qgen.workflows.launcher import write_launcher
from qgen.workflows.workspace import exams_in, remember_spec, summary
from tests.helpers import build, run, write_spec

SPEC = 'title = "{}"\n[[question]]\nkind = "root-value"\ntree = "[[3,5],[2,9]]"\n'


def listed(workspace):
    return {
        exam.name: (exam.spec and exam.spec.relative_to(workspace).as_posix(), summary(exam).step)
        for exam in exams_in(workspace)
    }


def test_exams_made_by_the_commands_are_found_with_their_next_steps(workspace):
    built = build(workspace, SPEC.format("Quiz"), out="my-exam")
    write_spec(workspace, SPEC.format("Final"), "final.toml")
    write_spec(workspace, '[[question]]\nkind = "custom"\ntext = "Why?"', "bank.toml")
    write_spec(workspace / "draft", SPEC.format("Draft"))
    assert listed(workspace) == {
        "my-exam": ("exam.toml", "grade"),
        "final": ("final.toml", "compose"),
        "draft": ("draft/exam.toml", "compose"),
    }
    for answer, status, step in (("3 or 4", 3, "settle"), ("3", 0, "results")):
        (workspace / "answers.csv").write_text(f"roll,Q1\n007,{answer}\n")
        run("grade", built, workspace / "answers.csv", "--marks-only", status=status)
        assert listed(workspace)["my-exam"] == ("exam.toml", step)


def test_an_exam_that_has_been_opened_keeps_its_spec_when_the_title_changes(workspace):
    build(workspace, SPEC.format("Quiz"), out="my-exam")
    remember_spec(exams_in(workspace)[0])
    write_spec(workspace, SPEC.format("First quiz"))
    assert listed(workspace) == {"my-exam": ("exam.toml", "grade")}


@pytest.mark.skipif(sys.platform == "win32", reason="the launcher there is a batch file")
def test_the_launcher_starts_the_app(tmp_path):
    folder = tmp_path / "my 'course' $HOME"
    folder.mkdir()
    environment = {"BROWSER": "true", "PYTHONPATH": ":".join(sys.path)}
    command = [write_launcher(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        address = process.stdout.readline()
        process.kill()
    assert address.startswith("http://127.0.0.1:")


def test_a_job_shows_progress_and_can_be_cancelled(client):
    may_go_on, steps = Event(), []

    def work(progress):
        progress(1, 4)
        may_go_on.wait()
        progress(2, 4)
        steps.append("finished")

    with client.application.test_request_context():
        bar = start_job("Building", work, str)
    assert 'value="0.25"' in bar
    job = re.search(r'hx-get="([^"]*)"', bar)[1]
    client.post(f"{job}/cancel")
    may_go_on.set()
    assert "Nothing was changed" in client.get(job).text
    assert steps == []


def test_a_jobs_result_or_problem_replaces_its_bar(client):
    def fail(progress):
        raise InputError("The <roster> is empty.")

    with client.application.test_request_context():
        assert start_job("Adding", lambda progress: 2, lambda result: f"{result} done") == "2 done"
        assert "The &lt;roster&gt; is empty." in start_job("Adding", fail, str)


@pytest.mark.thorough
def test_the_launcher_is_offered_in_the_browser(page, workspace):
    page.get_by_role("button", name="Make that file").click()
    page.get_by_text("Next time, double-click").wait_for()
    assert [path.stem for path in workspace.iterdir()] == ["Start qgen"]
