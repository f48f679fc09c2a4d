"""exam.json: what was asked and how it is marked. docs/formats.md describes it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from qgen import limits
from qgen.answers import ANSWER_TYPES, LETTERS, NO_LABELS, AnswerType, ChoiceKey, Labels, Scheme
from qgen.errors import InputError, KeyCheckError
from qgen.exact import to_json
from qgen.exam.migration import from_format_1
from qgen.exam.model import Exam, Paper, Seat, Student
from qgen.exam.outline import Item, Outline, Section, in_printed_order, labels_of, questions_of
from qgen.exam.sheet import checked_geometry
from qgen.exam.spec.keys import EXAM_KEYS, entry_keys
from qgen.exam.spec.model import ExamSpec
from qgen.exam.structure import Slot, plan_of
from qgen.questions.instance import StoredInstance
from qgen.questions.kind import LEVELS, UnsuitableError
from qgen.questions.question import Question
from qgen.questions.registry import figure_subjects
from qgen.settings import Setting, Table, whole
from qgen.storage.reading import read_text
from qgen.storage.writing import exists_after_recovery
from qgen.wording.markup import plain

FORMAT = 2
RECORD = "exam.json"
_DAMAGE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_OPTIONAL_MARKUP = ("shared", "compact_stem", "compact_text")
_COUNT, _PLACES = whole(0, limits.QUESTIONS), whole(0, 1000)


def record_parts(exam: Exam) -> Iterator[bytes]:
    """The bytes of exam.json, with a line for each question so that it can be compared."""
    head = {
        "format": FORMAT,
        "id": exam.id,
        "seed": exam.seed,
        "edition": exam.edition,
        "from_roster": exam.from_roster,
        "solutions": exam.solutions,
        "per_student": exam.per_student,
        "avoided": sorted(exam.avoided),
        "corrected": exam.corrected,
        "sheet": exam.sheet,
        "spec": exam.spec.stored,
        "slots": list(map(_slot_json, exam.slots)),
        "outline": [_section_json(section) for section in exam.outline],
    }
    lines = "".join(f"{_text(key)}: {_text(value)},\n" for key, value in head.items())
    yield f'{{\n{lines}"papers": ['.encode()
    yield from _papers_json(exam.papers)
    yield b'\n],\n"retired": ['
    yield from _papers_json(exam.retired)
    yield b"\n]}\n"


def _papers_json(papers: Sequence[Paper]) -> Iterator[bytes]:
    for at, paper in enumerate(papers):
        numbered = enumerate(paper.questions, start=1)
        questions = ",\n".join(_text(_question_json(*pair)) for pair in numbered)
        head = _text(_seat_json(paper.seat) | {"sheet_mark": paper.sheet_mark}).removesuffix("}")
        comma = "," if at else ""
        yield f'{comma}\n{head}, "questions": [\n{questions}]}}'.encode()


_text = json.JSONEncoder(ensure_ascii=False).encode


def _slot_json(slot: Slot) -> Table:
    fields = slot._asdict() | {"scheme": slot.scheme.to_json()}
    return {"unit" if name == "group" else name: value for name, value in fields.items()}


def _section_json(section: Section) -> Table:
    items = [_item_json(item) for item in section.items]
    return {"title": section.title, "attempt": section.attempt, "items": items}


def _item_json(item: Item) -> Table:
    fields = item._asdict() | {"parts": [_item_json(part) for part in item.parts]}
    return {name: value for name, value in fields.items() if value}


def _seat_json(seat: Seat) -> Table:
    roll, name, details = seat.student or (None, "", {})
    return {
        "code": seat.code,
        "roll": roll,
        "name": name,
        "details": details,
        "draw": seat.draw,
        "late": seat.late,
        "former_rolls": seat.former_rolls,
        "makeup": seat.makeup,
    }


def _question_json(number: int, question: Question) -> Table:
    fields: Table = {
        "number": number,
        "label": question.label,
        "slot": question.slot,
        "edition": question.edition,
        "kind": question.kind,
        "type": question.type,
        "marks": to_json(question.scheme.marks),
        "key": question.key,
    }
    if question.options:
        fields["options"] = list(map(plain, question.options))
        if fields["options"] != list(question.options):
            fields["option_markup"] = question.options
        fields["choices"] = question.choices
    if question.labels != NO_LABELS:
        names, aliases, boxes = question.labels
        fields["labels"] = {"names": names, "aliases": dict(aliases), "boxes": boxes}
    key, notation, conventions = question.instance
    if notation:
        fields[key] = notation
    for name in _OPTIONAL_MARKUP:
        if markup := getattr(question, name):
            fields[name] = markup
    return fields | {
        **conventions,
        "places": question.places,
        "scheme": question.scheme.to_json(),
        "mistakes": question.mistakes,
        "params": question.params,
        "stem": question.stem,
        "text": question.text,
    }


def exam_folder(given: Path) -> Path:
    """The exam's folder, given that or its exam.json."""
    return given.parent if given.name == RECORD else given


