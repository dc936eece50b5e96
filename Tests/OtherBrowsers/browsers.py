"""Firefox and WebKitGTK behind the few WebDriver commands that the tests need.

Playwright drives only its own patched builds of these two, and Debian 12 has no geckodriver.
"""

import base64
import contextlib
import http.client
import json
import os
import signal
import socket
import subprocess
import time

# In seconds. It only turns a hang into a failure.
PATIENCE = 60
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
WINDOW = {"width": 800, "height": 1400}


class DriverError(Exception):
    pass


def wait_for(condition, what):
    """Gives the first true result. An error is worth another try, since a page may be between two loads."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            if last := condition():
                return last
        except (DriverError, ConnectionError, FileNotFoundError) as error:
            last = error
        assert time.monotonic() < deadline, f"Waited in vain for {what}. Last: {last!r}"
        time.sleep(0.1)


@contextlib.contextmanager
def running(command, environment, **options):
    """In a process group of its own, so that its children end with it."""
    process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, start_new_session=True, **options)
    with process:
        try:
            yield process
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


class Browser:
    """One person. Each has a whole browser, and so cookies of their own."""

    def go(self, url):
        self.send("Navigate", url=url)

    def evaluate(self, script, *arguments):
        return self.send("ExecuteScript", script=script, args=arguments)

    def find(self, selector, text=""):
        """Waits for a visible element that has this text."""
        script = """
            const [selector, text] = arguments;
            if (document.readyState !== "complete") return null;
            return [...document.querySelectorAll(selector)].find(
                (found) => found.checkVisibility() && found.textContent.includes(text));"""
        try:
            return wait_for(lambda: self.evaluate(script, selector, text), f"{selector} with {text!r}")[ELEMENT]
        except AssertionError as error:
            raise AssertionError(f"{error}\nThe page says:\n{self.text('body')}") from None

    def text(self, selector):
        return self.evaluate("return document.querySelector(arguments[0]).innerText", selector)

    def click(self, selector, text=""):
        def attempt():
            element = self.find(selector, text)
            # The drivers take an element under the fixed bar of tabs to be in view.
            self.evaluate("arguments[0].scrollIntoView({ block: 'center' })", {ELEMENT: element})
            self.send("ElementClick", id=element)
            return True

        # A live update may replace the element between finding and clicking.
        wait_for(attempt, f"a click on {selector}")

    def type(self, selector, text):
        self.send("ElementSendKeys", id=self.find(selector), text=str(text))

    def screenshot(self):
        return base64.b64decode(self.send("TakeScreenshot"))


class Firefox(Browser):
    """Through Marionette, which is WebDriver as length-prefixed JSON on a socket."""

    def __init__(self, stack, home, environment, dead_end, fake_microphone=False):
        preferences = {
            "marionette.port": 0,
            "media.navigator.streams.fake": fake_microphone,
            "media.navigator.permission.disabled": True,
            # Loopback is never proxied, and all else goes nowhere.
            "network.proxy.type": 1,
            "network.proxy.http": "127.0.0.1",
            "network.proxy.http_port": dead_end,
            "network.proxy.ssl": "127.0.0.1",
            "network.proxy.ssl_port": dead_end,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": False,
            "network.connectivity-service.enabled": False,
            "dom.push.connection.enabled": False,
            "app.normandy.enabled": False,
            "app.shield.optoutstudies.enabled": False,
            "app.update.disabledForTesting": True,
            "extensions.update.enabled": False,
            "media.gmp-manager.updateEnabled": False,
            "datareporting.policy.dataSubmissionEnabled": False,
            "datareporting.healthreport.uploadEnabled": False,
            "toolkit.telemetry.enabled": False,
        }
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items()]
        (home / "user.js").write_text("".join(lines))
        command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", home]
        stack.enter_context(running(command, environment))
        port = wait_for((home / "MarionetteActivePort").read_text, "Firefox to start")
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", int(port)), 2 * PATIENCE))
        self.stream = stack.enter_context(connection.makefile("rwb"))
        self.receive()
        self.version = self.send("NewSession")["capabilities"]["browserVersion"]
        self.send("SetWindowRect", **WINDOW)

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox has gone."
            length += byte
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise DriverError(f"{error['error']}: {error['message']}")
        return result.get("value", result)


class WebKit(Browser):
    """WebKitGTK's MiniBrowser, which grants the microphone unasked while it is automated."""

    def __init__(self, stack, home, environment, dead_end):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        stack.enter_context(running(["WebKitWebDriver", "--host=127.0.0.1", f"--port={self.port}"], environment))
        wait_for(lambda: self.request("GET", "/status")["ready"], "WebKit's driver to start")
        nowhere = f"127.0.0.1:{dead_end}"
        proxy = {"proxyType": "manual", "httpProxy": nowhere, "sslProxy": nowhere, "noProxy": ["127.0.0.1"]}
        session = self.request("POST", "/session", {"capabilities": {"alwaysMatch": {"proxy": proxy}}})
        self.session, self.version = f"/session/{session['sessionId']}", session["capabilities"]["browserVersion"]
        stack.callback(self.request, "DELETE", self.session)
        self.send("SetWindowRect", **WINDOW)

    def request(self, method, path, body=None):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, 2 * PATIENCE)) as connection:
            connection.request(method, path, None if body is None else json.dumps(body))
            reply = connection.getresponse()
            value = json.load(reply)["value"]
        if reply.status != 200:
            raise DriverError(f"{value['error']}: {value['message']}")
        return value

    def send(self, command, id=None, **parameters):
        if command == "TakeScreenshot":
            return self.request("GET", f"{self.session}/screenshot")
        path = {
            "Navigate": "url",
            "ExecuteScript": "execute/sync",
            "ElementClick": f"element/{id}/click",
            "ElementSendKeys": f"element/{id}/value",
            "SetWindowRect": "window/rect",
        }[command]
        return self.request("POST", f"{self.session}/{path}", parameters)
