"""Commands to interrupt. Each has a start, what must hold however it ended, and what must hold once it is run again."""

import re
import sqlite3
from contextlib import closing

from home import ROOT, Home, files_under, records, sha256, tone


class Scenario:
    """Starts with two whistles, a guess on each, and a cached conversion of the first."""

    def prepare(self, home):
        self.ids = [home.post(number, "--title", f"Old {number}")["id"] for number in range(2)]
        for whistle in self.ids:
            home.run("suggest", whistle, "Air", user="bo")
        home.run("download", self.ids[0], "--format", "flac", "-o", "first.flac")
        self.before = home.whistles()

    def begin(self, home):
        """For each try, on a copy of what was prepared."""

    def check(self, home, done):
        home.assert_sound()
        assert home.whistles() == self.before

    def finish(self, home):
        home.run(*self.command)
        home.assert_tidy_after_gc()


class Upload(Scenario):
    command = ("upload", ROOT / "Media/Samples/ode-to-joy.wav", "--title", "New")

    def check(self, home, done):
        home.assert_sound()
        now = home.whistles()
        added = now[: len(now) - len(self.before)]
        assert now[len(added) :] == self.before
        assert [whistle["title"] for whistle in added] in ([], ["New"])
        assert {whistle["id"] for whistle in records(done.stdout)} <= {whistle["id"] for whistle in added}
        assert added or done.returncode != 0


class FirstUpload(Upload):
    def prepare(self, home):
        self.before = []

    def check(self, home, done):
        database = home.library / "whistle.sqlite"
        if done.returncode == 0 or done.stdout or (database.exists() and database.stat().st_size):
            super().check(home, done)


class Delete(Scenario):
    @property
    def command(self):
        return ("delete", *self.ids, "--yes")

    def check(self, home, done):
        home.assert_sound()
        left = home.whistles()
        assert left == [] or (left == self.before and done.returncode != 0 and not done.stdout)
        assert len(home.query("SELECT * FROM suggestion")) == len(home.query("SELECT * FROM vote")) == len(left)

    def finish(self, home):
        if home.whistles():
            home.run(*self.command)
        home.assert_tidy_after_gc()
        assert home.stored() == []


class Import(Scenario):
    command = ("import", "memos")

    def __init__(self):
        self.clips = {f"memos/{number}.wav": tone(number) for number in range(1, 4)} | {"memos/twin.wav": tone(2)}

    def prepare(self, home):
        super().prepare(home)
        for name, content in self.clips.items():
            home.write(name, content)

    def check(self, home, done):
        home.assert_sound()
        now = home.whistles()
        hashes = {whistle["id"]: whistle["audio"]["sha256"] for whistle in now}
        assert now[-2:] == self.before and len(set(hashes.values())) == len(now)
        held = [file for file in records(done.stdout) if file["outcome"] in ("imported", "duplicate")]
        assert all(hashes[file["id"]] == sha256(self.clips[file["path"]]) for file in held)
        assert len(held) == len(self.clips) or done.returncode != 0
        assert all((home.path / name).read_bytes() == content for name, content in self.clips.items())

    def finish(self, home):
        super().finish(home)
        assert len(home.whistles()) == len(self.clips)


class Eviction(Scenario):
    """The cache has room for one conversion, so making the second evicts the first."""

    def prepare(self, home):
        super().prepare(home)
        home.run(
            "download",
            self.ids[1],
            "--format",
            "flac",
            "-o",
            "second.flac",
            variables={"XDG_CACHE_HOME": str(home.path / "other")},
        )
        self.expected = [(home.path / f"{name}.flac").read_bytes() for name in ("first", "second")]
        self.limit = max(map(len, self.expected)) + 100
        home.run("config", "set", "cache.limit", self.limit)
        self.command = ("download", self.ids[1], "--format", "flac", "-o", "out.flac")

    def check(self, home, done):
        super().check(home, done)
        out = home.path / "out.flac"
        assert out.read_bytes() == self.expected[1] if out.exists() else done.returncode != 0
        assert list(home.path.glob(".whistle-*")) == []

    def finish(self, home):
        for whistle, expected in reversed(list(zip(self.ids, self.expected))):
            home.run("download", whistle, "--format", "flac", "-o", "out.flac", "--force")
            assert (home.path / "out.flac").read_bytes() == expected
        # A kill before the eviction leaves one entry too many, until the next is added.
        home.run("download", home.post(2)["id"], "--format", "flac", "-o", "out.flac", "--force")
        assert sum(path.stat().st_size for path in files_under(home.cache / "audio")) <= self.limit