def load_exam(folder: Path) -> Exam:
    """The exam that was built in a folder."""
    path = exam_folder(folder) / RECORD
    if not path.is_file() and not exists_after_recovery(path):
        raise InputError(
            f'{folder} holds no {RECORD}. Name the folder that "qgen build" wrote with -o.'
        )
    return read_record(path)


def read_record(path: Path) -> Exam:
    """The exam in one file, of this format or an earlier one."""
    text = read_text(path, limits.RECORD_BYTES)
    stated = re.search(r'"format":\s*([0-9]{1,9})', text)
    if stated and int(stated[1]) > FORMAT:
        raise InputError(f"{path} was written by a newer qgen. Upgrade qgen to open it.")
    with _reporting_damage(path):
        if _SURROGATE.search(text):
            _text(json.loads(text)).encode()  # half of a pair cannot be written to any file
        if stated and int(stated[1]) == 1:
            return _exam(from_format_1(json.loads(text), _as_question))
        return _exam(json.loads(text, object_hook=_as_question))


def recorded_title(folder: Path) -> str:
    """The exam's title. Only the record's first lines are read, so that this is quick."""
    with (folder / RECORD).open(encoding="utf-8", errors="replace") as file:
        for line in file:
            if line.startswith('"spec": {"title": '):
                return str(json.JSONDecoder().raw_decode(line, len('"spec": {"title": '))[0])
    return load_exam(folder).spec.title  # an editor has saved it in another form


def check_drawable(exam: Exam, folder: Path) -> None:
    """Refuse a record whose spec can no longer draw papers.

    Only a new paper needs the spec's questions, so damage to them never stops grading.
    """
    with _reporting_damage(exam_folder(folder) / RECORD):
        _check_entries(exam.spec.stored["question"])
        planned = plan_of(exam.spec).slots
        if _how_asked(planned) != _how_asked(exam.slots):
            raise ValueError("its spec does not describe its questions")


def _how_asked(slots: Sequence[Slot]) -> list[tuple[str, AnswerType, Scheme]]:
    return [(slot.kind, slot.type, slot.scheme) for slot in slots]


def _check_entries(entries: list[Table]) -> None:
    for entry in entries:
        _check_resolved(entry, entry_keys(entry.get("kind", [])))
        _check_entries(entry.get("part", []))


@contextmanager
def solving_again() -> Iterator[None]:
    """Report a failure to solve a recorded question as damage to the record.

    Only its own kind can judge a question's tree and parameters, so their damage shows late.
    """
    try:
        yield
    except (UnsuitableError, *_DAMAGE) as error:
        raise KeyCheckError(
            f"A question cannot be solved again from its record ({error!a:.150}). "
            f"Restore {RECORD} if it was edited; otherwise please report this."
        ) from error


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, *_DAMAGE) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:150]
        raise InputError(
            f"{path} is damaged ({problem}). Restore it from a copy, or build the same spec "
            "with the same seed into a new folder."
        ) from None


def _typed(value: Any, expected: type) -> Any:
    if not isinstance(value, expected):
        raise TypeError(f"{str(value)[:30]} is not of type {expected.__name__}")
    return value


