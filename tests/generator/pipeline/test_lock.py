import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

from polycop.pipeline.publish import locked

HOLD = """import pathlib, sys
from polycop.pipeline.publish import locked
with locked(pathlib.Path(sys.argv[1])):
    print(flush=True)
    input()"""


def test_a_build_waits_for_another_until_that_one_is_killed(tmp_path):
    def build():
        with locked(tmp_path / "build"):
            return "built"

    command = [sys.executable, "-c", HOLD, tmp_path / "build"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with ThreadPoolExecutor(1) as threads, subprocess.Popen(command, **pipes) as first:
        assert first.stdout.readline()
        second = threads.submit(build)
        assert not wait([second], timeout=0.3).done
        first.kill()
        assert second.result(timeout=60) == "built"
