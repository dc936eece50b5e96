"""The examples in the README and the manual do what they show."""

import fcntl
import os
import pty
import re
import shlex
import shutil
import struct
import subprocess
import termios
from contextlib import ExitStack, suppress

import pytest
from home import PROGRAM, ROOT, Home
from served import serving

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SITE = "http://127.0.0.1:8737"
ID = r"\b[0-9a-hjkmnp-tv-z]{12}\b"
# What differs between runs or machines, apart from IDs.
PASSING = r"\d{4}-\d\d-\d\d(T\w+| \d\d:\d\d)?|wg_\w+|[\d.]+ ?(%|[KM]?B|bytes)"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


class Terminal(ExitStack):
    """Ada's shell, in a home that has the samples. A page that uses a server gets someone else's, on a free port."""

    def __init__(self, home, page):
        super().__init__()
        self.home, self.site, self.acting = home, SITE, "--as ada"
        shutil.copytree(ROOT / "Media/Samples", home.path / "Media/Samples")
        if SITE in "".join(blocks(page, "console")):
            self.site, self.acting = self.enter_context(serving(Home(home.path / "host"))), ""

    def type(self, line):
        screen, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 50, 100, 0, 0))
        script = f'whistle() {{ "$0" {self.acting} "$@"; }}; {line.replace(SITE, self.site)}'
        variables = self.home.variables | {"NO_COLOR": "1"}
        streams = {"stdin": subprocess.DEVNULL, "stdout": device, "stderr": device}
        with subprocess.Popen(["bash", "-c", script, PROGRAM], cwd=self.home.path, env=variables, **streams):
            os.close(device)
            shown = b""
            # A terminal whose program has gone ends with an error.
            with suppress(OSError):
                while block := os.read(screen, 4096):
                    shown += block
        os.close(screen)
        # Each line of progress is wiped by the next.
        text = re.sub(r".*\r\x1b\[K", "", shown.decode().replace("\r\n", "\n"))
        return text.replace(str(self.home.path), "/home/ada").replace(" --as='ada'", "").replace(self.site, SITE)


def lasting(text):
    return re.sub(PASSING, "…", re.sub(ID, "ID", text)).split()


@pages_with("console")
def test_each_session_prints_what_the_page_shows(page, home):
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.MULTILINE)
    assert steps
    real_ids = {}
    with Terminal(home, page) as terminal:
        for line, expected in steps:
            shown = terminal.type("".join(real_ids.get(word, word) for word in re.split("([ /])", line)))
            assert lasting(shown) == lasting(expected), f"{line}\n{shown}"
            for printed, real in zip(re.findall(ID, expected), re.findall(ID, shown)):
                real_ids |= {printed: real, printed[:4]: real}


@pages_with("sh")
def test_each_command_that_needs_a_microphone_or_a_server_has_the_options_shown(page, home):
    start = r"(?:^|\| |&& |sudo )(?:whistle|scripts/run) "
    for words in re.findall(rf"{start}(.*?)(?= +[#|&<>] | && |$)", "".join(blocks(page, "sh")), re.MULTILINE):
        done = home.attempt(*shlex.split(words), "--help")
        assert done.returncode == 0, (words, done.stderr)
