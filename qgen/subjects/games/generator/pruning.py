"""Leaf values that make alpha-beta prune an exact number of leaves.

A node is given a *task*: in this window, fail low, fail high, or be worth exactly this value.
A dynamic programme finds the counts that each subtree can prune under each task, and walking it
backwards, with a random choice at each step, gives the leaves. Values are ranks from 0, and every
node is seen as a maximiser: the ranks are mirrored on the way to a child of the other player.

Counts depend on how much room a window has, not on where it lies, and room beyond a few values
seldom helps. So tasks are remembered with their room capped. That can only miss a count, never
invent one, and `TreeMaker` raises the cap until the counts match those of unlimited values.
"""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from qgen.subjects.games.generator import counts
from qgen.subjects.games.generator.counts import Counts
from qgen.subjects.games.trees import MAX, Node

# A task's goal. Under REACHED, an earlier child has given the node its exact value already.
# They are plain integers because an enum's members are slower to look up and hash.
FAIL_LOW, FAIL_HIGH, EXACT, REACHED = range(4)

# Beside the cutoff rules "weak" and "strict": no node's value ever equals a bound, so both rules
# prune alike and the best move is unique.
AVOID_TIES = "avoid"

_Step = tuple[int, int]  # what one child does: its goal and, if that is EXACT, its rank


class Task(NamedTuple):
    """Ranks up to `floor` fail low, `low` to `high` are inside, and from `ceiling` fail high."""

    goal: int
    floor: int  # -1 if no rank fails low
    low: int
    target: int  # one past `high` when the goal is to fail
    high: int
    ceiling: int  # `size` if no rank fails high
    size: int  # how many ranks there are

    def with_goal(self, goal: int, target: int | None = None) -> "Task":
        """Another task in the same window."""
        _, floor, low, _, high, ceiling, size = self
        return Task(goal, floor, low, high + 1 if target is None else target, high, ceiling, size)

    def mirrored(self) -> "Task":
        """The same task as the other player sees it, with the ranks in the opposite order."""
        goal, floor, low, target, high, ceiling, size = self
        top = size - 1
        if goal == EXACT:
            target = top - target
        else:
            goal = FAIL_HIGH if goal == FAIL_LOW else FAIL_LOW
            target = size - low
        return Task(goal, top - ceiling, top - high, target, top - low, top - floor, size)


_Children = tuple[tuple["_Subtree", bool], ...]  # each with whether the other player moves there


class _Subtree:
    """A shape with its children in search order. Equal shapes share one, and so share its table."""

    def __init__(self, children: _Children) -> None:
        self.children = children
        self.leaves: int = sum(child.leaves for child, _ in children) or 1
        self.leaves_after = [  # for each child, the leaves under its later siblings
            sum(child.leaves for child, _ in children[at + 1 :]) for at in range(len(children))
        ]
        self.has_only_leaves: bool = not any(child.children for child, _ in children)
        self.table: dict[tuple[int, ...], Counts] = {}  # what `_counts` has worked out


