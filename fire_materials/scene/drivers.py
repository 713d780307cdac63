"""Drivers made from graphs. All are simple expressions, so they run with scripts off."""

import re
from collections.abc import Collection, Iterator, Mapping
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


SCENE_RATE = {"fps": Source(None, "render.fps"), "fps_base": Source(None, "render.fps_base")}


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
        for path, index, expression, sources in before:
            _set_up(data.animation_data_create().drivers.new(path, index=index), expression, sources)
        animation.drop_if_empty(data)

    before = [(c.data_path, c.array_index, c.driver.expression, _sources_of(c.driver)) for c in curves()]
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
    sources = dict(SCENE_RATE)
    terms: dict[str, Terms] = {}
    for name, parts in inputs.items():
        terms[name] = (name,) if len(parts) == 1 else tuple(f"{name}_{axis}" for axis in "xyz")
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
