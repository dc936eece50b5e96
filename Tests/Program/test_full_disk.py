"""Fills a real file system of 12 MB, mounted in a namespace of the test's own."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from home import Home, records, refusal, tone, write_memos


def in_small_disk(scenario, tmp_path):
    disk, enter = tmp_path / "disk", ["unshare", "--map-root-user", "--mount"]
    disk.mkdir()
    if subprocess.run([*enter, "true"], check=False).returncode:
        pytest.skip("this system does not allow user namespaces")
    script = 'mount -t tmpfs -o size=12m small "$1" && exec "$2" "$3" "$4" "$1"'
    subprocess.run([*enter, "sh", "-c", script, "sh", disk, sys.executable, __file__, scenario.__name__], check=True)


def fill(path):
    with path.open("ab", buffering=0) as file, pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        while True:
            file.write(bytes(4096))


def importing_too_much(disk):
    home, sources = Home(disk / "home"), Home(disk.with_name("sources"))
    for number in range(60):
        sources.write(f"{number:02}.wav", tone(number) + bytes(300_000))
    first = home.post(99)
    done = home.attempt("import", sources.path)
    assert refusal(done)["code"] == "disk_full"
    home.assert_sound()
    assert {file["id"] for file in records(done.stdout)} | {first["id"]} <= {item["id"] for item in home.whistles()}
    home.assert_tidy_after_gc()
    subprocess.run(["mount", "-o", "remount,size=40m", disk], check=True)
    home.run("import", sources.path)
    assert len(home.whistles()) == 61


def filled_by_another_program(disk):
    home, outside = Home(disk / "home"), Home(disk.with_name("sources"))
    large = home.run("upload", outside.write("large.wav", tone(0) + bytes(3_000_000)))[0]["id"]
    kept, clip = home.post(1)["id"], outside.write("clip.wav", tone(2))
    fill(disk / "other")
    assert [whistle["id"] for whistle in home.whistles()] == [kept, large]
    assert refusal(home.attempt("upload", clip))["code"] == "disk_full"
    home.run("download", kept, "-o", outside.path / "copy.wav")
    assert (outside.path / "copy.wav").read_bytes() == tone(1)
    home.run("backup", outside.path / "backup")
    home.run("delete", large, "--yes")
    home.run("upload", clip)
    home.assert_sound()


def restored_onto_it(disk):
    home, other = Home(disk / "home"), Home(disk.with_name("home"))
    whistle = other.post(0)["id"]
    other.run("backup", "backup")
    subprocess.run(["mount", "-o", "remount,size=24m", disk], check=True)
    home.run("restore", other.path / "backup")
    fill(disk / "other")
    home.run("delete", whistle, "--yes")


def as_the_temporary_folder(disk):
    home = Home(disk.with_name("home"))
    write_memos(home, 8)
    fill(disk / "other")
    assert [file["outcome"] for file in home.run("import", "memos", variables={"TMPDIR": str(disk)})] == [
        "imported"
    ] * 8


def backing_up_to_it(disk):
    home = Home(disk.with_name("home"))
    home.post(0)
    home.run("backup", disk / "backup")
    home.run("upload", home.write("large.wav", tone(1) + bytes(13_000_000)))
    assert refusal(home.attempt("backup", disk / "backup", "--keep", 1))["code"] == "disk_full"
    report = home.run("restore", disk / "backup", "--dry-run")[0]
    assert (report["snapshot"]["whistles"], report["damaged"]) == (1, [])
    home.assert_tidy_after_gc()


@pytest.mark.parametrize(
    "scenario",
    [importing_too_much, filled_by_another_program, restored_onto_it, as_the_temporary_folder, backing_up_to_it],
)
def test_a_full_disk_is_a_clear_error_and_can_be_cleared(scenario, tmp_path):
    in_small_disk(scenario, tmp_path)


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]))