class Upgrade(Scenario):
    """The same rows, in the schema of the first two migrations."""

    command = ("list",)

    def prepare(self, home):
        super().prepare(home)
        source = (ROOT / "Sources/WhistleKit/1-Core/Schema/Schema.swift").read_text()
        new = (home.library / "whistle.sqlite").rename(home.path / "new.sqlite")
        with closing(sqlite3.connect(home.library / "whistle.sqlite")) as old, old:
            old.executescript("PRAGMA journal_mode = WAL; CREATE TABLE migration (name TEXT PRIMARY KEY) STRICT")
            for name, constant in re.findall(r'Migration\("(.*?)", sqlite: (\w+)', source)[:2]:
                old.executescript(re.search(rf'{constant}: String = """(.*?)"""', source, re.DOTALL)[1])
                old.execute("INSERT INTO migration VALUES (?)", (name,))
            old.commit()
            old.execute("ATTACH ? AS new", (str(new),))
            for table in ("person", "asset", "asset_melody", "whistle", "book", "tune", "suggestion", "vote"):
                columns = ", ".join(row[1] for row in old.execute(f"PRAGMA main.table_info({table})"))
                old.execute(f"INSERT INTO main.{table} SELECT {columns} FROM new.{table}")
            old.execute("INSERT INTO main.whistle_words (rowid, words) SELECT rowid, words FROM new.whistle_words")


class FirstBackup(Scenario):
    command = ("backup", "backup", "--keep", 1)

    def restored(self, home):
        """The whistles of each snapshot, every one of which must restore."""
        found = []
        for number, snapshot in enumerate(records(home.attempt("backups", "backup").stdout)):
            other = Home(home.path / f"restored{number}")
            other.run("restore", home.path / "backup", "--snapshot", snapshot["id"])
            other.assert_sound()
            found.append(other.whistles())
            other.remove()
        return found

    def check(self, home, done):
        super().check(home, done)
        assert self.restored(home) in ([[self.before]] if done.returncode == 0 else [[], [self.before]])

    def finish(self, home):
        super().finish(home)
        assert self.restored(home) == [self.before]
        assert len(files_under(home.path / "backup/assets")) == 2


class LaterBackup(FirstBackup):
    """It adds a recording, and prunes the snapshot that alone has another."""

    def prepare(self, home):
        super().prepare(home)
        home.run(*self.command)
        home.run("delete", self.ids[0], "--yes")
        home.post(2)
        self.earlier, self.before = self.before, home.whistles()

    def check(self, home, done):
        Scenario.check(self, home, done)
        unfinished = [[self.earlier], [self.earlier, self.before]] if done.returncode else []
        assert self.restored(home) in [[self.before], *unfinished]


class Restore(Scenario):
    command = ("restore", "backup")

    def prepare(self, home):
        super().prepare(home)
        home.run("backup", "backup")
        home.library.rename(home.path / "lost")

    def check(self, home, done):
        if done.returncode == 0 or (home.library / "whistle.sqlite").exists():
            super().check(home, done)

    def finish(self, home):
        if not (home.library / "whistle.sqlite").exists():
            home.run(*self.command)
        Scenario.check(self, home, None)


class Migrate(Scenario):
    """To PostgreSQL and S3. At any moment, the folder or the stores are the whole library."""

    command = ("migrate",)

    def __init__(self, new_stores):
        self.new_stores = new_stores

    def begin(self, home):
        home.variables |= self.new_stores()

    def check(self, home, done):
        in_stores, in_folder = home.attempt("list"), Home(home.path).attempt("list")
        home.has_moved = records(in_stores.stdout) == self.before
        assert home.has_moved or (done.returncode != 0 and not in_stores.stdout)
        assert records(in_folder.stdout) == self.before or (home.has_moved and not in_folder.stdout)

    def finish(self, home):
        if not home.has_moved:
            home.run(*self.command)
        assert home.whistles() == self.before and home.run("check")[0]["damage"] == []


ON_A_FOLDER = [FirstUpload, Upload, Delete, Import, Eviction, Upgrade, FirstBackup, LaterBackup, Restore]
