"""Times `tunes add` beside ffmpeg's decoding, and `tunes scan` beside find and stat. Usage: records.py PROGRAM"""

import statistics
import subprocess
from pathlib import Path

from harness import Program, Run, main, timed
from synthetic import BEAT, Tune, tune, write_sound

ONE_CORE: list[str] = ["taskset", "-c", "0"]


def write_record(path: Path, verses: int) -> float:
    """A tune over a second one and noise, in stereo at 44.1 kHz. Returns its length in seconds."""
    parts: list[Tune] = [[note for verse in range(verses) for note in tune(first + verse)] for first in (0, 1000)]
    voice: Path = write_sound(path.with_name("voice.raw"), parts[0], 180)
    bass: Path = write_sound(path.with_name("bass.raw"), parts[1], 60)
    graph: str = "anoisesrc=color=pink:amplitude=0.3:seed=1[noise];[1][noise]amix[band];[0][band]join,aresample=44100"
    subprocess.run(["ffmpeg", "-v", "error", "-i", voice, "-i", bass, "-filter_complex", graph, path], check=True)
    return BEAT * sum(beats for _, beats in parts[0])


def formats(program: Program) -> None:
    for ending, verses in [("flac", 12), ("mp3", 12), ("ogg", 12), ("m4a", 12), ("mp3", 120)]:
        record: Path = program.home / f"{verses}.{ending}"
        seconds: float = write_record(record, verses)
        runs: list[Run] = [timed(*ONE_CORE, *program.command("tunes", "add", record, "--book", n)) for n in range(3)]
        ours: Run = sorted(runs, key=lambda run: run.seconds)[1]
        theirs: Run = timed(*ONE_CORE, "ffmpeg", "-v", "error", "-i", record, "-f", "null", "-")
        again: Run = program.run("tunes", "add", record, "--book", 0)
        print(
            f"{seconds / 60:.0f} minutes of {ending}: {seconds / ours.seconds:.0f} times real time, "
            f"{ours.seconds / theirs.seconds:.1f} times ffmpeg's time, {ours.megabytes:.0f} MB; "
            f"again {again.seconds * 1000:.0f} ms"
        )


def scans(program: Program) -> None:
    """A scan opens no file that is unchanged, so each is a small score."""
    for count in (5_000, 50_000):
        own: Program = program.afresh(str(count))
        music: Path = own.home / "music"
        for number in range(count):
            album: Path = music / f"Artist {number // 100}" / f"Album {number // 10}"
            album.mkdir(parents=True, exist_ok=True)
            (album / f"{number % 10 + 1:02} Song number {number}.abc").write_text(f"X:1\nT:Song {number}\nK:C\nCDEF\n")
        own.run("tunes", "add", music)
        peers: dict[str, list[object]] = {
            "find and stat": ["find", music, "-type", "f", "-exec", "stat", "-c", "%n %s %Y %Z", "{}", "+"],
            "find alone": ["find", music, "-type", "f", "-printf", "%p %s %T@ %C@\\n"],
        }
        rounds: list[list[Run]] = [
            [own.run("tunes", "scan"), *(timed(*peer) for peer in peers.values())] for _ in range(9)
        ]
        ours, *theirs = (statistics.median(run.seconds for run in runs) for runs in zip(*rounds, strict=True))
        ratios: str = ", ".join(
            f"{ours / seconds:.1f} times {name}" for name, seconds in zip(peers, theirs, strict=True)
        )
        (music / "new.abc").write_text("X:1\nT:New\nK:C\nGABc\n")
        changed: Run = own.run("tunes", "scan")
        print(
            f"{count} unchanged files: {ours * 1000:.0f} ms, {ratios}, {rounds[0][0].megabytes:.0f} MB; "
            f"with one new file {changed.seconds * 1000:.0f} ms, {changed.megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main(formats, scans)
