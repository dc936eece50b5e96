"""Input past each limit is refused within a cap on memory and on processor time."""

import json
import os
import struct
import subprocess

import pytest
from home import refusal, tone, write_memos
from served import call, serving

# Threads' stacks count as data, so there is room for those of many cores. The time turns endless work into a failure.
CAPPED = ("prlimit", f"--data={500_000_000 + 34_000_000 * (os.cpu_count() - 2)}", "--cpu=30")
ABC = b"X:1\nT:Endless\n"


def midi(*tracks, division=100):
    chunks = b"".join(b"MTrk" + struct.pack(">I", len(track)) + track for track in tracks)
    return b"MThd" + struct.pack(">IHHH", 6, 1, 1, division) + chunks


def wav(rate=8000, channels=1):
    clip = bytearray(tone(0, 48_000))
    struct.pack_into("<HIIH", clip, 22, channels, rate, 2 * rate * channels, 2 * channels)
    return bytes(clip)


TUNES = {
    "parts that multiply": (lambda: ABC + b"P:((((A9)9)9)9)9\nK:C\nP:A\nCDE|", "repeat more than"),
    "parts nested deeply": (lambda: ABC + b"P:" + b"(A999" * 90_000 + b"\nK:C\nCDE|", "nested"),
    "repeats of repeats": (lambda: ABC + b"P:A999\nK:C\nP:A\n|:" + b"CDEF" * 99 + b"|1-16 G:|", "longer than"),
    "repeat signs alone": (lambda: ABC + b"P:A999\nK:C\nP:A\n" + b":| " * 30_000, "longer than"),
    "a rest of years": (lambda: ABC + b"K:C\nCDE Z99999999999999999999 C", "longer than"),
    "many tunes that each expand": (
        lambda: (ABC + b"P:A999\nL:1/64\nK:C\nP:A\n" + b"CDEFG" * 10 + b"\n\n") * 5000,
        "Split it",
    ),
    "a million empty tunes": (lambda: b"X:\n" * 1_000_000, "Split it"),
    "one endless line": (lambda: ABC + b'K:C\n"' + b"%" * 50_000_000 + b'"', "of text"),
    "an endless header": (lambda: ABC + b"N:\n" * 20_000_000, "of text"),
    "an endless chord": (lambda: ABC + b"K:C\n[" + b"C" * 200_000 + b"d" * 200_000, "closing"),
    "MIDI notes of years": (
        lambda: midi(b"\0\x90\x3c\x40" + b"\xff\xff\xff\x7f\x3c\x40" * 9, division=1),
        "longer than",
    ),
    "MIDI text of 256 MB": (lambda: midi(b"\0\xff\x03\xff\xff\xff\x7fThe title begins"), "cut short"),
    "MIDI notes without end": (lambda: midi(b"\0\x90\x3c\x40" + b"\x01\x3c\x40" * 5_000_000), "notes"),
    "MIDI tempos without end": (lambda: midi(b"\x01\xff\x51\x03\x07\xa1\x20" * 5_000_000), "tempo"),
    "MIDI tracks without end": (lambda: midi() + b"MTrk\0\0\0\0" * 5_000_000, "tracks"),
}

SHEETS = {
    "columns": lambda: b"file,title\na" + b"," * 10_000_000,
    "rows": lambda: b"file,title\n" + b"\n" * 10_000_000,
    "cells": lambda: b"file" + b"," * 16_000 + b"\n" + b"a\n" * 100_000,
}


@pytest.mark.parametrize("name", TUNES)
def test_a_tune_that_expands_without_end(home, name):
    content, reason = TUNES[name]
    done = home.attempt("tunes", "add", home.write("tunes", content()), before=CAPPED)
    refusal(done)
    assert reason in done.stderr[-1000:]


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_with_too_many(home, name):
    home.write("memos/a.wav", tone(0))
    done = home.attempt("import", "memos", "--notes", home.write("notes.csv", SHEETS[name]()), before=CAPPED)
    assert refusal(done)["code"] == "limit_exceeded" and home.whistles() == []


