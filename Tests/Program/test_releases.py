"""What each release stored still opens whole, and what it offered is still there."""

import json
import os
import secrets
import subprocess
from pathlib import Path

import pytest
from home import ROOT, Home, sha256, tone
from interface import breaks, interface
from served import call, serving


@pytest.fixture(params=sorted(path.name for path in (ROOT / "Tests/Releases").iterdir()))
def facts(request, home):
    archive = ROOT / "Tests/Releases" / request.param / "home.tar.xz"
    subprocess.run(["tar", "--no-same-owner", "-xf", archive, "-C", home.path], check=True)
    return json.loads((home.path / "facts.json").read_text())


def as_released(now, then):
    """Without the keys that have been added since, and with a notice, which is worded when read, in its old words."""
    if isinstance(now, dict) and isinstance(then, dict):
        if "unread" in then and now.get("message"):
            now = now | {"message": then["message"]}
        return {key: as_released(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_released, now, then))
    return now


def assert_whole(home, facts):
    for user, words, answer in facts["answers"]:
        assert as_released(home.run(*words, user=user), answer) == answer, (user, words)
    assert home.run("check")[0]["damage"] == []
    assert_audio_opens(home, facts)
    with serving(home) as url:
        assert call(url, "me", facts["token"])[1]["name"] == "ada"
        assert call(url, "login", body=json.dumps({"name": "eve", "password": facts["password"]}).encode())[0] == 200
        comments = f"whistles/{facts['asked']}/comments"
        before = call(url, comments)
        status, reply = call(url, comments, facts["token"], b'{"text": "Once"}', {"Idempotency-Key": "once"})
        # A key outlives its saved reply.
        assert status == 200 or reply["error"]["code"] == "already_done"
        assert call(url, comments) == before


def assert_audio_opens(home, facts):
    unsealing = {"WHISTLE_PASSPHRASE": facts["passphrase"]}
    own = [whistle for whistle in home.whistles(variables=unsealing) if whistle["owner"] == "ada"]
    assert "Under seal" in [whistle["title"] for whistle in own]
    for whistle in own:
        home.run("download", whistle["id"], "-o", "original", "--force", variables=unsealing)
        assert sha256((home.path / "original").read_bytes()) == whistle["audio"]["sha256"]


def test_the_library_opens_whole(home, facts):
    assert_whole(home, facts)
    home.assert_sound()
    assert [file["outcome"] for file in home.run("import", "memos")] == ["duplicate", "duplicate", "skipped"]
    matches = home.run("identify", ROOT / "Media/Samples/frere-jacques.mp3", "--clips")[0]["matches"]
    assert matches[0]["kind"] == "whistle" and matches[0]["confident"]


def test_the_backup_restores_whole(home, facts):
    other = Home(home.path / "other")
    other.run("restore", home.path / "backup")
    assert_whole(other, facts)


def test_the_export_comes_back(home, facts):
    def summary(library):
        own = [whistle for whistle in library.whistles() if whistle["owner"] == "ada"]
        return [[whistle[key] for key in ("id", "title", "comment", "fields", "status", "audio")] for whistle in own]

    other = Home(home.path / "other")
    other.run("import", home.path / "export")
    assert summary(other) == summary(home)
    for book in home.path.glob("*.tunebook"):
        assert [tune["title"] for tune in other.run("tunes", "add", book)] == [
            tune["title"] for tune in home.run("tunes", "list", "--book", book.stem)
        ]
    assert_audio_opens(other, facts)


def test_the_database_in_postgresql_opens_whole(home, facts):
    server = os.environ.get("WHISTLE_TEST_POSTGRES") or pytest.skip("it needs scripts/common/cluster run")
    name, psql = f"test_{secrets.token_hex(6)}", ["psql", "-Xq", "-v", "ON_ERROR_STOP=1"]
    moved, url = Home(home.path / "moved"), f"{server.rsplit('/', 1)[0]}/{name}"
    subprocess.run([*psql, server, "-c", f"CREATE DATABASE {name}"], check=True)
    subprocess.run([*psql, url, "-f", home.path / "postgres.sql"], check=True, stdout=subprocess.DEVNULL)
    moved.variables["WHISTLE_DATABASE"] = url
    assert_whole(moved, facts)


def test_the_outbox_still_holds_what_was_waiting(home, facts):
    waiting = Home(home.path / "client").run("outbox", user=None)
    keys = ("item", "outcome", "kind", "name", "library", "createdAt")
    assert [[item[key] for key in keys] for item in waiting] == [
        [item[key] for key in keys] for item in facts["outbox"]
    ]
    assert len(waiting) == 2 and tone(9) in [Path(item["path"]).read_bytes() for item in waiting if item["path"]]


def test_commands_flags_settings_and_routes_are_still_there(home, facts):
    assert breaks(set(facts["interface"]), interface(home)) == []


def test_the_comparison_notices_each_kind_of_break(facts):
    released = set(facts["interface"])
    gone = {"whistle list --search VALUE", "setting cache.limit", "GET /api/v1/whistles/{id} 200.owner: string"}
    demands = {"POST /api/v1/genres body requires colour", "GET /api/v1/whistles/{id} 200.id may be null"}
    assert len(breaks(released, released - gone | demands | {"whistle list --new"})) == 5
