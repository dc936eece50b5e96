"""Fits the constants of Calibration.swift, reports how they do on songs and singers that were held out, and plots that."""

import argparse
import itertools
import json
import subprocess
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from corpora import Program, Reference, Search, searches
from numpy.typing import NDArray
from reliability_plot import plot

Floats = NDArray[np.float64]

KINDS: list[str] = ["score", "record", "hum"]
SEED: int = 0
FOLDS: int = 3
# How much a search with its song absent counts. People mostly hum records that they own, and seldom a book's tunes.
WEIGHT_OF_ABSENT: dict[str, float] = {"score": 1, "record": 0.15, "hum": 0.25}
# Few real queries have a record for their answer, and they would otherwise hardly shape the score.
WEIGHT_IN_SCORE: dict[str, int] = {"score": 1, "record": 4, "hum": 1}
CONFIDENT: float = 0.93
UNSEEN: str = "starter"


@dataclass
class Excerpt:
    """A part of a query, and the references that fit it best."""

    terms: Floats
    notes: Floats
    names: list[str]
    is_right: NDArray[np.bool_]
    # In semitones. It is 2 where neither is among the best few.
    distances: Floats


@dataclass
class Case:
    search: Search
    song_fold: int
    singer_fold: int
    excerpts: list[Excerpt]


@dataclass
class Verdict:
    """What is known of a search's first answer."""

    features: Floats
    gap: float
    is_right: bool


def fold_of(name: str) -> int:
    return zlib.crc32(name.encode(), SEED) % FOLDS


def cases_of(search: Search, starter: list[Reference], workings: Path) -> list[Case]:
    rivals: list[Reference] = starter if len(search.references) < 500 else []
    pools: list[dict[str, object]] = [
        {"kind": kind, "shortlist": shortlist, "references": [reference.notes for reference in references]}
        for kind, shortlist, references in [(search.kind, 150, search.references), ("score", 25, rivals)]
    ]
    names: list[str] = [reference.name for reference in search.references]
    names += [f"{UNSEEN} {number}" for number in range(len(rivals))]
    asked: str = json.dumps({"pools": pools, "queries": [query.notes for query in search.queries]})
    cases: list[Case] = []
    for query, line in zip(
        search.queries, subprocess.check_output(workings, input=asked, text=True).splitlines(), strict=True
    ):
        excerpts: list[Excerpt] = []
        for fits in json.loads(line):
            distances: Floats = np.array([fit["distances"] or [200] * len(fits) for fit in fits]) / 100
            kept: list[int] = [
                place for place, fit in enumerate(fits) if not names[fit["reference"]].startswith(query.own or "\0")
            ]
            found: list[str] = [names[fits[place]["reference"]] for place in kept]
            excerpts.append(
                Excerpt(
                    np.array([fits[place]["terms"] for place in kept]),
                    np.array([fits[place]["notes"] for place in kept]),
                    found,
                    np.array([name in query.answers for name in found]),
                    np.minimum(distances, distances.T)[kept][:, kept],
                )
            )
        if excerpts:
            cases.append(Case(search, fold_of(query.song), fold_of(query.singer), excerpts))
    return cases


def fit_score(cases: list[Case]) -> Floats:
    """The weights under which the right reference is likeliest. Only references of one kind are compared."""
    lists: list[tuple[Floats, NDArray[np.bool_]]] = []
    for case in cases:
        first: Excerpt = case.excerpts[0]
        is_shown: list[bool] = [not name.startswith(UNSEEN) for name in first.names]
        if first.is_right.any():
            lists += [(first.terms[is_shown], first.is_right[is_shown])] * WEIGHT_IN_SCORE[case.search.kind]
    stiffness: Floats = np.diag(2 * np.concatenate([terms - terms.mean(0) for terms, _ in lists]).var(0))
    weights: Floats = np.zeros(len(stiffness))
    for _ in range(25):
        slope: Floats = -stiffness @ weights
        curvature: Floats = stiffness.copy()
        for terms, is_right in lists:
            odds: Floats = np.exp(terms @ weights - (terms @ weights).max())
            centred: Floats = terms - odds @ terms / odds.sum()
            slope += odds[is_right] @ centred[is_right] / odds[is_right].sum()
            curvature += (centred.T * odds) @ centred / odds.sum()
        weights += 0.5 * np.linalg.solve(curvature, slope)
    return weights


