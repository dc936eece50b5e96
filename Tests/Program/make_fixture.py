"""Saves a home with every kind of record, and what this version says of it. scripts/releasing/release runs it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from home import ROOT, Home, tone
from interface import interface
from served import call, serving

PASSPHRASE = "a passphrase for the fixture"
PASSWORD = "a password for the fixture"
# They hold rows only while something is under way.
PASSING = {"asset_pin", "asset_mark", "job", "peaks_wanted"}
DEVICE = {
    "endpoint": "https://127.0.0.1:1/fixture",
    "p256dh": "BD-MayUXkqzD_aZFcfxErzhK-8xVn4wGlalHVbu7oJmYuG8svEApFyeQMO_TmEo6EvoLZZjxIS05rzRrUfgeuY4",
    "auth": "AAAAAAAAAAAAAAAAAAAAAA",
}


def add_whistles(home):
    song = ROOT / "Media/Samples/frere-jacques.mp3"
    for name in ("bo", "cy", "di", "gone"):
        home.run("users", "add", name)
        home.run("findable", "on", user=name)
    home.run("genres", "add", "Sea shanty")
    home.run("follow", "--genre", "sea shanty", user="bo")
    home.run("follow", "--user", "ada", user="cy")
    home.run("tunes", "add", home.write("reel.abc", b"X:1\nT:Fixture reel\nC:Nobody\nK:D\nDFAd fdAF|GBdg bgdB|"))
    asked = home.post(
        0, "--title", "Café 口笛", "--genre", "sea shanty", "--field", "mood=calm", "--recorded", "2020-02-29"
    )["id"]
    home.run("edit", asked, "--comment", "From an advert?")
    guess = home.run("suggest", asked, "Air", "--artist", "Bach", "--link", "https://example.org/air", user="bo")[0][
        "id"
    ]
    home.run("vote", guess, "--note", "The opening", user="cy")
    home.run("accept", guess)
    home.run("reject", home.run("suggest", asked, "Reel", user="di")[0]["id"])
    home.run("upload", song, "--visibility", "unlisted")
    # The matcher passes one whistle's answer to another, whose owner's rejection outlives it.
    source = home.run("upload", song, "--no-identify", user="gone")[0]["id"]
    home.run("accept", home.run("suggest", source, "A round", user="gone")[0]["id"], user="gone")
    heir = home.run("upload", song, user="bo")[0]["id"]
    home.run(
        "reject", next(item["id"] for item in home.run("suggestions", heir) if item["title"] == "A round"), user="bo"
    )
    home.run("delete-account", "--yes", user="gone")
    return asked


def add_archive(home):
    for number in (1, 2, 3):
        home.write(f"memos/take {number}.wav", tone(number))
    home.write("notes.csv", b"file,title,answer,place\ntake 1.wav,First,Jig,Skye\n")
    imported = [file["id"] for file in home.run("import", "memos", "--notes", "notes.csv")]
    home.run("delete", imported[2], "--yes")
    home.run("share", imported[1], "bo")
    home.run("upload", ROOT / "Media/Samples/frere-jacques.mp3", "--visibility", "private", "--no-identify")
    home.run("takes")
    record = home.write("music/grace.opus", (ROOT / "Media/Samples/amazing-grace.opus").read_bytes())
    home.write("music/grace.lrc", b"[00:01.00]Amazing grace, how sweet the sound")
    home.write("music/unwanted.abc", b"X:1\nT:Unwanted\nK:G\nGABc dcBA|")
    home.run("tunes", "add", record.parent, "--book", "records")
    home.run("tunes", "remove", home.run("tunes", "list", "--search", "unwanted")[0]["id"])
    home.run("edit", home.post(10)["id"], "--visibility", "unlisted")
    home.run("tunes", "export", "records")
    home.post(4, "--seal", "--title", "Under seal", variables={"WHISTLE_PASSPHRASE": PASSPHRASE})


def add_community(home, asked):
    home.run("channels", "create", "choir", "--private")
    home.run("channels", "create", "lobby", user="bo")
    home.run("channels", "invite", "choir", "bo", "cy")
    home.run("channels", "join", "choir", user="bo")
    home.run("say", "choir", "Who has the alto line?", user="bo")
    home.post(5, "--channel", "choir")
    home.run("comment", asked, "Did you mean this?", "--clip", home.write("reply.wav", tone(6)), user="cy")
    advert, other = (home.post(number, user="di")["id"] for number in (7, 8))
    for whistle in (advert, other):
        home.run("report", whistle, "An advert", user="bo")
    home.run("moderate", "hide", advert, "--reason", "Not a tune")
    home.run("moderate", "ban", "di", "--hide-all")
    home.run("channels", "join", "lobby", user="cy")
    home.run("channels", "remove", "lobby", "cy", user="bo")
    home.run("share", asked, "--guests")
    home.run("rename", "Cy L", user="cy")
    home.run("users", "invite", "--uses", "5", "--channel", "choir")
    home.run("site", "--name", "Fixture choir")
    home.run("inbox", "feed")


def add_remote(home, asked):
    """Returns a token. Ada's own login, with an upload and a guess that wait in its outbox, is in a second home."""
    token, client = home.run("users", "token", "ada")[0]["token"], Home(home.path / "client")
    home.run("config", "set", "server.push-hosts", "127.0.0.1:1")
    with serving(home) as url:
        eve = call(url, "signup", body=json.dumps({"name": "eve", "password": PASSWORD}).encode())[1]["token"]
        # Eve is never told of anything, so nothing is pushed to her device.
        assert call(url, "me/devices", eve, json.dumps(DEVICE).encode())[0] == 200
        Home(home.path / "recovered").run("login", url + home.run("users", "recover", "Cy L")[0]["path"], user=None)
        assert (
            call(url, f"whistles/{asked}/comments", token, b'{"text": "Once"}', {"Idempotency-Key": "once"})[0] == 200
        )
        client.run("login", url + home.run("users", "link", "bo")[0]["path"], user=None)
    client.post(9, "--title", "Waiting", user=None)
    client.run("suggest", asked, "Waiting guess", user=None)
    return token


