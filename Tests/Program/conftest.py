import os
import secrets
import subprocess
from pathlib import Path

import pytest
from home import Home


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "faults.so"
    source = Path(__file__).with_name("faults.c")
    subprocess.run(["clang", "-shared", "-fPIC", "-Wall", "-Werror", source, "-o", library], check=True)
    return library


@pytest.fixture
def new_stores():
    """Makes the variables for a schema and a prefix that nothing else uses."""
    server = os.environ.get("WHISTLE_TEST_POSTGRES") or pytest.skip("it needs scripts/common/cluster run")

    def make():
        name = f"test_{secrets.token_hex(6)}"
        subprocess.run(["psql", "-Xq", server, "-c", f"CREATE SCHEMA {name}"], check=True)
        return {key: value for key, value in os.environ.items() if key.startswith("AWS_")} | {
            "WHISTLE_DATABASE": f"{server}?options=-csearch_path%3D{name}",
            "WHISTLE_ASSETS": f"s3://whistle/{name}",
        }

    return make
