"""A QTI 1.2 package for Canvas: one quiz, with a group for each question of the spec."""

from collections.abc import Iterable
from fractions import Fraction
from io import BytesIO
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from qgen.answers import Scheme
from qgen.exact import Value, rounded
from qgen.export import Exported, Options
from qgen.export.quiz_items import (
    Group,
    Html,
    Item,
    exam_title,
    groups,
    ignored_tags,
    instructions_html,
)
from qgen.export.quiz_marking import Range, Site, Style, differences, right_letters
from qgen.export.quiz_xml import add, xml_bytes
from qgen.questions.question import Question
from qgen.render.printer import Printer

MSQ_MODES = {
    "combinations": "one choice among every combination of the options, all or nothing",
    "partial": "tick boxes, where a right tick earns a share and a wrong one cancels a share",
}

_NUMBER_PLACES = 4
_UNIX, _READABLE = 3, 0o644 << 16  # a zip entry's system and permissions, alike on every computer
_RESPONSE = "response1"
_TYPES = {
    Style.NUMBER: "numerical_question",
    Style.ESSAY: "essay_question",
    Style.LIST: "short_answer_question",
    Style.PARTIAL: "multiple_answers_question",
}
_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


class Canvas(Site):
    name = "Canvas"
    msq_modes = MSQ_MODES
    comments_on_numbers = False  # it imports every number in the item as a right answer

    def closest_msq(self, scheme: Scheme) -> Style:
        return Style.COMBINATIONS if scheme.partial == "none" else Style.PARTIAL

    def share(self, question: Question, style: Style, ticked: frozenset[str]) -> Value:
        right = right_letters(question)
        if style == Style.PARTIAL:
            return Fraction(max(0, len(ticked & right) - len(ticked - right)), len(right))
        return 1 if ticked == right else 0

    def limitation(self, style: Style, scheme: Scheme) -> str:
        if style == Style.PARTIAL:
            return "Canvas gives a share for each right tick less each wrong one, and at least 0"
        if style == Style.COMBINATIONS and scheme.partial != "none":
            return "Canvas gives a single choice all the marks or none"
        return "Canvas has no negative marks"

    def accepted(self, question: Question) -> list[Range]:
        return [
            (_as_canvas_rounds(low), _as_canvas_rounds(high))
            for low, high in super().accepted(question)
        ]


def _as_canvas_rounds(number: Value) -> Value:
    return Fraction(rounded(number, _NUMBER_PLACES))


def export(printer: Printer, options: Options) -> Exported:
    exam, site = printer.exam, Canvas(options.msq)
    name = f"qgen_{exam.id}"
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    assessment = add(root, "assessment", ident=name, title=exam_title(exam))
    _metadata(assessment, cc_maxattempts="1")
    section = add(assessment, "section", ident="root_section")
    images = {}
    for group in groups(printer, site, "%24IMS-CC-FILEBASE%24/images", options):
        _group(section, f"{name}_q{group.slot.number}", group, site)
        for item in group.items:
            shown = [html for choice in item.choices for html in (choice.label, choice.feedback)]
            for html in (item.asked, item.solution, *shown):
                images.update({f"images/{file}": data for file, data in html.files.items()})
    quiz, settings = f"{name}/{name}.xml", f"{name}/assessment_meta.xml"
    files = {
        "imsmanifest.xml": _manifest(name, quiz, settings, images),
        quiz: xml_bytes(root),
        settings: _settings(name, printer),
    }
    notes = [*ignored_tags(printer), *differences(exam, site)]
    return Exported([("canvas.zip", _zipped(files | images))], notes)


def _group(parent: Element, name: str, group: Group, site: Site) -> None:
    section = add(parent, "section", ident=name, title=group.title)
    selection = add(section, "selection_ordering/selection")
    points = rounded(group.slot.scheme.marks, 7)
    add(selection, "selection_number", "1")
    add(selection, "selection_extension/points_per_item", points)
    for number, (title, item) in enumerate(group.titled(), start=1):
        element = add(section, "item", ident=f"{name}_v{number}", title=title)
        kind = _TYPES.get(item.style, "multiple_choice_question")
        _metadata(add(element, "itemmetadata"), question_type=kind, points_possible=points)
        _item(element, item, site)


