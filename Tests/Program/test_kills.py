"""Kills commands at random moments."""

import random
import signal
import subprocess

from home import THOROUGH, records, sha256, tone

KILLS = 500 if THOROUGH else 20


def killed_after(home, command, seconds):
    with home.start(*command) as process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            process.kill()
            output, errors = process.communicate()
    assert process.returncode in (0, -signal.SIGKILL), (command, errors)
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


def test_one_library_keeps_all_that_it_acknowledged_through_many_kills(home):
    """Nothing is tidied between kills, so each command meets what the others left."""
    chance, kills, turn = random.Random(1), 0, 0
    first = home.post(0)
    held, usual = {first["id"]: first["audio"]["sha256"]}, {}
    home.run("config", "set", "cache.limit", "12KB")
    while kills < KILLS:
        turn += 1
        for number in range(3):
            home.write(f"memos/{number}.wav", tone(chance.randrange(2000)))
        some = chance.sample(sorted(held), min(2, len(held) - 1))
        commands = [
            ("upload", "memos/0.wav"),
            ("import", "memos", "--again"),
            ("gc",),
            ("backup", "backup", "--keep", 1),
        ]
        if some:
            commands += [("delete", *some, "--yes"), ("suggest", some[0], f"Song {turn}")]
            commands += [("download", some[0], "--format", "flac", "-o", "out.flac", "--force")]
        command = chance.choice(commands)
        # Each command's allowance settles where about half are killed, so that its last steps are hit too.
        life = usual.get(command[0], 0.1)
        done = killed_after(home, command, life * chance.uniform(0.4, 1.4))
        usual[command[0]] = life * (1.1 if done.returncode else 0.9)
        kills += done.returncode != 0
        home.assert_sound()
        now = {whistle["id"]: whistle["audio"]["sha256"] for whistle in home.whistles()}
        if command[0] == "delete" and (done.stdout or some[0] not in now):
            assert not set(some) & set(now)
            held = {key: value for key, value in held.items() if key not in some}
        if command[0] in ("upload", "import"):
            for line in records(done.stdout):
                held[line["id"]] = sha256((home.path / line.get("path", command[1])).read_bytes())
        assert held.items() <= now.items(), command
        held = now
    home.assert_tidy_after_gc()
    home.run("backup", "backup", "--keep", 1)
    assert home.run("restore", "backup", "--dry-run")[0]["damaged"] == []
    print(f"{kills} kills in {turn} commands, leaving {len(held)} whistles")
