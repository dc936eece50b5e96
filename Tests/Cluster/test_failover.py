"""Two servers behind nginx, on the stores that `scripts/common/cluster run` starts."""

import hashlib
import http.client
import io
import json
import math
import os
import shutil
import signal
import struct
import subprocess
import tempfile
import threading
import time
import unittest
import urllib.error
import urllib.parse
import urllib.request
import wave
from pathlib import Path

from ports import free_port
from waiting import wait_until

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ["WHISTLE_BIN"]
STORES = {"WHISTLE_DATABASE": os.environ["WHISTLE_TEST_POSTGRES"], "WHISTLE_ASSETS": "s3://whistle/failover"}
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def tone(number):
    file = io.BytesIO()
    with wave.open(file, "wb") as clip:
        clip.setparams((1, 2, 8000, 0, "NONE", ""))
        clip.writeframes(
            b"".join(struct.pack("<h", int(9000 * math.sin(n * (0.5 + number / 9999)))) for n in range(4800))
        )
    return file.getvalue()


def eventually(holds):
    return wait_until(holds, seconds=90)


def call(port, path, token=None, body=None, key=None, method=None):
    """The status, the headers and the body. A broken connection has the status 0."""
    headers = ({"Authorization": f"Bearer {token}"} if token else {}) | ({"Idempotency-Key": key} if key else {})
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    request = urllib.request.Request(f"http://127.0.0.1:{port}/api/v1/{path}", data, headers, method=method)
    try:
        with DIRECT.open(request, timeout=60) as reply:
            return reply.status, reply.headers, reply.read()
    except urllib.error.HTTPError as refusal:
        with refusal:
            return refusal.code, refusal.headers, refusal.read()
    except (OSError, http.client.HTTPException):
        return 0, {}, b""


def ask(*arguments, **options):
    status, _, body = call(*arguments, **options)
    assert status in (200, 201), (status, body)
    return json.loads(body)


class Machine:
    """A server with a home of its own, which is thrown away when it stops."""

    def __init__(self):
        self.port = free_port()

    def start(self):
        self.home = Path(tempfile.mkdtemp())
        self.environment = {k: v for k, v in os.environ.items() if k == "PATH" or k.startswith("AWS_")}
        self.environment |= STORES | {"HOME": str(self.home)}
        self.run("config", "set", "server.writes", "0")
        self.run("config", "set", "server.requests", "0")
        command = [PROGRAM, "serve", "--as", "host", "--listen", f"127.0.0.1:{self.port}"]
        with (self.home / "log").open("w") as log:
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)

    def wait(self):
        eventually(lambda: self.process.poll() is not None or call(self.port, "library")[0] == 200)
        assert self.process.poll() is None, (self.home / "log").read_text()

    def run(self, *arguments):
        done = subprocess.run([PROGRAM, *arguments], env=self.environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr

    def kill(self):
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.home)


