"""Drivers made from graphs. All are simple expressions, so they run with scripts off."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from string import ascii_letters
from typing import Any, NamedTuple

from bpy.types import ID

from ..graph.groups import Graph
from ..graph.to_drivers import Terms, write_expressions
from . import animation
from .transaction import on_failure


class Source(NamedTuple):
    """A property that a driver reads; of the active scene when `data` is None. Missing, it reads 0."""

    data: Any
    path: str


_PLAYING = "1*frame"
_LINEAR = 1
_SCENE_RATE = {"fps": Source(None, "render.fps"), "fps_base": Source(None, "render.fps_base")}


def drive(owner: Any, path: str, expression: str, sources: Mapping[str, Source], index: int = -1) -> None:
    """For a property that has no driver yet. On data that may outlast a failure, call `clear` first."""
    _set_up(owner.driver_add(path, index), expression, sources)


def _set_up(curve: Any, expression: str, sources: Mapping[str, Source]) -> None:
    # With no keys and no modifier the curve passes the value through.
    curve.keyframe_points.clear()
    for modifier in list(curve.modifiers):
        curve.modifiers.remove(modifier)
    driver = curve.driver
    driver.type = "SCRIPTED"
    for name in sorted(set(re.findall(r"\w+", expression)) & sources.keys()):
        variable = driver.variables.new()
        variable.name = name
        target, source = variable.targets[0], sources[name]
        if source.data is None:
            variable.type = "CONTEXT_PROP"
        else:
            target.id_type = source.data.id_type
            target.id = source.data
        target.data_path = source.path
        target.use_fallback_value = True
    driver.expression = expression


class Recording(NamedTuple):
    """Values at frames, joined by straight lines."""

    points: Sequence[tuple[float, float]]
    goes_on: bool = False
    """Beyond its ends it keeps its slope, and not its value."""
    hold: float = 1
    """Frames that each value lasts, counted from frame 1."""


def play(data: ID, path: str, recording: Recording, index: int = -1) -> None:
    """Animates a property without keyframes, which would crowd the user's timeline. Call `clear` first."""
    curve = data.driver_add(path, index)
    _set_up(curve, _PLAYING, {})
    _load(curve, recording)


def is_played(data: ID, path: str) -> bool:
    curves = getattr(animation.data_of(data), "drivers", ())
    return any(curve.data_path == path and curve.driver.expression == _PLAYING for curve in curves)


def _load(curve: Any, recording: Recording) -> None:
    curve.keyframe_points.add(len(recording.points))
    curve.keyframe_points.foreach_set("co", [part for point in recording.points for part in point])
    curve.keyframe_points.foreach_set("interpolation", [_LINEAR] * len(recording.points))
    curve.extrapolation = "LINEAR" if recording.goes_on else "CONSTANT"
    if recording.hold > 1:
        steps = curve.modifiers.new("STEPPED")
        steps.frame_step, steps.frame_offset = recording.hold, 1
    curve.update()


def _recording_of(curve: Any) -> Recording:
    hold = next((modifier.frame_step for modifier in curve.modifiers if modifier.type == "STEPPED"), 1)
    return Recording([key.co[:] for key in curve.keyframe_points], curve.extrapolation == "LINEAR", hold)


def clear(data: ID, paths: Collection[str] | None = None) -> None:
    """Deletes our drivers of these properties, or of all. A failure puts them back, in place of any made since."""

    def curves() -> list[Any]:
        present = getattr(animation.data_of(data), "drivers", ())
        return [curve for curve in present if paths is None or curve.data_path in paths]

    def delete() -> None:
        for curve in curves():
            animation.data_of(data).drivers.remove(curve)

    def put_back() -> None:
        delete()
        for path, index, expression, sources, recording in before:
            curve = data.animation_data_create().drivers.new(path, index=index)
            _set_up(curve, expression, sources)
            _load(curve, recording)
        animation.drop_if_empty(data)

    before = [
        (c.data_path, c.array_index, c.driver.expression, _sources_of(c.driver), _recording_of(c)) for c in curves()
    ]
    delete()
    on_failure(put_back)


def _sources_of(driver: Any) -> dict[str, Source]:
    return {
        v.name: Source(None if v.type == "CONTEXT_PROP" else v.targets[0].id, v.targets[0].data_path)
        for v in driver.variables
    }


def drive_from_graph(
    data: Any, graph: Graph, inputs: Mapping[str, tuple[Source, ...]], outputs: Mapping[str, str]
) -> None:
    """Drives properties of a data-block. `outputs` maps the graph's output labels to their paths."""
    sources = dict(_SCENE_RATE)
    terms: dict[str, Terms] = {}
    letters = iter(ascii_letters)
    for name, parts in inputs.items():
        terms[name] = tuple(next(letters) for _ in parts)
        sources.update(zip(terms[name], parts, strict=True))
    expressions = write_expressions(graph, terms)
    for name, expression in expressions.steps.items():
        data[name] = 0.0
        sources[name] = Source(data, f'["{name}"]')
        drive(data, sources[name].path, expression, sources)
    for label, path in outputs.items():
        lanes = expressions.outputs[label]
        for index, expression in enumerate(lanes):
            drive(data, path, expression, sources, index if len(lanes) > 1 else -1)


def targets(data: Any) -> Iterator[Any]:
    curves = data.animation_data.drivers if data.animation_data else ()
    return (target for curve in curves for variable in curve.driver.variables for target in variable.targets)