def questions(home):
    """Every command here must go on giving at least what it gave. None depends on the time or the starter book."""
    for user in ("ada", "bo", "Cy L", "di"):
        for command in ("list --all", "inbox --all", "channels", "imports", "list --search cafe", "list --sort title"):
            yield user, command.split()
        for whistle in home.whistles(user=user):
            if not whistle["sealed"]:
                yield from ((user, [command, whistle["id"]]) for command in ("suggestions", "comments"))
    for command in ("users list", "moderate", "moderate log", "messages choir", "channels members choir", "genres"):
        yield "ada", command.split()
    for command in ("tunes list --book mine", "tunes list --book records", "takes", "site", "edit --history"):
        yield "ada", command.split()


def main(target):
    home = Home(Path("/tmp/whistle-fixture"))
    assert not any(home.path.iterdir()), f"remove {home.path}"
    try:
        home.run("config", "set", "cache.limit", "100MB")
        asked = add_whistles(home)
        add_archive(home)
        add_community(home, asked)
        token = add_remote(home, asked)
        tables = [row[0] for row in home.query("SELECT name FROM sqlite_schema WHERE sql LIKE '%STRICT'")]
        assert {table for table in tables if not home.query(f"SELECT 1 FROM {table}")} == PASSING
        facts = {"token": token, "password": PASSWORD, "passphrase": PASSPHRASE, "asked": asked}
        facts["answers"] = [(user, words, home.run(*words, user=user)) for user, words in questions(home)]
        facts["outbox"] = Home(home.path / "client").run("outbox", user=None)
        facts["interface"] = sorted(interface(home))
        home.run("export", "export")
        home.run("backup", "backup")
        # The same library with its records in PostgreSQL, and its recordings still in a folder.
        moved, server = Home(home.path / "moved"), os.environ["WHISTLE_TEST_POSTGRES"]
        moved.run("restore", home.path / "backup")
        moved.run("migrate", variables={"WHISTLE_DATABASE": server})
        dump = subprocess.run(["pg_dump", "--no-owner", server], check=True, stdout=subprocess.PIPE).stdout
        # Only recent versions of psql know these.
        home.write("postgres.sql", re.sub(rb"(?m)^\\(un)?restrict .*$", b"", dump))
        home.write("facts.json", json.dumps(facts).encode())
        unwanted = ("whistle.sqlite-reserve", ".cache", "moved/.local/share/whistle/whistle.sqlite")
        with tarfile.open(target, "w:xz") as archive:
            archive.add(home.path, ".", filter=lambda file: None if file.name.endswith(unwanted) else file)
    finally:
        shutil.rmtree(home.path)


if __name__ == "__main__":
    main(sys.argv[1])
