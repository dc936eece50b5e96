"""A site under a path, behind real proxies on loopback, with the settings that docs/hosting/proxy.md shows."""

import json
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, eventually
from playwright.sync_api import expect
from ports import free_port
from test_asking import post, record

MANUAL = (Path(__file__).resolve().parents[2] / "docs/hosting/proxy.md").read_text()
PEOPLE = ("host", "bo")
WORKER_SCOPES = "navigator.serviceWorker.getRegistrations().then((all) => all.map(({ scope }) => scope))"


def from_manual(language, has_login):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[has_login]


def nginx(folder, port, has_login, upstream):
    (folder / "people").write_text("".join(f"{name}:{{PLAIN}}secret\n" for name in PEOPLE))
    location = from_manual("nginx", has_login).replace("127.0.0.1:8737", upstream).replace("/etc/nginx", str(folder))
    spools = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off; {spools} server {{ listen 127.0.0.1:{port};\n{location} }} }}"
    )
    return [shutil.which("nginx") or "/usr/sbin/nginx", "-e", "stderr", "-c", folder / "nginx.conf"]


def caddy(folder, port, has_login, upstream):
    # bcrypt of "secret", at the lowest cost.
    people = "\n".join(f"{name} $2b$04$abcdefghijklmnopqrstuu2r9OfJnfCsdneAXAGHnS4UpFFP8WIrW" for name in PEOPLE)
    routes = from_manual("caddy", has_login).replace("127.0.0.1:8737", upstream).replace("import people", people)
    (folder / "Caddyfile").write_text(
        "{\nadmin off\ndefault_bind 127.0.0.1\n}\n" + routes.replace("example.org", f"http://127.0.0.1:{port}")
    )
    return ["caddy", "run", "--config", folder / "Caddyfile", "--adapter", "caddyfile"]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(params=[nginx, caddy])
def behind_proxy(request, site, tmp_path_factory):
    """Moves the site to /whistle on a proxy's port. The `person` fixture then fails any request that leaves that path.

    Ask for it before `person`, so that the pages close before the proxy does.
    """
    folder, processes = tmp_path_factory.mktemp("proxy"), []

    def start(has_login):
        port = free_port()
        url = f"http://127.0.0.1:{port}/whistle"
        site.start(url=url, proxy="127.0.0.1", **({"user-header": "Remote-User"} if has_login else {}))
        command = request.param(folder, port, has_login, f"127.0.0.1:{site.port}")
        processes.append(subprocess.Popen(command, env={"HOME": str(folder), "PATH": os.environ["PATH"]}))
        eventually(lambda: processes[0].poll() is not None or is_listening(port))
        assert processes[0].poll() is None, "the proxy did not start"
        site.url = url
        return url

    yield start
    for process in processes:
        process.kill()
        process.wait()


def links_that_leave(page):
    addresses = page.eval_on_selector_all(
        "[href], [src], [action], [formaction]",
        "(all) => all.flatMap((each) => ['href', 'src', 'action', 'formaction'].map((name) => each.getAttribute(name)))",
    )
    return [each for each in addresses if each and each.startswith("/") and not each.startswith("/whistle/")]


def test_a_hum_gets_its_name_and_nothing_leaves_the_path(site, behind_proxy, person, tmp_path_factory):
    url = behind_proxy(has_login=False)
    ada, bo = person(), person()
    ada.goto(url)
    record(ada, 7)
    expect(ada.locator(".candidates li").first).to_contain_text("Ode to Joy")
    assert links_that_leave(ada) == []
    post(ada, "ada")
    expect(ada.locator("#guesses")).to_contain_text("From the matcher")
    asked = ada.url.split("?")[0]

    bo.goto(asked)
    bo.get_by_label("Which song is it?").fill("Joyful, Joyful")
    bo.get_by_label("Your nickname").fill("bo")
    bo.get_by_role("button", name="Guess").click()
    # Each hears of the other's step through the stream of events.
    ada.get_by_role("button", name=re.compile("That’s it.*Joyful")).click()
    expect(bo.locator(".answer")).to_contain_text("Solved by bo")
    assert {cookie["path"] for cookie in ada.context.cookies()} == {"/whistle"}

    host = person()
    host.goto(url + site.run("users", "link", "host")[0]["path"])
    host.get_by_role("button", name="Log in").click()
    expect(host.get_by_role("heading", name="My whistles")).to_be_visible()
    for path in ("/", "/inbox", "/account", "/admin", "/admin/users", "/tunes", asked.removeprefix(url)):
        assert host.goto(url + path).status == 200 and links_that_leave(host) == [], path
    manifest = host.request.get(f"{url}/manifest.webmanifest").json()
    assert manifest["start_url"].startswith("/whistle/") and manifest["share_target"]["action"].startswith("/whistle/")
    scopes = eventually(lambda: host.evaluate(WORKER_SCOPES))
    assert all(scope.startswith(f"{url}/") for scope in scopes)

    variables = {"HOME": str(tmp_path_factory.mktemp("elsewhere")), "PATH": os.environ["PATH"]}
    for words in (("signup", url, "cy"), ("upload", site.ode), ("info", asked)):
        said = subprocess.run([PROGRAM, "--json", *words], env=variables, stdout=subprocess.PIPE, check=True).stdout
    assert "Joyful, Joyful" in json.dumps(json.loads(said))


def test_the_proxys_login_is_the_sites_and_a_visitor_cannot_name_someone_else(site, behind_proxy, person):
    site.run("site", "--access", "members")
    url = behind_proxy(has_login=True)
    bo = person(http_credentials={"username": "bo", "password": "secret"}, extra_http_headers={"Remote-User": "host"})
    bo.goto(url)
    bo.get_by_label("choose a file").set_input_files(site.ode)
    expect(bo.get_by_label("Your nickname")).to_have_count(0)
    bo.get_by_role("button", name="Post it").click()
    expect(bo.locator("#guesses")).to_contain_text("Ode to Joy")
    me = bo.evaluate("fetch('/whistle/api/v1/me').then((reply) => reply.json())")
    assert (me["name"], me["role"]) == ("bo", "member")

    host = person(http_credentials={"username": "host", "password": "secret"})
    host.goto(f"{url}/admin/users")
    expect(host.get_by_role("main")).to_contain_text("bo")
