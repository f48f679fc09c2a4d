"""Reads and writes a graph, such as `S->A 4, A--B 2.5, B->G; h A=2, B=2; start S; goal G`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from qgen import limits
from qgen.errors import InputError, suggest
from qgen.exact import Value, exact_text, parse_number
from qgen.subjects.graphs.model import Edge, Graph, Position

EXAMPLE = "S->A 4, A->G 2, S->G 7; start S; goal G"
QUOTES = "\"'“”‘’"

# Beside letters and digits: primes, accents, and the vowel signs of Indian scripts.
_NAME = r"\w[\w'\u0300-\u036f\u0900-\u0dff]*+"
# A word processor turns two hyphens into a dash, and "-->" into an arrow.
_BOTH_WAYS = r"<-{1,2}>|↔|--(?!>)|[–—](?!>)"
_ONE_WAY = r"(?:-{1,2}|[–—])>|[→⟶]"
ARROW = re.compile(f"{_BOTH_WAYS}|{_ONE_WAY}")
_EDGE = re.compile(
    rf"(?P<tail>{_NAME}) ?(?:(?P<both>{_BOTH_WAYS})|{_ONE_WAY}) ?(?P<head>{_NAME})"
    r"(?:(?: ?[:=] ?| )(?P<cost>\S+))?"
)
_ITEM = re.compile(r"(?:\([^()\n;]*+\)|[^,;\n])++|;")  # a comma in brackets, as in (2,1), ends none
# "h" before an equals sign is a state, as in "h g = 1, h = 3".
_KEYWORD = re.compile(r"(?i)(h|start|goals?|at)(?: ?: ?| (?!=)|$)")
# Either h(A)=2 or A=2.
_ESTIMATE = re.compile(rf"(?:h ?\( ?({_NAME}) ?\)|({_NAME})) ?[=:] ?(\S+) ?")
_POSITION = re.compile(rf"({_NAME}) ?[=:]? ?\(([^,()]+),([^,()]+)\) ?")
_START = re.compile(rf"(?i)(?:^|[;,])\s*start(?:\s*:\s*|\s+){_NAME}")


def parse_graph(text: str) -> Graph:
    """The graph that the text describes, or an InputError that quotes the fault."""
    if len(text) > limits.GRAPH_CHARACTERS:
        raise InputError(f"A graph may have at most {limits.GRAPH_CHARACTERS:,} characters.")
    reader = _Reader()
    for item in _items(text):
        try:
            reader.read(item)
        except InputError as error:
            raise InputError(f'In the graph, at "{item[:60]}": {error}') from None
    return reader.graph()


def graphs_in(text: str) -> list[tuple[int, str]]:
    """The graphs of a file, each with its first line's number.

    If several lines name a start, each line is a graph. Otherwise they are all one graph.
    """
    numbered = enumerate(text.splitlines(), start=1)
    lines = [(number, line) for number, line in numbered if _without_comment(line).strip()]
    with_start = [line for _, line in lines if _START.search(line)]
    if not lines or len(with_start) > 1:
        return lines
    first_number, _ = lines[0]
    return [(first_number, text)]


def write_graph(graph: Graph) -> str:
    """The standard notation. Edges keep their order, on which `successors = "listed"` relies."""
    is_weighted = graph.is_weighted
    edges = []
    for tail, head, cost, is_directed in graph.edges:
        ends = f"{tail}->{head}" if is_directed else f"{tail}--{head}"
        edges.append(f"{ends} {exact_text(cost)}" if is_weighted else ends)
    clauses = [", ".join(edges)]
    if graph.given_h:
        named = [state for state in graph.states if state in graph.given_h]
        clauses.append("h " + ", ".join(f"{one}={exact_text(graph.h[one])}" for one in named))
    clauses.append(f"start {graph.start}")
    if graph.goals:
        clauses.append("goal " + ", ".join(graph.goals))
    if graph.positions:
        places = [
            f"{state}=({exact_text(x)},{exact_text(y)})"
            for state, (x, y) in graph.positions.items()
        ]
        clauses.append("at " + ", ".join(places))
    return "; ".join(clauses)


def _without_comment(line: str) -> str:
    return line.partition("#")[0]


def _items(text: str) -> Iterator[str]:
    """What stands between the commas and line breaks, and each semicolon."""
    lines = map(_without_comment, unicodedata.normalize("NFC", text).splitlines())
    bare = "\n".join(lines).strip()
    if bare.startswith(tuple(QUOTES)):
        bare = bare.strip(QUOTES)
    for match in _ITEM.finditer(bare.removesuffix(".")):
        if item := " ".join(match[0].split()):
            yield item


class _Reader:
    """Takes a graph's items in turn. A keyword such as `h` holds until the next semicolon."""

    def __init__(self) -> None:
        self.clause = "edges"
        self.edges: list[Edge] = []
        self.costs: dict[tuple[str, str], Value] = {}
        self.states: set[str] = set()
        self.h: dict[str, Value] = {}
        self.positions: dict[str, Position] = {}
        self.named: dict[str, list[str]] = {"start": [], "goal": []}

    def read(self, item: str) -> None:
        if item == ";":
            self.clause = "edges"
            return
        if ARROW.search(item):
            self.clause = "edges"
        elif item.startswith("h(") and self.clause != "at":
            self.clause = "h"
        elif keyword := _KEYWORD.match(item):
            # In "goal G, H" and "goal G, h", the last word is a state.
            is_state = self.clause == "goal" and item in self.states
            if not is_state:
                self.clause = keyword[1].lower().replace("goals", "goal")
                item = item[keyword.end() :]
        if self.clause == "edges":
            self._read_edge(item)
        elif self.clause == "h":
            self._read_estimates(item)
        elif self.clause == "at":
            self._read_positions(item)
        else:
            self.named[self.clause] += item.split()

    def _read_edge(self, item: str) -> None:
        match = _EDGE.fullmatch(item)
        if not match:
            raise InputError(
                "write an edge like A->B 4 (one way) or A--B 4 (both ways), with commas between "
                "edges. A name has letters, digits and _, but no space. After the edges, each of "
                '"h", "start" and "goal" follows a semicolon.'
            )
        tail, head = match["tail"], match["head"]
        cost = _amount(match["cost"], "a cost") if match["cost"] else 1
        if max(len(tail), len(head)) > limits.STATE_NAME_CHARACTERS:
            raise InputError(f"a name may have at most {limits.STATE_NAME_CHARACTERS} characters.")
        ways = [(tail, head), (head, tail)] if match["both"] else [(tail, head)]
        for way in ways:
            if self.costs.get(way, cost) != cost:
                raise InputError(
                    f"an earlier edge leads from {way[0]} to {way[1]} at another cost. Keep one."
                )
        # An edge may come twice, as when every state's neighbours are listed. It is kept once.
        new_ways = [way for way in ways if way not in self.costs]
        if new_ways:
            self.edges.append(Edge(*new_ways[0], cost, is_directed=len(new_ways) == 1))
        self.costs.update(dict.fromkeys(new_ways, cost))
        self.states.update((tail, head))
        if len(self.states) > limits.GRAPH_STATES or len(self.edges) > limits.GRAPH_EDGES:
            raise InputError(
                f"a graph may have at most {limits.GRAPH_STATES:,} states and "
                f"{limits.GRAPH_EDGES:,} edges."
            )

    def _read_estimates(self, item: str) -> None:
        for match in _matches(_ESTIMATE, item, "write the heuristic like h A=2, B=5."):
            state, value = match[1] or match[2], _amount(match[3], "h")
            if self.h.setdefault(state, value) != value:
                raise InputError(f"{state} has another h already. Keep one.")

    def _read_positions(self, item: str) -> None:
        for match in _matches(_POSITION, item, "write positions like at S=(0,0), A=(2,1)."):
            position = parse_number(match[2]), parse_number(match[3])
            if self.positions.setdefault(match[1], position) != position:
                raise InputError(f"{match[1]} has another position already. Keep one.")

    def graph(self) -> Graph:
        starts, goals = self.named["start"], dict.fromkeys(self.named["goal"])
        if not self.edges:
            raise InputError(f'The graph has no edges. Write it like "{EXAMPLE}".')
        if not starts:
            first = self.edges[0].tail
            raise InputError(
                f'The graph has no start. Add one, like "; start {first}". '
                "In a file of several graphs, write each on one line."
            )
        if len(starts) > 1:
            raise InputError(
                f'The graph has more than one start: "{" ".join(starts)[:60]}". Give one, and put '
                'a semicolon before "goal".'
            )
        clauses: dict[str, Iterable[str]] = {
            "start": starts,
            "goal": goals,
            "h": self.h,
            "at": self.positions,
        }
        for clause, names in clauses.items():
            for name in names:
                if name not in self.states:
                    advice = suggest(name[:60], sorted(self.states))[:200]
                    raise InputError(
                        f'In the graph, "{clause}" names "{name[:60]}", which is on no edge. '
                        f"{advice}"
                    )
        if self.positions and (unplaced := self.states - self.positions.keys()):
            raise InputError(
                f'In the graph, "at" gives no position for {min(unplaced)}. '
                "Give one for every state, or for none."
            )
        return Graph(self.edges, starts[0], goals, self.h, self.positions)


def _matches(pattern: re.Pattern[str], item: str, advice: str) -> Iterator[re.Match[str]]:
    """The matches that together make up the whole item."""
    place = 0
    while place < len(item):
        match = pattern.match(item, place)
        if not match:
            raise InputError(advice)
        yield match
        place = match.end()


def _amount(text: str, what: str) -> Value:
    value = parse_number(text)
    if value < 0:
        raise InputError(f"{what} cannot be negative. Write 0 or more.")
    return value