class Failover(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.machines, cls.front = [Machine(), Machine()], free_port()
        for machine in cls.machines:
            machine.start()
            cls.addClassCleanup(machine.kill)
        for machine in cls.machines:
            machine.wait()
        home = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, home)
        home.chmod(0o755)
        # The manual's own configuration.
        site = (ROOT / "docs/hosting/cluster.md").read_text().split("```nginx\n")[1].split("```")[0]
        site = site.replace("listen 80", f"listen 127.0.0.1:{cls.front}")
        for number, machine in enumerate(cls.machines, 1):
            site = site.replace(f"10.0.0.{number}:8737", f"127.0.0.1:{machine.port}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = " ".join(f"{kind}_temp_path {home}/{kind};" for kind in kinds)
        (home / "conf").write_text(
            f"daemon off; pid {home}/pid; events {{}} http {{ access_log off; {folders} {site} }}"
        )
        nginx = subprocess.Popen(
            [shutil.which("nginx") or "/usr/sbin/nginx", "-c", home / "conf", "-e", home / "errors"]
        )
        cls.addClassCleanup(nginx.wait)
        cls.addClassCleanup(nginx.send_signal, signal.SIGTERM)
        eventually(lambda: call(cls.front, "library")[0] == 200)
        cls.ada, cls.bo = (ask(cls.front, "signup", body={"name": name})["token"] for name in ("ada", "bo"))

    def test_an_upload_to_one_is_listed_played_identified_and_announced_on_the_other(self):
        one, two = (machine.port for machine in self.machines)
        song = (ROOT / "Media/Samples/ode-to-joy.wav").read_bytes()
        ask(two, "follows", self.bo, {"genre": "jazz"})
        # The other searches first, so that nothing it keeps from then can hide the upload.
        assert ask(two, "identify/recording?clipsOnly=true&limit=1", body=song)["heardMelody"]
        listen = urllib.request.Request(
            f"http://127.0.0.1:{two}/api/v1/events?kind=notice", headers={"Authorization": f"Bearer {self.bo}"}
        )
        # Shorter than the heartbeat, which would find the change without being told.
        with DIRECT.open(listen, timeout=12) as events:
            posted = ask(one, "whistles?genre=jazz", self.ada, song)["whistle"]["id"]
            event = next(line for line in events if line.startswith(b"data:"))
        assert json.loads(event[5:])["notice"]["whistle"] == posted
        assert [row["id"] for row in ask(two, "whistles?genre=jazz")["items"]] == [posted]
        status, headers, _ = call(two, f"whistles/{posted}/audio")
        assert (status, headers["Content-Type"]) == (200, "audio/mpeg")
        assert ask(two, "identify/recording?clipsOnly=true&limit=1", body=song)["matches"][0]["id"] == posted

    def test_killing_either_under_load_loses_nothing_acknowledged(self):
        acknowledged, stop = {}, threading.Event()

        def load(first):
            for number in range(first, first + 2000):
                deadline = time.monotonic() + 60
                # As a client does: the same key until it is answered.
                while (reply := call(self.front, "whistles?genre=rock", self.ada, tone(number), f"key-{number}"))[
                    0
                ] != 201:
                    assert time.monotonic() < deadline, reply
                    time.sleep(0.1)
                acknowledged[json.loads(reply[2])["whistle"]["id"]] = hashlib.sha256(tone(number)).hexdigest()
                if stop.is_set():
                    return

        def more():
            count = len(acknowledged)
            eventually(lambda: len(acknowledged) >= count + 10)

        threads = [threading.Thread(target=load, args=(2000 * n,)) for n in range(4)]
        for thread in threads:
            thread.start()
        try:
            for machine in self.machines:
                more()
                machine.kill()
                more()
                machine.start()
                machine.wait()
        finally:
            stop.set()
            for thread in threads:
                thread.join()
        page = ask(self.front, "whistles?genre=rock&limit=500", self.ada)
        listed = page["items"]
        while page.get("next"):
            page = ask(self.front, f"whistles?genre=rock&limit=500&after={urllib.parse.quote(page['next'])}", self.ada)
            listed += page["items"]
        assert sorted(row["id"] for row in listed) == sorted(acknowledged)
        for posted, digest in acknowledged.items():
            assert hashlib.sha256(call(self.front, f"whistles/{posted}/original", self.ada)[2]).hexdigest() == digest
        self.machines[0].run("check")

    def test_restarting_either_store_gives_503_and_then_recovery(self):
        processes = [machine.process for machine in self.machines]
        for number, store in enumerate(("postgres", "s3")):
            earlier = ask(self.front, "whistles", self.ada, tone(9000 + number))["whistle"]["id"]
            probes = [("whistles", tone(9100 + number)), (f"whistles/{earlier}/audio", None)]
            subprocess.run([ROOT / "scripts/common/cluster", "stop", store], check=True)
            try:
                for path, body in probes:
                    status, headers, _ = call(self.front, path, self.ada, body)
                    assert status == 503 and int(headers["Retry-After"]) > 0, (store, path, status)
                assert call(self.front, "whistles")[0] == (200 if store == "s3" else 503)
            finally:
                subprocess.run([ROOT / "scripts/common/cluster", "start", store], check=True)
            for machine in self.machines:
                for path, body in probes:
                    eventually(lambda m=machine, p=path, b=body: call(m.port, p, self.ada, b)[0] != 503)
                    status, _, text = call(machine.port, path, self.ada, body)
                    assert status in (200, 201), (store, path, status, text)
        assert [process.poll() for process in processes] == [None, None]


if __name__ == "__main__":
    unittest.main()
