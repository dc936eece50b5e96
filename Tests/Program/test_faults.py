"""Makes each write, sync and rename of a command go wrong in turn."""

import itertools
import os
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
import scenarios
from disk import Disk
from home import THOROUGH, records, refusal

MODES = ["once", "stays", "kill"]


def with_fault(home, scenario, shim, number, mode, **more):
    """The command's outcome, and the calls that it made."""
    trace = home.path.with_suffix(".trace")
    fault = {"FAULT_ROOT": home.path, "FAULT_TRACE": trace, "FAULT_AT": number, "FAULT_MODE": mode, "LD_PRELOAD": shim}
    scenario.begin(home)
    done = home.attempt(*scenario.command, variables={name: str(value) for name, value in (fault | more).items()})
    return done, [tuple(line.split(" ", 2)) for line in trace.read_text().splitlines()]


def try_every_call(home, scenario, shim):
    scenario.prepare(home)
    done, trace = with_fault(home.copy(home.path.with_name("clean")), scenario, shim, 10**9, "once")
    assert done.returncode == 0, done.stderr
    calls = [call for call in trace if call[0] != "report"]
    assert {"write", "sync"} <= {call[0] for call in calls}
    cases = list(itertools.product(range(1, len(calls) + 1), MODES))
    if not THOROUGH:
        # Most calls are pages going into SQLite's log, which are much alike.
        chance, is_write = random.Random(1), lambda case: calls[case[0] - 1][0] == "write"
        groups = (list(itertools.filterfalse(is_write, cases)), 12), (list(filter(is_write, cases)), 4)
        cases = [case for group, count in groups for case in chance.sample(group, min(count, len(group)))]

    def attempt(case):
        number, mode = case
        copy = home.copy(home.path.with_name(f"{mode}{number}"))
        done, trace = with_fault(copy, scenario, shim, number, mode)
        hit = [call for call in trace if call[0] != "report"][number - 1 : number]
        try:
            if hit and mode == "kill":
                assert done.returncode == -signal.SIGKILL
            elif done.returncode and not any(line.get("outcome") == "failed" for line in records(done.stdout)):
                refusal(done)
            scenario.check(copy, done)
            scenario.finish(copy)
        except AssertionError as error:
            raise AssertionError(f"with {mode} at call {number}, {hit}: {done.stderr}") from error
        copy.remove()
        return bool(hit), done.returncode != 0

    with ThreadPoolExecutor(2 * os.cpu_count()) as pool:
        hits, failures = map(sum, zip(*pool.map(attempt, cases)))
    print(f"{type(scenario).__name__}: {len(calls)} calls, {hits} faults, {failures} of which stopped it")
    assert failures


@pytest.mark.parametrize("kind", scenarios.ON_A_FOLDER)
def test_a_fault_loses_nothing_and_the_command_can_be_run_again(home, shim, kind):
    try_every_call(home, kind(), shim)


def test_a_fault_in_migrating_leaves_one_whole_library(home, shim, new_stores):
    try_every_call(home, scenarios.Migrate(new_stores), shim)


@pytest.mark.parametrize("kind", [scenarios.Upload, scenarios.Import, scenarios.Delete, scenarios.LaterBackup])
def test_a_power_cut_at_any_moment_would_lose_nothing_that_was_reported(home, shim, kind):
    """A kill spares the page cache, and a power cut does not, so this follows what is still unsynced."""
    scenario = kind()
    scenario.prepare(home)
    done, trace = with_fault(home, scenario, shim, 10**9, "once")
    log, unsynced, checked = f"{home.library}/whistle.sqlite-wal", set(), 0
    for call, path, target in trace:
        is_kept = "/assets/" in target + path or "/snapshots/" in target + path
        if call == "write":
            assert path != log or not any(f"{home.library}/assets" in name for name in unsynced), "rows before bytes"
            unsynced.add(path)
        elif call == "sync":
            unsynced.discard(path)
        elif call in ("rename", "link") and is_kept:
            assert path not in unsynced, "named before its contents were synced"
            assert not target.endswith(".json") or not any("/backup/assets" in name for name in unsynced)
            unsynced.add(os.path.dirname(target))
            checked += 1
        elif call == "mkdir" and is_kept:
            unsynced.add(os.path.dirname(path))
        elif call == "remove" and is_kept:
            assert log not in unsynced, "bytes removed before their row's removal was synced"
            checked += 1
        elif call == "report":
            assert not any(name == log or "/assets" in name or "/snapshots" in name for name in unsynced), unsynced
    assert done.returncode == 0 and checked and ("report", "", "") in trace


@pytest.mark.parametrize("kind", [scenarios.Upload, scenarios.Import, scenarios.Delete, scenarios.LaterBackup])
def test_a_power_cut_that_drops_every_unsynced_write_loses_nothing_that_was_reported(home, shim, kind):
    scenario = kind()
    scenario.prepare(home)
    _, trace = with_fault(home.copy(home.path.with_name("clean")), scenario, shim, 10**9, "once")
    calls = [call for call in trace if call[0] != "report"]
    # What a disk holds changes only at a sync, so a cut just before each, and one at the end, are all that there are.
    moments = [number for number, call in enumerate(calls, 1) if call[0] == "sync"]
    if not THOROUGH:
        moments = random.Random(1).sample(moments, min(5, len(moments)))

    def cut(number):
        copy = home.copy(home.path.with_name(f"cut{number}"))
        with Disk(copy.path) as disk:
            done, _ = with_fault(copy, scenario, shim, number, "kill", FAULT_DISK=disk.synced)
            lost = disk.cut_power()
        try:
            scenario.check(copy, done)
            scenario.finish(copy)
        except AssertionError as error:
            raise AssertionError(f"with a cut at call {number}, {calls[number - 1 : number]}") from error
        return lost

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert sum(pool.map(cut, [*moments, 10**9])) > 0, "no cut dropped anything"
