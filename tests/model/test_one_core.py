import cv2

from gestrel.model.one_core import one_core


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
