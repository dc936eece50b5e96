"""Times a page of `list` as the library grows. Usage: lists.py PROGRAM"""

import sqlite3
import sys
from contextlib import closing
from statistics import median

from harness import Program, main
from synthetic import fill_library

SIZES = (1000, 100_000, 1_000_000)
CASES = {
    "list": [],
    "--search, a word in all": ["--search", "advert"],
    "--search, a word in 6%": ["--search", "word10x"],
    "--search, a word in 1%": ["--search", "word65x"],
    "--search, a word in one": ["--search", "0000777"],
    "--search, that and a word in all": ["--search", "advert 0000777"],
    "--search, the start of 5,000 words": ["--search", "wor"],
    "--sort date": ["--sort", "date"],
    "--sort title": ["--sort", "title"],
}


def compare(name: str, options: list[str], libraries: list[Program]) -> None:
    rounds = [[library.run("list", "--limit", 50, *options) for library in libraries] for _ in range(21)]
    if not all(run.output for run in rounds[0]):
        sys.exit(f"{name} found nothing")
    times = [median(run.seconds for run in runs) for runs in zip(*rounds)]
    figures = (
        f"{1000 * seconds:.1f} ms ({seconds / times[0]:.2f} times), {run.megabytes:.0f} MB"
        for seconds, run in zip(times, rounds[0])
    )
    print(f"{name}:", "; ".join(figures))


def pages(program: Program) -> None:
    libraries = [program.afresh(str(size)) for size in SIZES]
    for library, size in zip(libraries, SIZES):
        fill_library(library, size)
    print("whistles:", *SIZES)
    for name, options in CASES.items():
        compare(name, options, libraries)
    for library in libraries:
        with closing(sqlite3.connect(library.database)) as connection, connection:
            connection.execute("PRAGMA cache_size = -1000000")
            connection.execute(
                "UPDATE whistle SET owner = 1, title = NULL, file_name_key = title_key, title_key = char(0x10FFFD)"
            )
    compare("--sort title, all one's own and untitled", ["--sort", "title"], libraries)


if __name__ == "__main__":
    main(pages)
