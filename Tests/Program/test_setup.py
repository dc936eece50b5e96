"""The package through `setup`, with a real Caddy on loopback. The test stands in for systemd."""

import json
import os
import pty
import socket
import ssl
import subprocess
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager

import pytest
from home import PATIENCE, ROOT, records
from ports import free_port
from waiting import wait_until


def eventually(holds):
    return wait_until(holds, seconds=PATIENCE)


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    return subprocess.run(
        [ROOT / "scripts/package", folder], check=True, stdout=subprocess.PIPE, text=True
    ).stdout.strip()


class System:
    def __init__(self, package, root):
        subprocess.run(["dpkg-deb", "--extract", package, root], check=True)
        self.root, self.plain_port, self.url = root, free_port(), f"https://localhost:{free_port()}"
        self.home, self.caddyfile = root / "var/lib/whistle", root / "etc/caddy/Caddyfile"
        self.authority = root / "var/lib/caddy/.local/share/caddy/pki/authorities/local/root.crt"
        for folder in (self.home, self.caddyfile.parent):
            folder.mkdir(parents=True)
        options = f"admin off\nskip_install_trust\ndefault_bind 127.0.0.1\nhttp_port {self.plain_port}"
        self.caddyfile.write_text(f"{{\n{options}\n}}\n")
        self.run("config", "set", "server.listen", free_port())

    def command(self, *words):
        return [str(word) for word in (self.root / "usr/bin/whistle", *words)]

    def run(self, *words, home=None, status=0):
        variables = {"HOME": str(home or self.home), "PATH": os.environ["PATH"], "SSL_CERT_FILE": str(self.authority)}
        done = subprocess.run(
            self.command("--json", *words), env=variables, capture_output=True, text=True, check=False
        )
        assert done.returncode == status, done.stdout + done.stderr
        return records(done.stdout or done.stderr)

    def setup(self, *options, status=0):
        return self.run("setup", "--root", self.root, *options, home=self.root, status=status)[0]

    def failings(self):
        done = subprocess.run(
            self.command("doctor", "--json", "--root", self.root), capture_output=True, text=True, check=False
        )
        return [finding["check"] for finding in records(done.stdout) if finding.get("remedy")]

    def files(self):
        return {
            path: path.read_bytes()
            for name in ("etc", "var")
            for path in (self.root / name).rglob("*")
            if path.is_file()
        }

    @contextmanager
    def running(self):
        caddy = ["caddy", "run", "--config", self.caddyfile, "--adapter", "caddyfile"]
        with ExitStack() as stack:
            for command, home in ((self.command("serve"), self.home), (caddy, self.root / "var/lib/caddy")):
                variables = {"HOME": str(home), "PATH": os.environ["PATH"]}
                process = subprocess.Popen(command, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                stack.enter_context(process)
                stack.callback(process.terminate)
            eventually(lambda: not {"server", "address"} & set(self.failings()))
            yield

    def get(self, url):
        secure = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=self.authority))
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({}), secure).open(
                url, timeout=PATIENCE
            ) as reply:
                return reply.status, reply.read()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read()


def test_a_choir_joins_by_one_invitation_and_its_site_is_still_closed_when_restored_elsewhere(package, tmp_path):
    system = System(package, tmp_path / "first")
    wishes = ("--name", "Tuesday Choir", "--address", system.url, "--admin", "ada", "--uses", 3)
    before = system.files()
    assert len(system.setup(*wishes, "--dry-run")["changes"]) == 7 and system.files() == before
    made = system.setup(*wishes)
    assert system.caddyfile.read_bytes().startswith(before[system.caddyfile])
    assert system.failings() == ["server", "address", "backup"]

    with system.running():
        plain = f"http://localhost:{system.plain_port}"
        assert b"Download the certificate" in system.get(f"{plain}/trust")[1]
        assert system.get(f"{plain}/trust/root.crt") == (200, system.authority.read_bytes())
        assert system.run("login", made["login"], home=tmp_path / "ada")[0]["role"] == "admin"
        for name in ("bo", "cy", "di"):
            system.run("signup", made["invitation"], name, home=tmp_path / name)
        assert "has been used" in json.dumps(
            system.run("signup", made["invitation"], "ed", home=tmp_path / "ed", status=1)
        )
        [whistle] = system.run("upload", ROOT / "Media/Samples/ode-to-joy.wav", home=tmp_path / "bo")
        assert [row["id"] for row in system.run("list", home=tmp_path / "cy")] == [whistle["id"]]
        backup = system.root / "var/backups/whistle"
        system.run("backup", backup, "--keep", 30)
        assert system.failings() == [] and system.setup()["changes"] == []

    elsewhere = System(package, tmp_path / "second")
    elsewhere.run("restore", backup)
    elsewhere.setup("--address", elsewhere.url)
    with elsewhere.running():
        assert elsewhere.get(f"{elsewhere.url}/api/v1/whistles/{whistle['id']}")[0] == 401
        assert b"<bdi>Tuesday Choir</bdi> is for its members" in elsewhere.get(f"{elsewhere.url}/w/{whistle['id']}")[1]
        assert "invitation" in json.dumps(elsewhere.run("signup", elsewhere.url, "ed", home=tmp_path / "ed", status=1))