def _item(element: Element, item: Item, site: Site) -> None:
    presentation = add(element, "presentation")
    _material(presentation, item.asked)
    rules = add(element, "resprocessing")
    add(rules, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    add(_feedback(element, rules, "general_fb", item.solution), "other")
    if item.choices:
        _choices(element, presentation, rules, item)
        return
    blank = add(add(presentation, "response_str", ident=_RESPONSE), "render_fib")
    add(blank, "response_label", ident="answer1")
    if item.style == Style.NUMBER:
        blank.set("fibtype", "Decimal")
        for low, high in site.accepted(item.question):
            condition = _full_marks(rules)
            add(condition, "vargte", rounded(low, _NUMBER_PLACES), respident=_RESPONSE)
            add(condition, "varlte", rounded(high, _NUMBER_PLACES), respident=_RESPONSE)
    elif item.style == Style.LIST:
        question, condition = item.question, _full_marks(rules)
        for spelling in question.type.spellings(question.key, question.labels):
            add(condition, "varequal", spelling, respident=_RESPONSE)


def _choices(element: Element, presentation: Element, rules: Element, item: Item) -> None:
    has_boxes, right = item.style == Style.PARTIAL, right_letters(item.question)
    cardinality = "Multiple" if has_boxes else "Single"
    response = add(presentation, "response_lid", ident=_RESPONSE, rcardinality=cardinality)
    labels = add(response, "render_choice")
    item_name = element.get("ident")
    choices = {f"{item_name}_{''.join(sorted(one.letters))}": one for one in item.choices}
    for name, choice in choices.items():
        _material(add(labels, "response_label", ident=name), choice.label)
        if choice.feedback.text:
            chosen = _feedback(element, rules, f"{name}_fb", choice.feedback)
            add(chosen, "varequal", name, respident=_RESPONSE)
    condition = add(_full_marks(rules), "and") if has_boxes else _full_marks(rules)
    for name, choice in choices.items():
        if has_boxes:
            path = "varequal" if choice.letters <= right else "not/varequal"
            add(condition, path, name, respident=_RESPONSE)
        elif choice.letters == right:
            add(condition, "varequal", name, respident=_RESPONSE)


def _full_marks(rules: Element) -> Element:
    """The condition, still empty, on which the item earns its marks."""
    rule = add(rules, "respcondition", **{"continue": "No"})
    condition = add(rule, "conditionvar")
    add(rule, "setvar", "100", action="Set", varname="SCORE")
    return condition


def _feedback(element: Element, rules: Element, name: str, html: Html) -> Element:
    """The condition, still empty, on which `html` is shown."""
    _material(add(add(element, "itemfeedback", ident=name), "flow_mat"), html)
    rule = add(rules, "respcondition", **{"continue": "Yes"})
    condition = add(rule, "conditionvar")
    add(rule, "displayfeedback", feedbacktype="Response", linkrefid=name)
    return condition


def _material(parent: Element, html: Html) -> None:
    # Canvas takes text with no element in it as plain, and would show its entities.
    add(parent, "material/mattext", f"<div>{html.text}</div>", texttype="text/html")


def _metadata(parent: Element, **fields: str) -> None:
    metadata = add(parent, "qtimetadata")
    for label, entry in fields.items():
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)


def _settings(name: str, printer: Printer) -> bytes:
    """The quiz's settings.

    Results start hidden, since the feedback would show the solutions to the first to finish.
    """
    quiz = Element("quiz", identifier=name, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    settings = {
        "title": exam_title(printer.exam),
        "description": instructions_html(printer),
        "quiz_type": "assignment",
        "points_possible": rounded(sum(slot.scheme.marks for slot in printer.exam.slots), 7),
        "shuffle_answers": "false",
        "allowed_attempts": "1",
        "hide_results": "always",
        "available": "false",
    }
    for tag, text in settings.items():
        add(quiz, tag, text)
    return xml_bytes(quiz)


def _manifest(name: str, quiz: str, settings: str, images: Iterable[str]) -> bytes:
    space = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    manifest = Element("manifest", identifier=f"{name}_manifest", xmlns=space)
    metadata = add(manifest, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(manifest, "organizations")
    resources = add(manifest, "resources")
    resource = add(resources, "resource", identifier=name, type="imsqti_xmlv1p2")
    add(resource, "file", href=quiz)
    add(resource, "dependency", identifierref=f"{name}_0")
    others = [(settings, _SETTINGS_TYPE), *((image, "webcontent") for image in images)]
    for number, (path, kind) in enumerate(others):
        resource = add(resources, "resource", identifier=f"{name}_{number}", type=kind, href=path)
        add(resource, "file", href=path)
    return xml_bytes(manifest)


def _zipped(files: dict[str, bytes]) -> bytes:
    output = BytesIO()
    with ZipFile(output, "w") as package:
        for name, data in files.items():
            entry = ZipInfo(name)  # its fixed date keeps the bytes the same
            entry.create_system = _UNIX
            entry.external_attr = _READABLE
            package.writestr(entry, data, ZIP_DEFLATED if name.endswith(".xml") else None)
    return output.getvalue()
