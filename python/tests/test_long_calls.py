"""Long calls let other threads run, show progress, and stop when asked."""

import signal
import subprocess
import sys
import threading

import pegcount
import pytest

HOURS = {"board": "wiegleb", "method": "hash", "columns": "paths", "memory": "256M", "force": True}


@pytest.fixture(autouse=True)
def heed_ctrl_c():
    """A shell starts a background job with the signal ignored, and then these calls would run for hours."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_from_another_thread_stops_a_call():
    begun = threading.Event()
    interrupter = threading.Thread(target=lambda: begun.wait() and signal.raise_signal(signal.SIGINT))
    interrupter.start()
    with pytest.raises(KeyboardInterrupt):
        pegcount.levels(**HOURS, progress=lambda _: begun.set())
    interrupter.join()


def test_other_threads_run_during_a_call_that_runs_no_python():
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        pegcount.levels(**HOURS)
    timer.join()


def test_progress_is_reported_and_may_stop_the_call(capsys):
    def impatient(status):
        if status.positions > 1000:
            raise LookupError(status.stage, 0 < status.pegs < 44)

    with pytest.raises(LookupError, match="'reachable', True"):
        pegcount.levels(**HOURS, progress=impatient)
    pegcount.levels("triangle:5", progress=True)
    assert "reachable: " in capsys.readouterr().err


def test_a_time_limit_says_how_far_the_run_came():
    with pytest.raises(TimeoutError, match="give a longer `time_limit`"):
        pegcount.levels(**HOURS, time_limit=0.2)


def test_an_export_that_is_left_unfinished_frees_its_work_folder_and_lets_python_exit(tmp_path):
    for _ in range(2):
        assert len(next(pegcount.export(level=25, chunk_size=3, work_dir=tmp_path))) == 3
    script = "import pegcount; chunks = pegcount.export(level=25, chunk_size=1); next(chunks)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stderr == b""