def _check_resolved(table: Table, keys: Mapping[str, Setting]) -> None:
    """Refuse a stored value that no spec could have given.

    A value that came from a spec is one that its reader gives back unchanged.
    """
    for key, setting in keys.items():
        value = table.get(key, setting.default)
        if repr(value) == repr(setting.default):
            continue
        if type(read := setting.read(value)) is not type(value) or read != value:
            raise ValueError(f'its spec\'s "{key}" is not usable')
        if not setting.file:
            continue
        names = value if isinstance(value, list) else [value]
        for name in names:
            if name and not re.fullmatch(r"[a-z]+-[0-9a-f]+(\.[^/\\\0]*)?", name):
                raise ValueError(f'its spec\'s "{key}" is not a file of this exam')


def _texts(values: Any) -> tuple[str, ...]:
    return tuple([_typed(value, str) for value in _typed(values, list)])


@lru_cache(maxsize=1024)
def _scheme(*settings: tuple[str, Any]) -> Scheme:
    return Scheme.from_json(dict(settings))


@lru_cache(maxsize=4096)
def _check_key(text: str, answer_type: AnswerType, options: int) -> None:
    key = answer_type.parse_key(text)
    if isinstance(key, ChoiceKey) and not all(one.issubset(LETTERS[:options]) for one in key.sets):
        raise ValueError(f"the key {text} names an option that was not printed")


class _Numbered(NamedTuple):
    number: int  # as printed
    question: Question


def _as_question(data: Table) -> Table | _Numbered:
    """A JSON object as a question, if it is one.

    Questions are converted as they are parsed, so that their dictionaries never pile up.
    """
    if not ("slot" in data and "key" in data and "stem" in data):
        return data
    answer_type = ANSWER_TYPES[data["type"]]
    options = _texts(data.get("option_markup", data.get("options", [])))
    choices = _texts(data.get("choices", []))
    if len(options) != len(choices) or bool(options) != answer_type.has_options:
        raise ValueError("a question has lost its options")
    for key in (data["key"], *data["mistakes"].values()):
        _check_key(key, answer_type, len(options))
    scheme = _scheme(*data["scheme"].items())
    if data["marks"] != to_json(scheme.marks):
        raise ValueError("a question's marks differ from its scheme's")
    question = Question(
        kind=_typed(data["kind"], str),
        type=answer_type,
        key=data["key"],
        stem=_typed(data["stem"], str),
        text=_typed(data["text"], str),
        options=options,
        choices=choices,
        instance=_instance(data),
        params=_typed(data["params"], dict),
        places=None if data["places"] is None else _PLACES(data["places"]),
        mistakes=data["mistakes"],
        labels=_labels(data["labels"]) if "labels" in data else NO_LABELS,
        slot=_typed(data["slot"], int),
        scheme=scheme,
        label=_typed(data["label"], str),
        **{name: _typed(data[name], str) for name in _OPTIONAL_MARKUP if name in data},
        edition=_typed(data["edition"], int),
    )
    return _Numbered(data["number"], question)


def _labels(data: Table) -> Labels:
    names, aliases = _texts(data["names"]), tuple(data["aliases"].items())
    if any(name not in names for _, name in aliases):
        raise ValueError("a question has lost a label")
    return Labels(names, aliases, _texts(data["boxes"]))


def _instance(data: Table) -> StoredInstance:
    for key, subject in figure_subjects().items():
        conventions = {name: data[name] for name in subject.conventions if name in data}
        if key in data or conventions:
            _check_resolved(conventions, subject.conventions)
            return StoredInstance(key, _typed(data.get(key, ""), str), conventions)
    return StoredInstance()


def _slot(data: Table) -> Slot:
    answer_type, scheme = ANSWER_TYPES[data.pop("type")], _scheme(*data.pop("scheme").items())
    counts: Table = {name: _COUNT(data.pop(name)) for name in ("number", "entry", "space")}
    counts["group"] = _COUNT(data.pop("unit"))
    lists: Table = {name: _texts(data.pop(name, [])) for name in ("tags", "earlier_marks")}
    slot = Slot(type=answer_type, scheme=scheme, **lists, **counts, **data)
    _texts([slot.kind, slot.section, slot.label])
    _typed(slot.id, int)
    if slot.level not in LEVELS or not 0 <= slot.minutes <= 24 * 60:
        raise ValueError(f"question {slot.number} has lost its level or its time")
    return slot


