"""The program on each object store, under the libcurls that `scripts/common/cluster run-all` installs."""

import json
import os
import subprocess
import tempfile
import unittest
import uuid
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[2] / "Media/Samples/ode-to-joy.wav"
ENDPOINTS = (os.environ["AWS_ENDPOINT_URL"], os.environ["WHISTLE_TEST_MINIO"])


class Libcurl(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        login = f"{os.environ['AWS_ACCESS_KEY_ID']}:{os.environ['AWS_SECRET_ACCESS_KEY']}"
        signing = ["--aws-sigv4", "aws:amz:us-east-1:s3", "--user", login]
        signing += ["-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]
        subprocess.run(["curl", "-sSf", "--noproxy", "*", *signing, "-X", "PUT", f"{ENDPOINTS[1]}/whistle"], check=True)

    def test_a_recording_is_stored_listed_read_and_removed(self):
        for folder in os.environ["WHISTLE_TEST_LIBCURLS"].split(":"):
            for endpoint in ENDPOINTS:
                with self.subTest(libcurl=folder, store=endpoint), tempfile.TemporaryDirectory() as home:
                    self.try_store(folder, endpoint, home)

    def try_store(self, folder, endpoint, home):
        environment = {k: v for k, v in os.environ.items() if k == "PATH" or k.startswith("AWS_")}
        environment |= {"HOME": home, "LD_LIBRARY_PATH": folder, "AWS_ENDPOINT_URL": endpoint}
        # A listing has the prefix in its query, where some versions took a plus for a space.
        environment["WHISTLE_ASSETS"] = f"s3://whistle/{uuid.uuid4().hex}/a+b c"

        def run(*arguments, **more):
            command = [os.environ["WHISTLE_BIN"], *arguments, "--as", "ada", "--json"]
            done = subprocess.run(command, env=environment | more, capture_output=True, text=True, check=False)
            assert done.returncode == 0, done.stdout + done.stderr
            return done

        posted = json.loads(run("upload", SAMPLE).stdout)["id"]
        assert f"calling init: {folder}/libcurl.so.4" in run("check", LD_DEBUG="libs").stderr
        assert "warning" not in run("delete", posted, "--yes").stderr
        run("gc")


if __name__ == "__main__":
    unittest.main()
