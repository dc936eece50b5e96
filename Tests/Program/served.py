"""A home's library, served on loopback."""

import json
import urllib.error
import urllib.request
from contextlib import contextmanager

from home import PATIENCE

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextmanager
def serving(home, **options):
    """Yields its address."""
    with home.start("serve", "--listen", "127.0.0.1:0", **options) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
            assert server.poll() is None
        finally:
            server.terminate()
            server.communicate(timeout=PATIENCE)


def call(url, path, token=None, body=None, headers=None):
    """The status and the JSON."""
    headers = (headers or {}) | ({"Authorization": f"Bearer {token}"} if token else {})
    try:
        reply = DIRECT.open(urllib.request.Request(f"{url}/api/v1/{path}", body, headers), timeout=PATIENCE)
    except urllib.error.HTTPError as refused:
        reply = refused
    with reply:
        return reply.status, json.load(reply)
