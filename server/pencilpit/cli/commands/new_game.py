"""`pencilpit new-game`: a small package that holds a working game and its test."""

import keyword
import re
import unicodedata
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

import click

from pencilpit.cli.output.command_lines import install, pencilpit
from pencilpit.game.discovery import discover
from pencilpit.game.vetting import LONGEST_NAME, NAME

_TEMPLATES = {
    "pyproject.toml": "pyproject.toml.txt",
    "$module.py": "module.py.txt",
    "test_$module.py": "test.py.txt",
}


@click.command("new-game")
@click.argument("name")
def new_game(name: str) -> None:
    """Start a game of your own, in a new folder NAME."""
    name = _tidy(name)
    words = {"name": name, "module": f"pencilpit_{name.replace('-', '_')}", "cls": _class(name)}
    folder = Path(name)
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise click.ClickException(f"./{name} already exists; move it, or choose another name")
    installed = discover()
    if name in installed.games.keys() - installed.giving_way:
        raise click.ClickException(f"A game named {name} is installed; choose another name")
    if find_spec(words["module"]) is not None:
        raise click.ClickException(f"The module {words['module']} exists; choose another name")
    try:
        folder.mkdir(exist_ok=True)
        for file, template in _TEMPLATES.items():
            text = Template(_read(template)).substitute(words)
            (folder / Template(file).substitute(words)).write_text(text, encoding="utf-8")
    except OSError as error:
        raise click.ClickException(f"Cannot write ./{name}: {error.strerror}") from None
    click.echo(
        f"Wrote a game that works. Put your rules in {name}/{words['module']}.py.\n\n"
        f"Install it, once:\n  {install(f'./{name}')}\n"
        f"Test it:\n  {pencilpit()} check {name}\n"
        f"Play it in a browser:\n  {pencilpit()} serve"
    )
    if name in installed.giving_way:
        click.echo(f"\nOnce installed, it is served in place of the built-in {name}.")


def _tidy(typed: str) -> str:
    """`Nine Men's Morris` is `nine-mens-morris`."""
    spelt = unicodedata.normalize("NFKD", typed.casefold().replace("&", " and "))
    bare = "".join(c for c in spelt if not unicodedata.combining(c) and c not in "'\u2019")
    name = re.sub(r"[\s_,:!?-]+", "-", bare.strip().removeprefix("./").rstrip("/")).strip("-")
    if not NAME.fullmatch(name) or len(name) > LONGEST_NAME:
        raise click.BadParameter(
            f"{typed!r} cannot name a game. Start with a letter, and use at most {LONGEST_NAME} "
            "letters from a to z, digits and hyphens, as in dots-and-boxes",
            param_hint="NAME",
        )
    return name


def _class(name: str) -> str:
    cls = "".join(word.capitalize() for word in name.split("-"))
    in_use = any(re.search(rf"\b{cls}\b", _read(template)) for template in _TEMPLATES.values())
    return f"{cls}Rules" if in_use or keyword.iskeyword(cls) else cls


def _read(template: str) -> str:
    return files(__package__).joinpath("scaffold", template).read_text(encoding="utf-8")
