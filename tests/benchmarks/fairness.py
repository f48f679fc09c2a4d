"""300 versions of every kind, type and level, held to the rules in tests/questions/fairness.py."""

from tests.benchmarks.harness import Row

VERSIONS = 300


def survey():
    from tests.questions.fairness import top_share, unfairness
    from tests.questions.helpers import EVERY_SETTING, versions

    worst = {True: 0, False: 0}
    unfair = []
    for kind, form, level in EVERY_SETTING:
        questions = [one for (one,) in versions(kind, VERSIONS, "survey", type=form, level=level)]
        unfair += [f"{kind} {form} {level}: {fault}" for fault in unfairness(questions)]
        answers = [question.answer for question in questions]
        if form != "WRITTEN":
            few = len(set(answers)) <= 3
            worst[few] = max(worst[few], top_share(answers))
    print(
        f"{len(EVERY_SETTING)} settings of {VERSIONS} versions: the commonest answer takes at most "
        f"{worst[False]:.0%}, or {worst[True]:.0%} where there are two or three"
    )
    print(*unfair, sep="; ")


def run(bench):
    usage = bench.python("-c", "from tests.benchmarks.fairness import survey; survey()")
    summary, unfair = bench.output.read_text(encoding="utf-8").split("\n")[:2]
    yield Row(f"{summary}. {unfair}".strip(), usage, "40%, or 55%", not unfair)
