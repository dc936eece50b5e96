"""Asks the program about clips whose songs are known, and says how well it did."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import Program, Row

DATA: Path = Path(os.environ["WHISTLE_ACCURACY_DATA"]).resolve()


@dataclass
class Question:
    clip: Path
    # The names of the references that are right.
    answers: set[str]
    # A reference that holds this very singing, and so is passed over.
    own: str = ""


def name_of(match: Row) -> str:
    return Path(match["source"]).stem if match["kind"] == "tune" else str(match["title"])


def ask(program: Program, questions: list[Question], *scope: str) -> list[list[Row]]:
    """The matches for each question, best first."""

    def identify(start: int) -> list[Row]:
        clips: list[Path] = [question.clip for question in questions[start : start + 20]]
        return program.rows("identify", *clips, *scope, "--limit", 30)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        replies: list[Row] = [row for part in pool.map(identify, range(0, len(questions), 20)) for row in part]
    return [
        [match for match in reply["matches"] if name_of(match) != question.own]
        for question, reply in zip(questions, replies, strict=True)
    ]


def judge(title: str, program: Program, questions: list[Question], *scope: str) -> list[list[Row]]:
    """Prints one row of a table, and returns the matches."""
    replies: list[list[Row]] = ask(program, questions, *scope)
    ranks: list[int] = []
    confident: list[bool] = []
    for question, matches in zip(questions, replies, strict=True):
        songs: list[str] = list(dict.fromkeys(map(name_of, matches)))[:10]
        ranks += [rank for rank, song in enumerate(songs, 1) if song in question.answers][:1]
        if matches and matches[0]["confident"]:
            confident.append(songs[0] in question.answers)
    count: int = len(questions)
    print(
        f"{title}: {count} queries, {ranks.count(1) / count:.0%} first, {len(ranks) / count:.0%} in the first ten, "
        f"MRR {sum(1 / rank for rank in ranks) / count:.3f}, "
        f"{sum(confident) / count:.0%} confident and right, {confident.count(False)} confident and wrong"
    )
    return replies


def count_false_alarms(title: str, program: Program, questions: list[Question], *scope: str) -> None:
    """For questions whose songs are not there."""
    alarms: int = sum(any(match["confident"] for match in matches) for matches in ask(program, questions, *scope))
    print(f"{title}: {alarms} of {len(questions)} get a confident match ({alarms / len(questions):.1%})")
