from concurrent.futures import ThreadPoolExecutor

import cv2
from threadpoolctl import threadpool_info, threadpool_limits

from gestrel.parallel.one_core import one_core


def test_overlapping_work_stays_on_one_thread_and_the_setting_comes_back():
    before = cv2.getNumThreads()
    cv2.setNumThreads(3)
    training, spotting = one_core(), one_core()
    spotting.__enter__()
    training.__enter__()
    spotting.__exit__(None, None, None)
    assert cv2.getNumThreads() == 1
    training.__exit__(None, None, None)
    assert cv2.getNumThreads() == 3
    cv2.setNumThreads(before)


def test_any_thread_can_limit_numpy():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    def limited():
        with one_core():
            return threads()

    with threadpool_limits(2, user_api="blas"), ThreadPoolExecutor(1) as other:
        assert threads() == {2}
        assert limited() == {1} == other.submit(limited).result()
