"""Finds the lines of text in a picture, at any angle, and cuts each out as a level strip."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from desktop_search.extraction.ocr import models

_LOOK_PIXELS = 350_000
_PAGE_PIXELS = 1_000_000
_PAGE_SHORT_SIDE = 768
"""A long receipt or a scrolling screenshot keeps this width, however many pixels that takes."""
_SCREEN_SHAPE, _SCREEN_SCALE = 1.55, 0.6
"""A picture this wide may be of a large screen, whose small print must not shrink further."""
_MAX_PIXELS = 16_000_000
_SMALL_PRINT = 13
"""Lines lower than this, in the detector's pixels, are looked for again at a larger scale."""
# The detector marks a line's core: its middle, without the tops and tails of the letters.
# These are the thresholds, and the margin around a core, that it was made for.
_IN_CORE, _MIN_SCORE, _MARGIN = 0.3, 0.6, 1.6
_MAX_STRIP = 4000


@dataclass(frozen=True, slots=True)
class Line:
    """A rectangle at any angle. Points are complex numbers, x + yj, so a product is a rotation."""

    centre: complex
    direction: complex
    """Of length 1, along the line."""
    length: float
    height: float

    @property
    def is_long(self) -> bool:
        return self.length >= 2 * self.height

    def reversed(self) -> "Line":
        return replace(self, direction=-self.direction)

    def part(self, start: float, end: float) -> "Line":
        """The stretch between two shares of its length."""
        centre = self.centre + self.direction * self.length * ((start + end) / 2 - 0.5)
        return replace(self, centre=centre, length=self.length * (end - start))

    def corners(self) -> list[complex]:
        """Anticlockwise from the top left."""
        return [
            self.centre + self.direction * complex(x * self.length, y * self.height) / 2
            for x, y in ((-1, -1), (-1, 1), (1, 1), (1, -1))
        ]

    def strip(self, picture: Image.Image, squeeze: float) -> Image.Image:
        quad = [value for corner in self.corners() for value in (corner.real, corner.imag)]
        size = math.ceil(self.length), math.ceil(self.height)
        cut = picture.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BICUBIC)
        width = round(squeeze * models.LINE_HEIGHT * self.length / self.height)
        return cut.resize((min(max(width, 16), _MAX_STRIP), models.LINE_HEIGHT))


def has_text(picture: Image.Image) -> bool:
    """The quick look: whether a small copy shows anything with the shape of a line of text."""
    scale = min(math.sqrt(_LOOK_PIXELS / math.prod(picture.size)), 1)
    return any(line.is_long for line in _lines_at(picture, scale))


def find_lines(picture: Image.Image) -> list[Line]:
    """Each one's direction may be the reverse of the one in which it is read."""
    pixels = math.prod(picture.size)
    largest = min(math.sqrt(_MAX_PIXELS / pixels), 2)
    scale = max(math.sqrt(_PAGE_PIXELS / pixels), _PAGE_SHORT_SIDE / min(picture.size))
    if picture.width >= _SCREEN_SHAPE * picture.height:
        scale = max(scale, _SCREEN_SCALE)
    lines = _lines_at(picture, scale := min(scale, largest, 1))
    if lines and (height := median(line.height for line in lines) * scale) < _SMALL_PRINT:
        lines = _lines_at(picture, min(scale * 1.4 * _SMALL_PRINT / height, largest))
    return lines


def usual_direction(lines: list[Line]) -> complex:
    """Squaring a direction makes it equal to its reverse."""
    total = sum(line.direction**2 * line.length for line in lines if line.is_long)
    return cmath.rect(1, cmath.phase(total) / 2)


def _lines_at(picture: Image.Image, scale: float) -> list[Line]:
    step = models.SIDE_MULTIPLE
    width, height = (max(round(side * scale / step), 1) * step for side in picture.size)
    small = picture.resize((width, height), Image.Resampling.BILINEAR, reducing_gap=2)
    probabilities = models.text_map(ImageOps.autocontrast(small, preserve_tone=True))
    across, down = picture.width / width, picture.height / height
    cores = [
        np.asarray((xs + 0.5) * across + 1j * (ys + 0.5) * down, np.complex128)
        for ys, xs in _components(probabilities > _IN_CORE)
        if len(xs) > 8 and probabilities[ys, xs].mean() > _MIN_SCORE
    ]
    # The mean of the squares points along a core's main axis, at twice its angle.
    axes = [cmath.rect(1, cmath.phase(((core - core.mean()) ** 2).mean()) / 2) for core in cores]
    lines = [_around(core, axis, down) for core, axis in zip(cores, axes, strict=True)]
    usual = usual_direction(lines)
    return [
        line if line.is_long else _around(core, usual, down)
        for core, line in zip(cores, lines, strict=True)
    ]


def _around(core: NDArray[np.complex128], direction: complex, pixel: float) -> Line:
    """The rectangle around a core's points, widened to hold the whole of its letters."""
    level = core / direction
    low, high = (complex(edge(level.real), edge(level.imag)) for edge in (np.min, np.max))
    length, height = (high - low).real + pixel, (high - low).imag + pixel
    thickness = min(height, float(level.imag.std()) * math.sqrt(12) + pixel)
    margin = _MARGIN * length * thickness / (length + thickness)
    return Line((low + high) / 2 * direction, direction, length + margin, height + margin)


def _components(mask: NDArray[np.bool_]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """The rows and columns of each connected area, by union-find over the runs in each row."""
    width = mask.shape[1] + 1
    edges = np.flatnonzero(np.diff(mask, axis=1, prepend=False, append=False))
    starts, ends = edges[::2], edges[1::2]
    parents = list(range(len(starts)))

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    first_above = np.searchsorted(ends, starts - width, "right")
    last_above = np.searchsorted(starts, ends - width)
    for run, above in enumerate(map(range, first_above, last_above)):
        for other in above:
            parents[root(run)] = root(other)
    areas = defaultdict(list)
    for run, (start, end) in enumerate(zip(starts, ends, strict=True)):
        areas[root(run)].append(np.arange(start, end))
    return (np.divmod(np.concatenate(runs), width) for runs in areas.values())
