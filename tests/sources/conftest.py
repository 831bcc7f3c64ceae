from fractions import Fraction

import av
import numpy as np
import pytest

RATE = 20


@pytest.fixture
def encode(tmp_path):
    """Write a video as other programs do: straight through FFmpeg, not with our own writer."""

    def encode(
        name,
        images=None,
        *,
        codec="libx264",
        pixels="yuv420p",
        milliseconds=None,
        sound=0.0,
        muxer=None,
        prepare=lambda track: None,
    ):
        if images is None:
            images = np.random.default_rng(0).integers(0, 256, (100, 32, 48, 3), np.uint8)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with av.open(f"file:{path}", "w", container_options=muxer or {}) as container:
            track = container.add_stream(codec, rate=RATE)
            track.height, track.width = images[0].shape[:2]
            track.pix_fmt = pixels
            track.codec_context.thread_count = 1
            if milliseconds is not None:
                track.codec_context.time_base = Fraction(1, 1000)
            prepare(track)
            audio = container.add_stream("aac", rate=8000, layout="mono") if sound else None
            for index, image in enumerate(images):
                form = "gray16le" if image.dtype == np.uint16 else "rgb24"
                picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), format=form)
                picture.pts = index if milliseconds is None else milliseconds[index]
                container.mux(track.encode(picture))
            container.mux(track.encode(None))
            if audio:
                silence = np.zeros((1, int(sound * 8000)), np.float32)
                samples = av.AudioFrame.from_ndarray(silence, format="fltp", layout="mono")
                samples.sample_rate, samples.pts = 8000, 0
                container.mux([*audio.encode(samples), *audio.encode(None)])
        return path

    return encode
