"""qgen demo, qgen practice, qgen kinds, qgen init and qgen templates."""

import json
from pathlib import Path
from typing import Any

import click

from qgen.cli.console import counted, warn
from qgen.cli.trees import conventions
from qgen.errors import InputError
from qgen.files import replace_file


@click.command()
@click.option("-o", "--out", type=Path, default="qgen-demo", metavar="DIR", help="[qgen-demo]")
@click.option("--force", is_flag=True, help="Replace an earlier demo.")
def demo(out: Path, force: bool) -> None:
    """Build an exam, let a simulated class sit it, and grade it.

    \b
    Example:
      qgen demo -o my-demo
    """
    from qgen.cli.exams import announce_build
    from qgen.cli.results import announce_grades
    from qgen.workflows.demo import ANSWERS, SPEC, run_demo

    built, graded = run_demo(out, force=force)
    announce_build(built)
    click.echo(f"\nA simulated class sat it. Its answers are in {out / ANSWERS}\n")
    announce_grades(graded)
    click.echo(f'\nThe spec is {out / SPEC}. To start your own, run "qgen init".')


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list.")
def kinds(as_json: bool) -> None:
    """List the question kinds. The first type of each is its default.

    \b
    Example:
      qgen kinds
    """
    from qgen.questions.registry import all_kinds

    rows = [
        {"kind": kind.name, "types": kind.forms, "summary": kind.summary, "topic": kind.topic}
        for kind in all_kinds().values()
    ]
    if as_json:
        click.echo(json.dumps(rows, indent=1))
        return
    topic = None
    for kind in all_kinds().values():
        if kind.topic != topic:
            click.echo(f"{kind.topic}")
            topic = kind.topic
        click.echo(f"  {kind.name:<17} {' '.join(kind.forms):<12} {kind.summary}")


@click.command()
@click.argument("file", type=Path, default="exam.toml")
def init(file: Path) -> None:
    """Write a commented starter spec, to edit and then build.

    \b
    Example:
      qgen init midterm.toml
    """
    from qgen.wording.templates import shipped_folder

    if file.exists():
        raise InputError(f"{file} exists already. Name another file: qgen init quiz2.toml")
    replace_file(file, (shipped_folder() / "starter.toml").read_bytes())
    click.echo(f'Wrote {file}. Edit it, then run:\n  qgen build "{file}" -o my-exam --sets 4')


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("-o", "--out", type=Path, default="templates", metavar="DIR", help="[templates]")
def templates(names: tuple[str, ...], out: Path) -> None:
    """List the templates, or copy the named ones out to edit.

    \b
    Examples:
      qgen templates
      qgen templates paper trees kinds/root-value
    """
    from qgen.wording.templates import SUFFIX, shipped_folder, template_files, template_named

    shipped = template_files(shipped_folder())
    if not names:
        click.echo("\n".join(sorted(shipped, key=lambda name: "/" in name)))
        return
    targets = {name: out / f"{name}{SUFFIX}" for name in map(template_named, names)}
    if existing := [target for target in targets.values() if target.exists()]:
        raise InputError(f"{existing[0]} exists already. Move it away, or choose a folder with -o.")
    for name, target in targets.items():
        replace_file(target, shipped[name].read_bytes())
        click.echo(f"Wrote {target}")
    click.echo(
        f'To use your changes, put this at the top of the spec: templates = "{out.as_posix()}"'
    )