def _section(data: Table) -> Section:
    attempt = None if data["attempt"] is None else _COUNT(data["attempt"])
    return Section(_typed(data["title"], str), tuple(map(_item, data["items"])), attempt)


def _item(data: Table) -> Item:
    return Item(
        slot=_COUNT(data.get("slot", 0)),
        parts=tuple(map(_item, data.get("parts", []))),
        is_alternative=_typed(data.get("is_alternative", False), bool),
        attempt_parts=_COUNT(data.get("attempt_parts", 0)) or None,
        text=_typed(data.get("text", ""), str),
        image=_typed(data.get("image", ""), str),
        markdown=_typed(data.get("markdown", False), bool),
        image_width=_typed(data.get("image_width", ""), str),
        figure_group=_COUNT(data.get("figure_group", 0)),
    )


def _paper(data: Table, slots: tuple[Slot, ...], outline: Outline) -> Paper:
    numbered = [_typed(question, _Numbered) for question in data["questions"]]
    if [one.number for one in numbered] != list(range(1, len(numbered) + 1)):
        raise ValueError(f"the questions of paper {data['code']} are not in their printed order")
    questions = tuple([one.question for one in numbered])
    asked = [(one.slot, one.type, one.scheme) for one in sorted(questions, key=lambda q: q.slot)]
    if asked != [(slot.number, slot.type, slot.scheme) for slot in slots]:
        raise ValueError(f"paper {data['code']} does not have the exam's questions")
    labels = {question.slot: question.label for question in questions}
    if list(labels_of(in_printed_order(outline, list(labels))).items()) != list(labels.items()):
        raise ValueError(f"the questions of paper {data['code']} have lost their labels")
    student = None
    if data["roll"] is not None:
        roll, name, *_ = _texts([data["roll"], data["name"], *data["details"].values()])
        student = Student(roll, name, data["details"])
    seat = Seat(
        draw=_typed(data["draw"], int),
        code=_typed(data["code"], str),
        student=student,
        late=data["late"],
        former_rolls=_texts(data["former_rolls"]),
        makeup=None if data["makeup"] is None else _typed(data["makeup"], str),
    )
    return Paper(seat, questions, _typed(data["sheet_mark"], str))


def _exam(data: Table) -> Exam:
    if data["format"] != FORMAT:
        raise ValueError("its format is not known")
    slots = tuple(map(_slot, data["slots"]))
    if [slot.number for slot in slots] != list(range(1, len(slots) + 1)):
        raise ValueError("its questions are not numbered in order")
    outline = tuple(map(_section, data["outline"]))
    if list(labels_of(questions_of(outline)).items()) != [(s.number, s.label) for s in slots]:
        raise ValueError("its outline does not have its questions")
    papers = tuple(_paper(paper, slots, outline) for paper in data["papers"])
    retired = tuple(_paper(paper, slots, outline) for paper in data["retired"])
    codes = [paper.code for paper in (*papers, *retired)]
    if not (papers and slots) or len(set(codes)) < len(codes):
        raise ValueError("its papers are missing or repeated")
    # A key that a later release adds takes its default.
    spec = {key: setting.default for key, setting in EXAM_KEYS.items()} | data["spec"]
    _check_resolved(spec, EXAM_KEYS)
    _texts(list(data["corrected"].values()))
    return Exam(
        id=_typed(data["id"], str),
        seed=_typed(data["seed"], str),
        spec=ExamSpec.from_stored(spec),
        slots=slots,
        outline=outline,
        papers=papers,
        from_roster=bool(data["from_roster"]),
        solutions=bool(data["solutions"]),
        per_student=bool(data["per_student"]),
        avoided=frozenset(_texts(data["avoided"])),
        sheet=None if data["sheet"] is None else checked_geometry(data["sheet"], papers[0]),
        edition=whole(1, limits.EDITIONS)(data["edition"]),
        retired=retired,
        corrected=data["corrected"],
    )
