"""The main job, outside the checkout, from the Debian package."""

import subprocess

from home import ROOT


def test_the_package_has_a_program_that_runs_with_only_what_it_depends_on(tmp_path):
    def run(*command, **options):
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=tmp_path, **options).stdout

    package = run(ROOT / "scripts/package", tmp_path).strip()
    run("dpkg-deb", "--extract", package, "root")
    for name in (
        "man/man1/whistle.1.gz",
        "bash-completion/completions/whistle",
        "zsh/vendor-completions/_whistle",
        "fish/vendor_completions.d/whistle.fish",
    ):
        assert (tmp_path / "root/usr/share" / name).stat().st_size > 1000
    assert "ExecStart=/usr/bin/whistle serve" in (tmp_path / "root/lib/systemd/system/whistle.service").read_text()
    program, depends = tmp_path / "root/usr/bin/whistle", run("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libsndfile1", "libsqlite3-0", "libcurl4", "libmicrohttpd12"))
    version = run("dpkg-deb", "--field", package, "Version").strip()
    assert run("git", "-C", ROOT, "rev-parse", "--short", "HEAD").strip() in version
    run("dpkg", "--compare-versions", version, "gt", "0.3.0")
    assert "Apache License" in (tmp_path / "root/usr/share/doc/whistle/LICENSE.swift").read_text()
    assert "TagLib" in (tmp_path / "root/usr/share/doc/whistle/NOTICES").read_text()
    assert not any(name in run("ldd", program).lower() for name in ("swift", "foundation", "dispatch", "blocksruntime"))
    bare = {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"}
    assert "Ode to Joy" in run(program, "upload", ROOT / "Media/Samples/ode-to-joy.wav", env=bare)
