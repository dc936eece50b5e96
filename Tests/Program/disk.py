"""A disk that keeps only what has been synced. faults.c records each sync."""

import os
import shutil

from home import files_under


class Disk:
    """What is under the root when this is entered counts as synced."""

    def __init__(self, root):
        self.root, self.synced = root, root.with_suffix(".synced")

    def __enter__(self):
        self.synced.mkdir()
        paths = [self.root, *self.root.rglob("*")]
        # While they are open, their inodes' numbers are not used again.
        self.held = [os.open(path, os.O_PATH) for path in paths]
        for path in paths:
            if path.is_dir():
                lines = [f"{entry.stat().st_ino} {entry.is_dir():d} {entry.name}\n" for entry in path.iterdir()]
                self.record_of(path.stat().st_ino).write_text("".join(lines))
            else:
                shutil.copyfile(path, self.record_of(path.stat().st_ino))
        return self

    def __exit__(self, *_):
        for descriptor in self.held:
            os.close(descriptor)
        shutil.rmtree(self.synced)

    def record_of(self, inode):
        return self.synced / str(inode)

    def cut_power(self):
        """Leaves only what was synced, and returns how many files that changed."""
        before = {(path, path.read_bytes()) for path in files_under(self.root)}
        inode = self.root.stat().st_ino
        shutil.rmtree(self.root)
        self.rebuild(self.root, inode, is_folder=True)
        return len(before ^ {(path, path.read_bytes()) for path in files_under(self.root)})

    def rebuild(self, path, inode, is_folder):
        content = self.record_of(inode).read_bytes() if self.record_of(inode).exists() else b""
        if not is_folder:
            path.write_bytes(content)
            return
        path.mkdir(mode=0o700)
        for child, kind, name in (line.split(" ", 2) for line in content.decode().splitlines()):
            if name not in (".", ".."):
                self.rebuild(path / name, child, is_folder=kind == "1")