@pytest.mark.parametrize(
    ("name", "start", "size", "command"),
    [
        ("a.wav", tone(0), 4_000_000_001, ["upload", "a.wav"]),
        ("a.abc", ABC, 100_000_001, ["tunes", "add", "a.abc"]),
        ("a.csv", b"file\n", 200_000_001, ["import", "memos", "--notes", "a.csv"]),
        ("memos/a.json", b'{"format": "whistle-export"', 2_000_000_001, ["import", "memos"]),
    ],
    ids=["recording", "tunes", "sheet", "export"],
)
def test_a_file_that_is_too_large(home, name, start, size, command):
    home.write("memos/b.wav", tone(1))
    with home.write(name, start).open("ab") as file:
        file.truncate(size)
    assert refusal(home.attempt(*command, before=CAPPED))["code"] == "limit_exceeded"


@pytest.mark.parametrize(
    ("content", "options", "setting"),
    [
        (wav(channels=9), [], "limits.channels"),
        (wav(rate=3999), [], "limits.min-rate"),
        (wav(rate=384_001), [], "limits.max-rate"),
        (tone(0, 3000), [], "limits.min-length"),
        (tone(0), ["--title", "x" * 301], "limits.title"),
        (tone(0), ["--comment", "x" * 10_001], "limits.text"),
        (tone(0), [f"--field=f{number}=x" for number in range(101)], "limits.fields"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_upload_past_a_setting(home, content, options, setting):
    done = home.attempt("upload", home.write("a.wav", content), *options, before=CAPPED)
    assert setting in refusal(done)["hint"] and home.whistles() == []


def test_a_small_file_that_holds_five_hours(home):
    source = ["-f", "lavfi", "-i", "anullsrc=r=4000:cl=mono:n=32768", "-t", "18000", "-frame_size", "32768"]
    subprocess.run(["ffmpeg", "-v", "error", *source, home.path / "long.flac"], check=True)
    assert refusal(home.attempt("upload", "long.flac", before=CAPPED))["code"] == "too_long"


def test_an_import_fits_the_descriptors_that_it_may_have(home):
    write_memos(home, 24)
    assert len(home.run("import", "memos", before=("prlimit", "--nofile=64"))) == len(home.whistles()) == 24


def test_an_export_that_is_nested_deeply(home):
    home.write("memos/a.json", b'{"format": "whistle-export", "whistles": ' + b"[" * 5_000_000)
    assert "damaged" in refusal(home.attempt("import", "memos", before=CAPPED))["message"]


def test_requests_past_each_limit_leave_the_server_answering(home):
    whistle, token = home.post(0)["id"], home.run("users", "token", "ada")[0]["token"]
    item, batches = {"request": "ListGenres", "body": {}}, b'[{"request": "Batch", "body": '
    home.run("config", "set", "server.writes", 0)
    with serving(home, before=CAPPED) as url:
        for path, body, status in [
            ("genres", b"[" * 900_000, 400),
            ("genres", b'{"name":' * 100_000, 400),
            ("genres", b'{"name":' * 500 + b"1" + b"}" * 500, 400),
            ("batch", batches * 250 + b"[]" + b"}]" * 250, 400),
            ("batch", json.dumps([item] * 501).encode(), 400),
            ("whistles?limit=501", None, 400),
            ("whistles?fields=" + "%5B" * 3000, None, 400),
            (f"whistles/{whistle}/suggestions", json.dumps({"title": "x" * 301}).encode(), 400),
            ("identify", json.dumps({"notes": [{"pitch": 60, "start": 1e30, "length": 1e30}] * 9}).encode(), 400),
        ]:
            code, reply = call(url, path, token, body)
            assert code == status and reply["error"]["hint"], (path, reply)
        for path, size in [("genres", 1_000_001), ("whistles", 100_000_001)]:
            assert call(url, path, token, b"", {"Content-Length": str(size)})[0] == 413
        assert call(url, "whistles", token)[0] == 200
