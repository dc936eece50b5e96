"""A push service on loopback, and a browser's keys. Another library decrypts what arrives."""

import base64
import json
import os
import queue
import re
import ssl
import subprocess
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import http_ece
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils


def encoded(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def decoded(text):
    return base64.urlsafe_b64decode(text + "==")


def claims_of(headers):
    return json.loads(decoded(headers["Authorization"].split(".")[1]))


def refusal_of(headers):
    """As Apple's service refuses a sender whose name is not public, and an urgency that it does not know."""
    if not re.fullmatch(r"(mailto:\S+@|https://)[\w.-]+\.(org|com|net)", claims_of(headers)["sub"]):
        return 403, {}
    if headers["Urgency"] not in ("very-low", "low", "normal", "high"):
        return 400, {}
    return None


@dataclass
class Push:
    path: str
    headers: dict
    body: bytes
    time: float
    status: int


class PushService:
    def __init__(self, folder):
        self.certificate, key = folder / "push.pem", folder / "push.key"
        request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=push -addext subjectAltName=IP:127.0.0.1"
        subprocess.run([*request.split(), "-out", self.certificate, "-keyout", key], check=True, capture_output=True)
        self.key, self.secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        # Each is a status and its headers. With none left, a push is taken.
        self.replies, self.pushes = [], queue.Queue()
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                status, headers = refusal_of(self.headers) or (service.replies.pop(0) if service.replies else (201, {}))
                service.pushes.put(Push(self.path, self.headers, body, time.monotonic(), status))
                self.send_response(status)
                for name, value in (headers | {"Content-Length": "0"}).items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.certificate, key)
        self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.host = f"127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def subscription(self, path="/device"):
        point = self.key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        keys = {"p256dh": encoded(point), "auth": encoded(self.secret)}
        return {"endpoint": f"https://{self.host}{path}", "keys": keys}

    def next(self):
        return self.pushes.get(timeout=60)

    def open(self, push, site_key):
        """What it says, once its signature has been checked against the key that the page subscribed with."""
        token, key = (part.split("=")[1] for part in push.headers["Authorization"].removeprefix("vapid ").split(", "))
        signed, _, signature = token.rpartition(".")
        halves = (int.from_bytes(half) for half in (decoded(signature)[:32], decoded(signature)[32:]))
        signer = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), decoded(site_key))
        signer.verify(utils.encode_dss_signature(*halves), signed.encode(), ec.ECDSA(hashes.SHA256()))
        claims = claims_of(push.headers)
        assert key == site_key and claims["aud"] == f"https://{self.host}" and 0 < claims["exp"] - time.time() < 86400
        assert refusal_of(push.headers) is None
        assert push.headers["Content-Encoding"] == "aes128gcm" and int(push.headers["TTL"]) > 0
        return json.loads(http_ece.decrypt(push.body, private_key=self.key, auth_secret=self.secret))
