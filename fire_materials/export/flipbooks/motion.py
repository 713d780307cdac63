"""Motion vectors: how far the picture moves in one frame, as a fraction of a cell, right and up.

They start from the flow of the noise that carves the tongues. But the outline stays put while tongues pass through
it, and the other noises rise at other speeds. So each vector is then nudged to where playback comes nearest to the
true in-between pictures.
"""

import numpy as np

from ...graph.to_numpy import read
from ...scene import errands
from ...textures import Pixels
from .computed import ComputedFlame
from .filters import blurred
from .plan import Plan
from .window import Painter, Window

_DETAIL = 96
_BETWEEN = (0.25, 0.5, 0.75)
_SHARES_OF_FLOW = np.linspace(0, 1.5, 11)
_NUDGES = (0.4, 0.3, 0.2, 0.1, 0.3, 0.2, 0.1, 0.05, 0.2, 0.1, 0.05, 0.03)
_WAYS = np.array([(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)], "f")
_NEIGHBOURHOOD = 0.7
_SMOOTHING = 0.5


def vectors(flame: ComputedFlame, paint: Painter, window: Window, plan: Plan) -> Pixels:
    """For each frame, a picture of (right, up) at the window's size."""
    small = window._replace(columns=min(window.columns, _DETAIL), rows=min(window.rows, _DETAIL))
    fit = _Fit(paint, small, plan)
    rises = [_rise(flame, small, plan, cell) for cell in errands.reporting(range(plan.frames), 0.5, 0.6)]
    for cell, rise in enumerate(rises):
        flows = np.zeros((len(_SHARES_OF_FLOW), *fit.fields[cell].shape), "f")
        flows[:, 1] = _SHARES_OF_FLOW[:, None, None] * rise
        fit.choose(cell, flows, alone=True)
    for nudge in _NUDGES:
        for cell in errands.reporting(range(plan.frames), 0.9, 1.0):
            step = nudge * max(float(np.abs(rises[cell]).mean()), 1 / _DETAIL)
            fit.choose(cell, fit.fields[cell] + (_WAYS * step)[:, :, None, None])
    u, v = _centres(window)
    # Reading stops at the outermost centres, since there is nothing beyond the edges.
    u, v = u.clip(fit.u.min(), fit.u.max()), v.clip(fit.v.min(), fit.v.max())
    return np.stack([read(np.moveaxis(field, 0, -1), u, v, tile=False) for field in fit.fields])


def _centres(window: Window) -> tuple[Pixels, Pixels]:
    return window._replace(left=0, bottom=0, width=1, height=1).centres()


def _rise(flame: ComputedFlame, window: Window, plan: Plan, cell: int) -> Pixels:
    """For each row, how far a point of the noise climbs in one frame."""
    now = plan.instant(cell)._replace(amount=1.0)
    scrolled = flame.turns_a_second * plan.seconds / plan.frames
    heights = _centres(window)[1][:, 0]
    curve = np.polynomial.Polynomial.fit(heights, flame.noise_heights(window, now).mean(axis=1), 3)
    return (scrolled / np.maximum(curve.deriv()(heights), 1e-3)).clip(-0.5, 0.5)[:, None]


class _Fit:
    def __init__(self, paint: Painter, window: Window, plan: Plan) -> None:
        def seen(cell: float) -> Pixels:
            return paint(window, plan.instant(cell)).clip(0, 1).mean(axis=-1)

        self.count = plan.frames
        self.gaps = range(plan.frames if plan.loops else plan.frames - 1)
        self.cells = [seen(cell) for cell in errands.reporting(range(plan.frames), 0.6, 0.9)]
        self.between = [np.stack([seen(gap + part) for part in _BETWEEN]) for gap in self.gaps]
        self.fields = np.zeros((plan.frames, 2, window.rows, window.columns), "f")
        self.u, self.v = _centres(window)

    def choose(self, cell: int, tried: Pixels, *, alone: bool = False) -> None:
        """At each pixel, keeps the field that plays best round it. If `alone`, it stands for the next cells' too."""
        parts = np.array(_BETWEEN, "f")[:, None, None]
        error = np.zeros_like(tried[:, 0])
        earlier, later = (cell - 1) % self.count, (cell + 1) % self.count
        for gap, other, since, other_since in ((cell, later, parts, parts - 1), (earlier, earlier, parts - 1, parts)):
            if gap in self.gaps:
                wanted = self.between[gap] - self._share(
                    other, tried if alone else self.fields[other][None], other_since
                )
                error += np.abs(self._share(cell, tried, since) - wanted).sum(axis=1)
        reach = _NEIGHBOURHOOD * (1 + alone)
        best = blurred(error, reach, reach).argmin(axis=0)
        field = np.take_along_axis(tried, best[None, None], axis=0)[0]
        self.fields[cell] = blurred(field, _SMOOTHING, _SMOOTHING)

    def _share(self, cell: int, fields: Pixels, since: Pixels) -> Pixels:
        """What a cell adds to the picture, so many frames after its own. One row for each field."""
        u, v = self.u - fields[:, :1] * since, self.v - fields[:, 1:] * since
        return read(self.cells[cell], u, v, tile=False)[..., 0] * (1 - np.abs(since))