def verdict(excerpt: Excerpt, search: Search, weights: Floats, is_absent: bool) -> Verdict | None:
    """The twin of `Song.gathering`, `Song.judge` and `Field`, for the first answer alone."""
    scores: Floats = excerpt.terms @ weights
    songs: dict[str, list[int]] = {}
    for place in np.argsort(-scores):
        if not (is_absent and excerpt.is_right[place]):
            songs.setdefault(excerpt.names[place], []).append(int(place))
    chance: float = scores[list(songs.values())[:6][-1][0]]
    totals: dict[int, float] = {}
    for best, *others in songs.values():
        seconds: list[float] = [scores[other] for other in others if excerpt.distances[best, other] >= 0.25]
        totals[best] = scores[best] + 0.5 * max(0, max(seconds, default=chance) - chance)
    field: list[int] = sorted(totals, key=totals.__getitem__, reverse=True)
    shown: list[int] = [place for place in field if not excerpt.names[place].startswith(UNSEEN)]
    if not shown:
        return None
    ordinary: float = float(np.quantile(list(totals.values()), 0.25))
    rivals: list[float] = [
        totals[place]
        for place in field
        if place != shown[0]
        and excerpt.distances[shown[0], place]
        >= (0.75 if search.kind != "score" and totals[place] - ordinary > 8 else 0.25)
    ][:10]
    if not rivals:
        return None
    lead: float = totals[shown[0]] - float(np.mean(rivals))
    size: int = len(search.references) + (133 if len(search.references) < 500 else 0)
    features: list[float] = [float(search.kind == kind) for kind in KINDS]
    features += [lead, lead * np.log(max(1, excerpt.notes[shown[0]]) / 12), np.log(size / 400)]
    return Verdict(np.array(features), totals[shown[0]] - rivals[0], bool(excerpt.is_right[shown[0]]))


def trials(case: Case, weights: Floats) -> list[tuple[bool, list[Verdict]]]:
    """Its excerpts' verdicts with its song there, and with it absent."""
    has_song: bool = any(
        reference.name in query.answers for query in case.search.queries[:1] for reference in case.search.references
    )
    absences: list[bool] = ([False] if has_song else []) + ([True] if case.search.can_be_absent else [])
    judged = [
        (absence, [verdict(excerpt, case.search, weights, absence) for excerpt in case.excerpts])
        for absence in absences
    ]
    return [(absence, [each for each in verdicts if each]) for absence, verdicts in judged if any(verdicts)]


def weight_of(case: Case, is_absent: bool) -> float:
    return WEIGHT_OF_ABSENT[case.search.kind] if is_absent else 1


def fit_certainty(cases: list[Case], weights: Floats) -> Floats:
    """A logistic regression of whether the first answer is right."""
    firsts: list[tuple[float, Verdict]] = [
        (weight_of(case, absence), verdicts[0]) for case in cases for absence, verdicts in trials(case, weights)
    ]
    features: Floats = np.array([first.features for _, first in firsts])
    truths: Floats = np.array([float(first.is_right) for _, first in firsts])
    shares: Floats = np.array([share for share, _ in firsts])
    constants: Floats = np.zeros(features.shape[1])
    for _ in range(25):
        chances: Floats = 1 / (1 + np.exp(-features @ constants))
        curvature: Floats = (features.T * (shares * chances * (1 - chances))) @ features
        constants += np.linalg.solve(curvature, features.T @ (shares * (truths - chances)))
    return constants


def answer(verdicts: list[Verdict], constants: Floats) -> tuple[float, bool]:
    """The certainty of the first excerpt that is confident, or else of the surest, and whether it is right."""
    judged: list[tuple[float, bool]] = [
        (float(1 / (1 + np.exp(-min(float(each.features @ constants), each.gap + 1.5)))), each.is_right)
        for each in verdicts
    ]
    return next((each for each in judged if each[0] >= CONFIDENT), max(judged))


def report(cases: list[Case], picture: Path) -> None:
    """Each query is judged by constants that were fitted on other songs and other singers."""
    results: dict[tuple[str, bool], list[tuple[float, bool]]] = {}
    points: dict[str, list[tuple[float, bool, float]]] = {kind: [] for kind in KINDS}
    for songs, singers in itertools.product(range(FOLDS), repeat=2):
        others: list[Case] = [case for case in cases if case.song_fold != songs and case.singer_fold != singers]
        weights: Floats = fit_score(others)
        constants: Floats = fit_certainty(others, weights)
        for case in (case for case in cases if (case.song_fold, case.singer_fold) == (songs, singers)):
            for absence, verdicts in trials(case, weights):
                certainty, is_right = answer(verdicts, constants)
                results.setdefault((case.search.name, absence), []).append((certainty, is_right))
                points[case.search.kind].append((certainty, is_right, weight_of(case, absence)))
    for (name, absence), answers in sorted(results.items()):
        confident: list[bool] = [is_right for certainty, is_right in answers if certainty >= CONFIDENT]
        first: str = "absent" if absence else f"{sum(is_right for _, is_right in answers)} first"
        outcome: str = f"{sum(confident)} confident and right, {confident.count(False)} confident and wrong"
        print(f"{name}: {len(answers)} queries, {first}, {outcome}")
    picture.write_text(plot(points))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("program", "workings", "picture", "data"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("left_out", nargs="*", help="wrong answers that are in truth one of the songs")
    options: argparse.Namespace = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        program = Program(options.program, Path(home))
        found: list[Search] = searches(program, options.data, set(options.left_out))
        starter: list[Reference] = program.book("starter")
    cases: list[Case] = [case for search in found for case in cases_of(search, starter, options.workings)]
    report(cases, options.picture)
    weights: Floats = fit_score(cases)
    print("weightsOfTerms:", weights.round(2).tolist())
    names: list[str] = [f"oddsWithNoLead[.{kind}]" for kind in KINDS] + [
        "weightOfLead",
        "weightOfNotes",
        "weightOfSize",
    ]
    for name, constant in zip(names, fit_certainty(cases, weights), strict=True):
        print(f"{name}: {constant:.2f}")


if __name__ == "__main__":
    main()
