"""The built program in a folder of its own, and what must be true of its library whatever has happened."""

import hashlib
import io
import json
import math
import os
import shutil
import sqlite3
import struct
import subprocess
import wave
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ["WHISTLE_BIN"]
THOROUGH = "WHISTLE_THOROUGH" in os.environ
# In seconds. It only turns a hang into a failure.
PATIENCE = 120


def tone(number, frames=4800):
    """A synthetic WAV, with other bytes for each number."""
    file = io.BytesIO()
    with wave.open(file, "wb") as clip:
        clip.setparams((1, 2, 8000, 0, "NONE", ""))
        step = 0.5 + number / 9999
        clip.writeframes(struct.pack(f"<{frames}h", *(int(9000 * math.sin(n * step)) for n in range(frames))))
    return file.getvalue()


def write_memos(home, count):
    """M4A files in `memos`, with other tags for each."""
    sound = home.write("memo.wav", tone(0))
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", sound, "-metadata", "title=take-000", sound.with_suffix(".m4a")], check=True
    )
    for number in range(count):
        home.write(
            f"memos/{number}.m4a", sound.with_suffix(".m4a").read_bytes().replace(b"take-000", b"take-%03d" % number)
        )


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def records(text):
    """The whole lines, since a killed process may leave half of one."""
    return [json.loads(line) for line in text.split("\n")[:-1]]


def files_under(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


class Home:
    def __init__(self, path):
        self.path, self.library, self.cache = path, path / ".local/share/whistle", path / ".cache/whistle"
        self.variables = {"HOME": str(path), "PATH": os.environ["PATH"]}
        path.mkdir(parents=True, exist_ok=True)

    def copy(self, path):
        subprocess.run(["cp", "-a", self.path, path], check=True)
        return Home(path)

    def remove(self):
        shutil.rmtree(self.path)

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def start(self, *arguments, user="ada", variables=None, before=()):
        return subprocess.Popen(
            [*before, PROGRAM, "--json", *(["--as", user] if user else []), *map(str, arguments)],
            env=self.variables | (variables or {}),
            cwd=self.path,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def attempt(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            try:
                output, errors = process.communicate(timeout=PATIENCE)
            finally:
                process.kill()
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def run(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        assert done.returncode == 0, done
        return records(done.stdout)

    def post(self, number, *options, **more):
        return self.run("upload", self.write(f"clip{number}.wav", tone(number)), *options, **more)[0]

    def whistles(self, **options):
        return self.run("list", "--all", **options)

    def query(self, sql):
        with closing(sqlite3.connect(f"file:{self.library}/whistle.sqlite?mode=rw", uri=True)) as database:
            return database.execute(sql).fetchall()

    def stored(self):
        return [path for path in files_under(self.library / "assets") if len(path.name) == 64]

    def assert_sound(self):
        """The program looks first, so that it is the one to recover the database. The rest does not rely on it."""
        assert self.run("check")[0]["damage"] == []
        assert self.query("PRAGMA integrity_check") == [("ok",)]
        assert self.query("PRAGMA foreign_key_check") == []
        assert [path for path in self.stored() if sha256(path.read_bytes()) != path.name] == []
        used = {row[0] for row in self.query("SELECT asset FROM whistle")}
        assert used == {row[0] for row in self.query("SELECT hash FROM asset")}
        assert used <= {path.name for path in self.stored()}
        for name, query in MISMATCHES.items():
            assert self.query(query) == [], name

    def assert_tidy_after_gc(self):
        self.run("gc")
        assert {path.name for path in self.stored()} == {row[0] for row in self.query("SELECT hash FROM asset")}
        assert files_under(self.library / "staging") == []
        assert self.query("SELECT * FROM job") == self.query("SELECT * FROM asset_pin") == []


MISMATCHES = {
    "words of whistles that are gone": "SELECT rowid FROM whistle_words EXCEPT SELECT seq FROM whistle",
    "words of guesses that are gone": "SELECT rowid FROM suggestion_words EXCEPT SELECT seq FROM suggestion",
    "sizes of history": """SELECT person FROM text_usage u WHERE history_bytes <>
        (SELECT coalesce(sum(length(CAST(details AS BLOB)) + 200), 0) FROM revision WHERE owner = u.person) +
        (SELECT coalesce(sum(length(CAST(effects AS BLOB)) + 200), 0) FROM edit_step WHERE owner = u.person) +
        (SELECT coalesce(sum(length(CAST(response AS BLOB))), 0) FROM receipt WHERE person = u.person)""",
    "guesses missing from the words": """SELECT s.id FROM suggestion s LEFT JOIN suggestion_words x ON x.rowid = s.seq
        WHERE s.title = 'Air' AND ' ' || coalesce(x.words, '') || ' ' NOT LIKE '% air %'""",
    "whistles with no words": "SELECT seq FROM whistle WHERE file_name IS NOT NULL EXCEPT SELECT rowid FROM whistle_words",
    "counts of suggestions": """SELECT id FROM whistle w WHERE suggestion_count <>
        (SELECT count(*) FROM suggestion WHERE whistle = w.seq AND state <> 'hidden')""",
    "quotas": """SELECT name FROM person p WHERE stored_bytes <>
        (SELECT coalesce(sum(bytes), 0) FROM asset WHERE hash IN (SELECT asset FROM whistle WHERE owner = p.seq))""",
    "whistles that are not in the feed": "SELECT id FROM whistle EXCEPT SELECT record FROM change",
}


def refusal(done):
    """The error of a command that failed as it should: with status 1, a cause and a remedy."""
    assert done.returncode == 1, (done.returncode, done.stderr[-2000:])
    errors = [line["error"] for line in records(done.stderr) if "error" in line]
    assert errors and all(error["message"] and error["hint"] for error in errors), done.stderr
    return errors[0]
