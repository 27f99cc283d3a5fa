"""`meaning`: turns search by meaning on, which may download a model, or off."""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from tqdm import tqdm

from desktop_search.cli import terminal
from desktop_search.common.errors import UsageError, UserError
from desktop_search.common.files import real_path, shown
from desktop_search.embedding import model, setup
from desktop_search.embedding.download import Download
from desktop_search.indexer import control
from desktop_search.indexer.service import forget_removed
from desktop_search.service import Service
from desktop_search.settings.file import load, update
from desktop_search.settings.home import APPLICATION, Home
from desktop_search.settings.values import DEFAULT_MEANING_MODEL, MODEL_NAME, Settings


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("state", type=str.lower, choices=["on", "off"], help="off also deletes the vectors")
    add(
        "--model",
        metavar="NAME_OR_FOLDER",
        help=f"a Hugging Face name or a folder (as before; at first {DEFAULT_MEANING_MODEL})",
    )


def run(arguments: Namespace, home: Home) -> None:
    if arguments.state == "off" and arguments.model is not None:
        raise UsageError("--model goes with on, not with off")
    with Service(home) as service:
        service.refuse_newer_index()
    if arguments.state == "on":
        settings = _turn_on(home, arguments.model)
        sentence = f"Search by meaning is on, with {settings.meaning_model}."
        if not control.is_running(home):
            sentence += f" To apply it to your files, run: {APPLICATION} index"
    else:
        settings = update(home, lambda old: replace(old, meaning=False))
        forget_removed(home)
        sentence = "Search by meaning is off, and the index holds no vectors."
    if arguments.json:
        folder = model.locate(settings.meaning_model, home.data_folder)
        terminal.say_json(
            {"meaning": settings.meaning, "model": settings.meaning_model, "model_folder": folder}
        )
    else:
        terminal.say(sentence)


def _turn_on(home: Home, typed: str | None) -> Settings:
    saved = load(home).meaning_model
    name = saved if typed is None else _model_named(typed)
    if needed := setup.needed_download(name, home.data_folder):
        _download(home, needed)
    return update(home, lambda old: replace(old, meaning=True, meaning_model=name))


def _model_named(typed: str) -> str:
    if typed and os.path.isdir(folder := real_path(typed)):
        return str(folder)
    if not MODEL_NAME.fullmatch(typed):
        raise UserError(
            f'"{shown(typed)}" is neither a folder nor a model\'s name. '
            f"A name has two parts, as in {DEFAULT_MEANING_MODEL}."
        )
    return typed


def _download(home: Home, needed: Download) -> None:
    home.create()
    terminal.note(f"Downloading {needed}. Ctrl+C cancels.")
    with tqdm(total=needed.size, unit="B", unit_scale=True, leave=False, disable=None) as bar:

        def show(received: int, _: int) -> None:
            bar.update(received - bar.n)

        setup.install(needed, home.data_folder, show)
