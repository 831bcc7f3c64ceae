"""Turning a decoded picture into RGB or grey, whatever colour matrix it is tagged with."""

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

# Matrices, by their numbers in ITU-T H.273.
UNSPECIFIED, YCGCO, BT2020, BT2020_CONSTANT_LUMINANCE = 2, 8, 9, 10

CONVERTIBLE = (0, 1, UNSPECIFIED, 4, 5, 6, 7, BT2020)
"""FFmpeg refuses the others. They are read with a near one, which shifts hues but no shape."""

YCGCO_TO_RGB = np.array([[1, -1, 1, 0], [1, 1, 0, -128], [1, -1, -1, 256]], np.float32)


def to_array(picture: av.VideoFrame, form: str, reformatter: VideoReformatter) -> np.ndarray:
    """The picture's pixels in FFmpeg's format `form`."""
    matrix = picture.colorspace
    if matrix not in CONVERTIBLE:
        picture.colorspace = BT2020 if matrix >= BT2020_CONSTANT_LUMINANCE else UNSPECIFIED
    try:
        if matrix == YCGCO and form == "rgb24":
            planes = reformatter.reformat(
                picture, format="yuv444p", dst_color_range=ColorRange.JPEG, threads=1
            )
            return cv2.transform(np.dstack(list(planes.to_ndarray())), YCGCO_TO_RGB)
        return reformatter.reformat(picture, format=form, threads=1).to_ndarray()
    finally:
        picture.colorspace = matrix  # a first picture is converted more than once
