"""Layers over the user's own materials, in one fixed order whatever the order of adding.

A layer is one node group. Every material that it wraps gets a node of it, so one set of controls
serves them all. The user's nodes keep their links, also to their Material Output (see `outputs`); a typed-in
value that a layer reads moves to a small node beside them until Remove (see `held_values`).

    def body(inputs):                      # channels and controls, by name
        return {"Shader": ..., "Color": ..., "Alpha": ...}

    graph = Graph("Char", "...", [*ports("shader", "color", "alpha"), *CharControls.ports("")], body)
    layer = Layer.create(LayerKind("char", place=10), "Char", graph)
    layer.wrap(objects)                    # inside a transaction
    socket_slot(layer.controls_node, "Amount")
    layer.remove()                         # then `parts.sweep()`

`channels.CHANNELS` lists what a graph may take. It always takes `shader` and returns "Shader". It also
returns each other channel that it changes, for the layers above: char its "Color", "Alpha" and emission.
A graph may also return "EEVEE Shader", and its "Shader" is then for Cycles.
`elements.surfaces.SurfaceType` is a whole effect made of one layer.

A material that only the targets use is wrapped where it is. A shared or linked one is copied into the
targets' own slots, and the original comes back when the copy has no more layers, unless it was edited.
"""

from .channels import ports
from .kinds import LayerKind
from .layer import Layer, NoSurfaceError, broken_materials, layer_groups, layers_on, mend

__all__ = ["Layer", "LayerKind", "NoSurfaceError", "broken_materials", "layer_groups", "layers_on", "mend", "ports"]