class PruningPlanner:
    """Finds the counts that one shape can prune, and draws leaves that prune a chosen one.

    `ties` is a cutoff rule or AVOID_TIES. `room` is the cap on remembered room; None means that
    the values are unlimited.
    """

    def __init__(self, shape: Node, order: str, ties: str, room: int | None) -> None:
        self.is_right_to_left = order == "rtl"
        self.root_is_max = shape.role is MAX
        # How a value equal to the window's lower bound is treated.
        self.tie_fails_low = ties == "weak"
        self.tie_is_inside = ties == "strict"
        self.room = room
        self.root = self._subtree(shape, {})

    def _subtree(self, node: Node, known: dict[_Children, _Subtree]) -> _Subtree:
        in_order = reversed(node.children) if self.is_right_to_left else node.children
        children = tuple(
            (self._subtree(child, known), bool(child.children) and child.role is not node.role)
            for child in in_order
        )
        if children not in known:
            known[children] = _Subtree(children)
        return known[children]

    def attainable(self, size: int) -> Counts:
        """The counts that can be pruned using `size` different values."""
        tasks = self._root_tasks(size)
        return counts.union(run for task in tasks for run in self._counts(self.root, 0, task))

    def draw_ranks(
        self, rng: Random, pruned: int, size: int, root_rank: int | None = None, move: int = 0
    ) -> list[int]:
        """Leaf ranks, left to right. The root's rank and best `move` are wishes, not demands."""
        top = size - 1
        if root_rank is None:
            root_rank = round(rng.triangular(0.15, 0.85) * top)
        elif not self.root_is_max:
            root_rank = top - root_rank
        task = _root_task(root_rank, size)
        if not self._can_prune(task, pruned):
            tasks = self._root_tasks(size)
            task = rng.choice([other for other in tasks if self._can_prune(other, pruned)])
        if move and self.is_right_to_left:
            move = len(self.root.children) + 1 - move
        ranks = self._ranks(rng, self.root, task, pruned, move)
        if not self.root_is_max:
            ranks = _mirrored(ranks, size)
        if self.is_right_to_left:
            ranks.reverse()
        return ranks

    def _can_prune(self, root_task: Task, pruned: int) -> bool:
        return counts.contains(self._counts(self.root, 0, root_task), pruned)

    def _root_tasks(self, size: int) -> list[Task]:
        """Tasks for the root that between them allow every count.

        The middle rank is enough, having the most room on both sides, unless the range is tight.
        """
        if self.room and size <= 2 * self.room:
            return [_root_task(rank, size) for rank in range(size)]
        return [_root_task(size // 2, size)]

    def _counts(self, subtree: _Subtree, start: int, task: Task | None) -> Counts:
        """What the children from `start` on can prune; a task of None means they are cut off."""
        if task is None:
            cut_off = subtree.leaves_after[start - 1]
            return ((cut_off, cut_off),)
        if start == len(subtree.children):
            is_leaf = start == 0  # which can be worth whatever its task needs
            return counts.ZERO if is_leaf or task.goal in (FAIL_LOW, REACHED) else counts.NOTHING
        goal, floor, low, target, high, ceiling, size = task
        room = self.room
        if room is None:
            below = 1
            above = 1 if goal in (EXACT, REACHED) else -1
        else:
            below, above = min(target - low, room), min(high - target, room)
        can_fail_low, can_fail_high = floor >= 0, ceiling < size
        key = (start, goal, can_fail_low, below, above, can_fail_high)
        found = subtree.table.get(key)
        if found is None:
            alike = _smallest_task(goal, can_fail_low, below, above, can_fail_high)
            found = subtree.table[key] = self._work_out(subtree, start, alike)
        return found

    def _work_out(self, subtree: _Subtree, start: int, task: Task) -> Counts:
        """What the children from `start` on can prune, over all that the first of them may do."""
        child, is_opponent = subtree.children[start]
        runs = []
        for goal, rank in self._every_step(task):
            own, rest = self._tasks_after(task, goal, rank)
            own_counts = self._counts(child, 0, own.mirrored() if is_opponent else own)
            runs += counts.sums(own_counts, self._counts(subtree, start + 1, rest))
        return counts.union(runs)

    def _every_step(self, task: Task) -> Iterator[_Step]:
        """All that the next child may do."""
        if task.floor >= 0:
            yield FAIL_LOW, 0
        if task.goal == FAIL_HIGH:
            yield FAIL_HIGH, 0
        if task.goal == EXACT or (task.goal == REACHED and self.tie_is_inside):
            yield EXACT, task.target
        if task.goal in (FAIL_HIGH, EXACT):
            # Ranks far from both ends of the window all have the same capped room.
            ranks, near = range(task.low, task.target), (self.room or 0) + 1
            worth_trying = ranks if len(ranks) <= 2 * near else (*ranks[:near], *ranks[-near:])
            for rank in worth_trying:
                yield EXACT, rank

    def _tasks_after(self, task: Task, childs_goal: int, rank: int) -> tuple[Task, Task | None]:
        """For one step, the child's task and the task left for its later siblings."""
        if childs_goal == FAIL_LOW:
            return task.with_goal(FAIL_LOW), task
        if childs_goal == FAIL_HIGH:
            return task.with_goal(FAIL_HIGH), None
        goal, _, _, target, high, ceiling, size = task
        if rank == target:
            goal = REACHED
        floor = rank if self.tie_fails_low else rank - 1
        low = rank if self.tie_is_inside else rank + 1
        return task.with_goal(EXACT, rank), Task(goal, floor, low, target, high, ceiling, size)

    @lru_cache(maxsize=2**15)  # noqa: B019 (planners are kept for reuse in any case)
    def _try_step(
        self, subtree: _Subtree, position: int, task: Task, goal: int, rank: int
    ) -> tuple[Task, Task | None, Counts, Counts]:
        """The tasks of one child and of its later siblings, and then what each can prune."""
        child, is_opponent = subtree.children[position]
        own, rest = self._tasks_after(task, goal, rank)
        if is_opponent:
            own = own.mirrored()
        return own, rest, self._counts(child, 0, own), self._counts(subtree, position + 1, rest)

    def _likely_steps(self, rng: Random, task: Task, odds: float) -> Iterator[_Step]:
        """First what a random tree might do here, then everything else, so that one fits.

        `odds` is the chance that this child is the one that meets its parent's goal.
        """
        inside = task.target - task.low
        if task.goal in (FAIL_HIGH, EXACT):
            if rng.random() < odds:
                yield task.goal, task.target
            for _ in range(2):
                rank = int(rng.random() * (inside + task.floor + 1))
                if rank < inside:
                    yield EXACT, task.low + rank
                elif task.floor >= 0:
                    yield FAIL_LOW, 0
            if task.goal == FAIL_HIGH:  # where those do not fit, the count mostly calls for a cut
                yield FAIL_HIGH, 0
        elif task.goal == REACHED and self.tie_is_inside and rng.random() * (task.floor + 2) < 1:
            yield EXACT, task.target
        elif task.floor >= 0:
            yield FAIL_LOW, 0
        steps = list(self._every_step(task))
        rng.shuffle(steps)
        yield from steps

    def _ranks(
        self, rng: Random, subtree: _Subtree, task: Task, pruned: int, move: int = 0
    ) -> list[int]:
        """Ranks for the subtree's leaves, so that it does its task and prunes `pruned`."""
        ranks: list[int] = []
        for position, (child, is_opponent) in enumerate(subtree.children):
            if move:
                odds = 1.0 if position + 1 >= move else 0.0
            else:
                odds = 1 / (len(subtree.children) - position)
            for goal, rank in self._likely_steps(rng, task, odds):
                own, rest, now, later = self._try_step(subtree, position, task, goal, rank)
                if shares := counts.shares(now, later, pruned):
                    break
            most, most_later = counts.largest(now), counts.largest(later)
            share = _fair_share(rng, shares, pruned * most / (most + most_later or 1))
            if child.has_only_leaves:
                below = self._leaf_ranks(rng, child.leaves, own, share)
            else:
                below = self._ranks(rng, child, own, share)
            ranks += _mirrored(below, task.size) if is_opponent else below
            if rest is None:  # the later leaves are pruned, so any ranks will do
                return ranks + _any_ranks(rng, subtree.leaves_after[position], 0, task.size)
            task, pruned = rest, pruned - share
        return ranks

    def _leaf_ranks(self, rng: Random, leaves: int, task: Task, pruned: int) -> list[int]:
        """As `_ranks`, for a leaf or a node with only leaves below it. These need no planning."""
        if task.goal == FAIL_LOW:
            return _any_ranks(rng, leaves, 0, task.floor + 1)
        if task.goal == FAIL_HIGH:
            return [
                *_any_ranks(rng, leaves - pruned - 1, 0, task.high + 1),
                *_any_ranks(rng, 1, task.ceiling, task.size),
                *_any_ranks(rng, pruned, 0, task.size),
            ]
        may_tie = self.tie_fails_low or self.tie_is_inside
        ranks = _any_ranks(rng, leaves - 1, 0, task.target + 1 if may_tie else task.target)
        ranks.insert(int(rng.random() * leaves), task.target)
        return ranks


def _root_task(rank: int, size: int) -> Task:
    """The task of being worth `rank`, in a window that holds every rank."""
    return Task(EXACT, floor=-1, low=0, target=rank, high=size - 1, ceiling=size, size=size)


def _smallest_task(
    goal: int, can_fail_low: bool, below: int, above: int, can_fail_high: bool
) -> Task:
    """The task with the fewest ranks that has this much room below and above its target."""
    low = 1 if can_fail_low else 0
    high = low + below + above
    size = high + 2 if can_fail_high else high + 1
    return Task(goal, low - 1, low, low + below, high, high + 1, size)


def _fair_share(rng: Random, shares: list[counts.Run], expected: float) -> int:
    """A count near the subtree's due, so that the cuts are spread over the whole tree."""
    low, high = shares[0] if len(shares) == 1 else rng.choice(shares)
    if low == high:
        return low
    drawn = rng.triangular(low - 0.5, high + 0.5, min(max(expected, low), high))
    return min(max(round(drawn), low), high)


def _any_ranks(rng: Random, count: int, start: int, stop: int) -> list[int]:
    """So many ranks, each from `range(start, stop)`."""
    return [start + int(rng.random() * (stop - start)) for _ in range(count)]


def _mirrored(ranks: list[int], size: int) -> list[int]:
    """The ranks as the other player sees them."""
    return [size - 1 - rank for rank in ranks]
