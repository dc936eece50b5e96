"""A real server on loopback, a private sound server, and people with Firefox or WebKitGTK."""

import contextlib
import json
import os
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from browsers import PATIENCE, Firefox, WebKit, running, wait_for

PROGRAM = os.environ["WHISTLE_BIN"]
versions = {}


def bare_environment(home):
    """Nothing of the desktop's gets through: not its sound server, its display or its profiles."""
    return {"HOME": str(home), "XDG_RUNTIME_DIR": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}


class Site:
    """The one in Tests/Browser cannot be imported without Playwright."""

    def __init__(self, url, environment):
        self.url, self.environment = url, environment

    def run(self, *arguments, user="host"):
        command = [PROGRAM, "--json", "--as", user, *map(str, arguments)]
        output = subprocess.check_output(command, env=self.environment, timeout=PATIENCE)
        return [json.loads(line) for line in output.splitlines()]


class Sound:
    def __init__(self, environment):
        self.environment = environment

    def into_microphone(self, file):
        subprocess.run(["paplay", "--device=room", file], env=self.environment, timeout=PATIENCE, check=True)


@pytest.fixture
def site(tmp_path):
    environment = bare_environment(tmp_path)
    command = [PROGRAM, "serve", "--as", "host", "--listen", "127.0.0.1:0"]
    with running(command, environment, stdout=subprocess.PIPE, text=True) as server:
        yield Site(server.stdout.readline().split()[-1], environment)


@pytest.fixture(scope="session")
def sound():
    # Not under pytest's folder, whose path may be too long for a socket.
    with tempfile.TemporaryDirectory() as home:
        environment = bare_environment(home) | {"PULSE_SERVER": f"unix:{home}/socket"}
        script = Path(home, "setup.pa")
        # Browsers do not offer a sink's monitor as a microphone, so it is remapped into a source of its own.
        script.write_text(f"""
            load-module module-null-sink sink_name=speaker rate=48000 norewinds=1
            load-module module-null-sink sink_name=room rate=48000 channels=1 norewinds=1
            load-module module-remap-source source_name=microphone master=room.monitor
            set-default-sink speaker
            set-default-source microphone
            load-module module-native-protocol-unix socket={home}/socket
        """)
        command = ["pulseaudio", "-n", "--file", script, "--exit-idle-time=-1", "--realtime=no", "--high-priority=no"]
        with running(command, environment):
            wait_for(Path(home, "socket").exists, "PulseAudio to start")
            yield Sound(environment)


@pytest.fixture(scope="session")
def display(tmp_path_factory):
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1000x1600x24"]
    environment = bare_environment(tmp_path_factory.mktemp("display"))
    with running(command, environment, stdout=subprocess.PIPE) as server:
        yield f":{int(server.stdout.readline())}"


@pytest.fixture(scope="session")
def dead_end():
    """A port that is ours and refuses every connection, to be the browsers' proxy."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(params=[Firefox, WebKit], ids=["firefox", "webkit"])
def engine(request):
    return request.param


@pytest.fixture
def person(request, site, sound, display, dead_end, tmp_path_factory):
    def save_screenshot(browser, name):
        folder = Path(os.environ["SCREENSHOTS"])
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{request.node.name}-{name}.png").write_bytes(browser.screenshot())

    def make(engine, has_sound=True, **options):
        home = tmp_path_factory.mktemp("person")
        environment = bare_environment(home) | {"DISPLAY": display, "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        environment["PULSE_SERVER"] = sound.environment["PULSE_SERVER"] if has_sound else "unix:/dev/null"
        # Without this, Firefox would fall back on the machine's own sound card.
        environment["ALSA_CONFIG_PATH"] = os.devnull
        browser = engine(stack, home, environment, dead_end, **options)
        versions[engine.__name__] = browser.version
        if os.environ.get("SCREENSHOTS"):
            stack.callback(save_screenshot, browser, home.name)
        return browser

    with contextlib.ExitStack() as stack:
        yield make


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(", ".join(f"{name} {version}" for name, version in versions.items()))
