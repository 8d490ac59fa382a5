import subprocess
import sys

from wordkin.storage.user_files import replacing

WRITER = """
import pathlib, sys
from wordkin.storage.user_files import replacing
with replacing([pathlib.Path(sys.argv[1])]) as (file,):
    file.write(b"half")
    file.flush()
    print(flush=True)
    sys.stdin.read()
"""


def test_the_next_export_removes_the_file_of_a_killed_one_but_not_of_a_live_one(tmp_path):
    def names_after_an_export():
        with replacing([tmp_path / "next.txt"]) as (file,):
            file.write(b"whole")
        return {path.name for path in tmp_path.iterdir()}

    (tmp_path / ".wordkin-notes.partial").write_text("the user's own")
    kept = {"next.txt", ".wordkin-notes.partial"}
    command = [sys.executable, "-c", WRITER, tmp_path / "slow.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        assert len(names_after_an_export() - kept) == 1
        writer.kill()
        writer.wait()
    assert names_after_an_export() == kept