def test_it_overwrites_nothing_of_anyone_elses(package, tmp_path):
    system = System(package, tmp_path)
    own = system.caddyfile.read_text()
    system.caddyfile.write_text(own + "choir.example.org {\nrespond Mine\n}\n")
    before = system.files()
    (tmp_path / "mnt").mkdir()
    (tmp_path / "mnt/photo.jpg").touch()
    for mistake, cause in {
        ("--address", "choir.example.org"): "already has a site",
        ("--address", "a.lan", "--backup", "/mnt"): "holds other files",
        ("--address", "a.lan", "--backup", "/tmp/backups"): "would not last",
        ("--address", "a.lan", "--store", "/srv/w", "--backup", "/srv/w/backups"): "would not last",
        ("--address", "a.lan", "--uses", 20000): "10,000",
    }.items():
        assert cause in system.setup(*mistake, status=1)["error"]["message"]
    assert "--address" in system.setup("--address", "a{\n}", status=2)["error"]["message"]
    assert system.files() == before

    system.setup("--address", "other.example.org")
    site = system.caddyfile.with_name("whistle.caddy")
    assert "tls internal" not in site.read_text()
    site.write_text(edited := site.read_text() + "# Mine\n")
    assert "has been edited" in system.setup("--address", "third.example.org", status=1)["error"]["message"]
    system.run("config", "set", "server.access", "everyone")
    assert "only its members" in system.setup("--access", "members")["changes"][-1]
    system.setup("--name", "Choir")
    assert site.read_text() == edited


def test_on_a_terminal_it_asks_and_shows_a_code_that_scans(package, tmp_path):
    system, (keyboard, terminal) = System(package, tmp_path / "root"), pty.openpty()
    os.write(keyboard, b"Family\nnobody\n\nhome.lan\nada\n\ny\n")
    variables = {"PATH": os.environ["PATH"], "TERM": "xterm"}
    with subprocess.Popen(
        system.command("setup", "--root", system.root), stdin=terminal, stdout=terminal, stderr=terminal, env=variables
    ):
        os.close(terminal)
        shown = b""
        with pytest.raises(OSError, match="Input/output"):
            while True:
                shown += os.read(keyboard, 65536)
    lines = shown.decode().splitlines()
    rows = [
        line.removeprefix("\x1b[30;107m").removesuffix("\x1b[0m") for line in lines if line.startswith("\x1b[30;107m")
    ]
    dots = [
        "".join(("1 " if mark in dark else "0 ") * 4 for mark in row)
        for row in rows
        for dark in ["▀█"] * 4 + ["▄█"] * 4
    ]
    (tmp_path / "code.pbm").write_text(f"P1 {4 * len(rows[0])} {len(dots)}\n" + "\n".join(dots))
    link = subprocess.run(
        ["zbarimg", "-q", "--raw", "--nodbus", "-Sdisable", "-Sqrcode.enable", tmp_path / "code.pbm"],
        capture_output=True,
        text=True,
        check=True,
    ).stdout.strip()
    assert link.startswith("https://home.lan/signup?invitation=") and link in shown.decode()
    assert "'nobody' will not do" in shown.decode() and system.run("site")[0]["access"] == "members"


def test_a_site_at_an_address_has_its_certificate_behind_nat(package, tmp_path):
    """The router's address is not the machine's own, and a client names no server when it asks for an address."""
    system, port = System(package, tmp_path), free_port()
    system.setup("--address", f"https://192.0.2.7:{port}", "--admin", "ada")
    caddy = ["caddy", "run", "--config", system.caddyfile, "--adapter", "caddyfile"]
    variables = {"HOME": str(system.root / "var/lib/caddy"), "PATH": os.environ["PATH"]}
    names = []

    def is_served():
        try:
            client = ssl.create_default_context(cafile=system.authority)
            with client.wrap_socket(socket.create_connection(("127.0.0.1", port)), server_hostname="192.0.2.7") as line:
                names.extend(line.getpeercert()["subjectAltName"])
        except OSError:
            return False
        return True

    with subprocess.Popen(caddy, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(is_served)
        finally:
            process.terminate()
    assert names == [("IP Address", "192.0.2.7")]
    # The doctor visits the site's address, so from here on that is one on loopback.
    system.setup("--address", f"https://127.0.0.1:{port}")
    assert "nat" not in system.failings()
    system.caddyfile.write_text(system.caddyfile.read_text().replace("default_sni", "#"))
    assert "nat" in system.failings()


def test_the_service_is_given_its_folders_and_the_doctor_misses_them(package, tmp_path):
    system = System(package, tmp_path)
    (tmp_path / "home/ada/My 100% Music").mkdir(parents=True)
    wishes = (
        "--address",
        system.url,
        "--admin",
        "ada",
        "--store",
        "/srv/whistle",
        "--music",
        "/home/ada/My 100% Music",
    )
    assert "no folder" in system.setup(*wishes[:-1], "/media/unplugged", status=1)["error"]["message"]
    system.setup(*wishes)
    unit = tmp_path / "etc/systemd/system/whistle.service.d/setup.conf"
    assert 'ReadWritePaths="/srv/whistle"' in unit.read_text()
    assert 'BindReadOnlyPaths="-/home/ada/My 100%% Music"' in unit.read_text()
    assert (tmp_path / "srv/whistle/whistle.sqlite").exists()
    before = set(system.failings())
    unit.unlink()
    site = system.caddyfile.with_name("whistle.caddy")
    site.write_text(site.read_text().replace("tls internal", ""))
    assert set(system.failings()) - before == {"library", "music", "certificate"}


@pytest.mark.parametrize("name", ["pi.localdomain", "speedport.ip", "whistle.fritz.box", "nas.corp"])
def test_a_name_that_nobody_can_certify_gets_the_local_authority(package, tmp_path, name):
    system = System(package, tmp_path)
    assert system.setup("--address", name, "--admin", "ada")["trust"] == f"http://{name}/trust"
    assert "tls internal" in system.caddyfile.with_name("whistle.caddy").read_text()
