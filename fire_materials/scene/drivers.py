"""Drivers made from graphs. All are simple expressions, so they run with scripts off."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..graph.groups import Graph
from ..graph.to_drivers import Terms, write_expressions


class Source(NamedTuple):
    """A property that a driver reads; of the active scene when `data` is None. Missing, it reads 0."""

    data: Any
    path: str


SCENE_RATE = {"fps": Source(None, "render.fps"), "fps_base": Source(None, "render.fps_base")}


def drive(owner: Any, path: str, expression: str, sources: Mapping[str, Source], index: int = -1) -> None:
    curve = owner.driver_add(path, index)
    # With no keys and no modifier the curve passes the value through.
    curve.keyframe_points.clear()
    for modifier in list(curve.modifiers):
        curve.modifiers.remove(modifier)
    driver = curve.driver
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


def drop_empty_animation(data: Any) -> None:
    animation = data.animation_data
    if animation and not (animation.action or animation.drivers or animation.nla_tracks):
        data.animation_data_clear()
