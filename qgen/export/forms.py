"""An Apps Script that makes the Google Form into which answers to the printed papers are typed."""

import json

from qgen.answers import LETTERS
from qgen.exam.model import Exam
from qgen.export import Exported, Options
from qgen.questions.question import Question
from qgen.render.printer import Printer
from qgen.wording.markup import plain
from qgen.wording.templates import shipped_folder

_MOST_LISTED = 26  # codes in a drop-down


def export(printer: Printer, options: Options) -> Exported:
    def say(macro: str, *arguments: object) -> str:
        return plain(printer.wording.say("forms", macro, *arguments))

    exam = printer.exam
    # `grade` finds the columns by these titles, so they are not the template's to change.
    fields = [
        {"title": "Roll number", "required": True, "help": say("roll")},
        _paper_field(exam) | {"help": say("code", exam.from_roster)},
    ]
    if exam.edition > 1:
        editions = [str(number) for number in range(1, exam.edition + 1)]
        fields.append(
            {"title": "Edition", "required": True, "help": say("edition"), "one": editions}
        )
    by_label: dict[str, list[Question]] = {label: [] for label in exam.labels}
    for paper in exam.all_papers:
        for question in paper.questions:
            by_label[question.label].append(question)
    for label, versions in by_label.items():
        if not any(one.type.is_written for one in versions):
            types = sorted({one.type.name for one in versions})
            has_list = any(one.type.is_list for one in versions)
            hint = say("list_hint" if has_list else "hint", types)
            fields.append({"title": f"Q{label}", "help": hint, **_field(versions)})
    form = {"title": exam.spec.title, "description": say("description"), "fields": fields}
    script = (shipped_folder() / "web" / "form.gs").read_text(encoding="utf-8")
    text = f"{script}\nconst FORM = {json.dumps(form, indent=2)};\n"
    has_written = any(slot.type.is_written for slot in exam.slots)
    written = "Written questions have no field. Give their marks to grade in a second file."
    return Exported([("form.gs", text.encode())], [written] if has_written else [])


def _paper_field(exam: Exam) -> dict[str, object]:
    field: dict[str, object] = {"title": "Paper code", "required": True}
    if exam.from_roster or len(exam.papers) > _MOST_LISTED:
        return field | {"pattern": r"^\s*[A-Za-z0-9]{1,5}\s*$"}
    return field | {"one": [paper.code for paper in exam.papers]}


def _field(versions: list[Question]) -> dict[str, object]:
    """What one question's field accepts.

    Where questions are shuffled, one field must take what any paper has in that place.
    """
    letters = LETTERS[: max(len(one.options) for one in versions)]
    if all(one.type.has_options for one in versions):
        allows_several = any(one.type.allows_several for one in versions)
        return {"some" if allows_several else "one": list(letters)}
    patterns = sorted({one.type.form_pattern for one in versions if not one.type.has_options})
    if letters:
        letter = f"[{letters}{letters.lower()}]"
        patterns.append(f"{letter}([ ,;]*{letter})*")
    return {"pattern": rf"^\s*({'|'.join(patterns)})\s*$"}
