"""`driftbandits report`"""

import argparse
from concurrent.futures import ThreadPoolExecutor

from driftbandits.book.contents import find_book
from driftbandits.book.plan import plan
from driftbandits.cli.parameters import parameter_file
from driftbandits.cli.resources import resources_from
from driftbandits.formats.forms import FORMATS, prepare, write_report
from driftbandits.formats.html.site import import_extensions
from driftbandits.running.execute import execute
from driftbandits.running.kept import in_cache


def report_command(args: argparse.Namespace) -> None:
    book, form, resources = find_book(), FORMATS[args.format], resources_from(args)
    file = parameter_file(args, book)
    chapters = plan(book, args.chapters or form.chapters(book), args.profile, file, args.parameters)
    names = [chapter.name for chapter in chapters]
    prepare(book, names, args.out, form, args.solutions)
    with ThreadPoolExecutor(1) as meanwhile:
        meanwhile.submit(import_extensions)
        executed = dict(execute(chapters, resources, in_cache(resources.cache_folder())))
    notebooks = {name: executed[name] for name in names}
    print(f"Wrote {write_report(book, notebooks, args.out, form, args.solutions)}")
