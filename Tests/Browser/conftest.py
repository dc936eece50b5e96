"""A real server on loopback, and people with real browsers whose microphones play a sample."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import Locator, expect, sync_playwright
from ports import free_port
from waiting import wait_until

SAMPLES = Path(__file__).resolve().parents[2] / "Media/Samples"
PROGRAM = os.environ["WHISTLE_BIN"]
# A name for the server that is not a secure context, as on a home network.
PLAIN_HOST = "whistle.test"

# In milliseconds. It only turns a hang into a failure.
PATIENCE = 30_000

expect.set_options(timeout=PATIENCE)


def once_loaded(action):
    """Playwright acts as soon as a control shows, which can be before the page's scripts listen to it."""

    def act(locator, *arguments, **options):
        locator.wait_for(state="attached")
        locator.page.wait_for_load_state()
        return action(locator, *arguments, **options)

    return act


for name in ("check", "click", "dispatch_event", "fill", "press", "select_option", "set_input_files", "uncheck"):
    setattr(Locator, name, once_loaded(getattr(Locator, name)))


def eventually(holds):
    return wait_until(holds, seconds=PATIENCE / 1000)


class Site:
    ode = SAMPLES / "ode-to-joy.wav"

    def __init__(self, home):
        self.home, self.process, self.port = home, None, free_port()
        self.environment = {"HOME": str(home), "PATH": os.environ["PATH"]}

    def run(self, *arguments, user="host"):
        command = [PROGRAM, "--json", "--as", user, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def post(self, *options, user="host", file=ode):
        return self.run("upload", file, "--no-identify", *options, user=user)[0]["id"]

    def start(self, **settings):
        """Starts it, or starts it again on the same port."""
        self.stop()
        for key, value in settings.items():
            self.run("config", "set", f"server.{key}", value)
        command = [PROGRAM, "serve", "--as", "host", "--listen", f"127.0.0.1:{self.port}"]
        self.process = subprocess.Popen(
            command, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        self.url = self.process.stdout.readline().split()[-1]

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.communicate(timeout=60)
            self.process = None

    def log_in(self, page, name):
        page.goto(self.run("users", "link", name)[0]["path"])
        page.get_by_role("button", name="Log in").click()
        expect(page.get_by_role("heading", name="My whistles")).to_be_visible()
        # The heading shows before the page's scripts have run, and a drop or a key would then go unheard.
        page.wait_for_load_state()
        return page


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    site.start()
    yield site
    site.stop()


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    microphone = tmp_path_factory.mktemp("sound") / "microphone.wav"
    subprocess.run(["ffmpeg", "-v", "error", "-i", Site.ode, "-ar", "48000", "-ac", "1", microphone], check=True)
    flags = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}",
        "--disable-background-networking",
        "--no-proxy-server",
        f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def person(browser, site):
    """Makes a page with cookies of its own. Any console error fails the test, unless it has words that are `expected`."""
    contexts, errors = [], []

    def make(expected=(), plain=False, **options):
        if plain:
            site.start(url=f"http://{PLAIN_HOST}:{site.port}")
        base = site.url.replace("127.0.0.1", PLAIN_HOST) if plain else site.url
        defaults = {"permissions": ["microphone"], "viewport": {"width": 390, "height": 844}}
        context = browser.new_context(base_url=base, **defaults | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE)

        def note(text):
            if not any(words in text for words in expected):
                errors.append(text)

        context.on(
            "console", lambda message: message.type == "error" and note(f"{message.text} {message.location['url']}")
        )
        context.on("weberror", lambda error: note(str(error.error)))
        context.on(
            "request",
            lambda request: request.url.startswith((base, "blob:", "data:")) or note(f"outside: {request.url}"),
        )
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert errors == []
