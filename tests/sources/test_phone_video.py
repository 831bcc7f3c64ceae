import numpy as np
import pytest

from gestrel.sources import open_source

QUIET = {"x265-params": "log-level=none:pools=none:frame-threads=1", "preset": "ultrafast"}
BT709, BT2020, PQ, HLG = 1, 9, 16, 18


@pytest.mark.parametrize(("primaries", "transfer"), [(BT709, BT709), (BT2020, HLG), (BT2020, PQ)])
def test_sideways_10_bit_hevc_with_a_changing_rate_is_upright_and_on_time(
    encode, primaries, transfer
):
    def as_a_phone_does(track):
        track.options = QUIET
        track.set_display_rotation(-90)
        codec = track.codec_context
        codec.colorspace = codec.color_primaries = primaries
        codec.color_trc = transfer

    image = np.zeros((72, 128, 3), np.uint8)
    image[:, :64] = 200
    milliseconds = [0, 33, 67, 100, 167, 233, 300]
    path = encode(
        "phone.mov",
        [image] * 7,
        codec="libx265",
        pixels="yuv420p10le",
        milliseconds=milliseconds,
        prepare=as_a_phone_does,
    )
    with open_source(path) as source:
        frames = list(source)
    assert [frame.time * 1000 for frame in frames] == pytest.approx(milliseconds)
    assert frames[-1].image.shape == (128, 72, 3)
    assert frames[-1].image[[10, -10], 36].mean(axis=1) == pytest.approx([200, 0], abs=6)


def test_portrait_4k_is_read_whole(encode):
    image = np.zeros((3840, 2160, 3), np.uint8)
    with open_source(encode("4k.mov", [image], codec="mpeg4")) as source:
        assert [frame.image.shape for frame in source] == [image.shape]
