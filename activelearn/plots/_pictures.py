"""A drawn figure as the bytes of a picture."""

import io
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from activelearn.plots._slider_page import Frame


def frame_of(drawn: Any) -> Frame:
    """A figure or its axes, perhaps with a sentence, as a frame. The figure is closed."""
    picture, text = drawn if isinstance(drawn, tuple) else (drawn, "")
    fig = np.ravel(picture)[0].figure
    plt.close(fig)
    pixels, size = FigureCanvasAgg(fig).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombuffer("RGBA", size, pixels).convert("RGB")
    few_colours = image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    return Frame(_encode(few_colours, "webp", lossless=True, method=2), text)


def as_png(frame: Frame) -> bytes:
    """The frame as a still."""
    return _encode(Image.open(io.BytesIO(frame.webp)), "png")


def _encode(image: Image.Image, kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()
