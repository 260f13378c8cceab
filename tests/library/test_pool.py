import os
import time

import pytest

from phototagger.common.errors import UserError
from phototagger.library.control import Control
from phototagger.library.pool import Failure, Pool


def handle(task):
    if task == "crash":
        os._exit(11)
    if task == "hang":
        time.sleep(600)
    if task == "unplugged":
        raise OSError(5, "Input/output error")
    return 1 / task


def start(_heartbeat):
    return handle


def fail_to_start(_heartbeat):
    raise ImportError("no decoder")


def test_each_bad_task_is_blamed_and_the_rest_are_done():
    with Pool(start, Control(), silence=3) as pool:
        results = dict(pool.run([*range(10), "crash", "hang", "unplugged", *range(10, 30)]))
    assert "crashed" in results.pop("crash").cause
    assert "took over" in results.pop("hang").cause
    assert results.pop("unplugged") == Failure("Input/output error", passing=True)
    assert results.pop(0) == Failure("division by zero")
    assert results == {task: 1 / task for task in range(1, 30)}


def test_a_worker_that_cannot_start_blames_no_file():
    with Pool(fail_to_start, Control()) as pool, pytest.raises(UserError, match="no decoder"):
        list(pool.run([1]))
