"""`related`: the words that are used in the same documents as one."""

from argparse import ArgumentParser, Namespace

from desktop_search.cli import terminal
from desktop_search.cli.arguments import count, query_text
from desktop_search.service import Service
from desktop_search.settings.home import Home
from desktop_search.similarity.related_words import related


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("word", nargs="+", metavar="WORD", help="several count as their mean")
    parser.add_argument("--limit", type=count, default=10, metavar="N", help="how many (10)")


def run(arguments: Namespace, home: Home) -> None:
    text = query_text(arguments.word)
    with Service(home) as service, service.searching() as (searcher, _):
        words = related(searcher, text, arguments.limit)
    if arguments.json:
        results = [{"term": each.term, "score": each.score} for each in words]
        terminal.say_json({"word": text, "results": results})
        return
    terminal.say(*(f"{each.score:.3f}  {each.term}" for each in words))
    if not words and arguments.limit:
        terminal.note(f"No related words: “{text}” is in no file's text, or in every file's.")
