"""Layers over the user's own materials: char, then toon, then water, whatever the order of adding.

A layer is one node group. Every material that it wraps gets one node of it, in front of the Material
Output, so one set of controls serves them all. The user's nodes keep their links; a typed-in value that
a layer reads moves to a small node beside them until Remove (see `constants`).

    def body(inputs):                      # channels and controls, by name
        return {"Shader": ..., "Color": ..., "Alpha": ...}

    graph = Graph("Char", "...", [*ports("shader", "color", "alpha"), *CharControls.ports("")], body)
    layer = Layer.create("char", "Char", graph)
    notes = layer.wrap(objects)            # inside a transaction
    socket_slot(layer.front, "Amount")     # a control; `layer.tree` is a data-block to point at
    layer.remove()                         # then `parts.sweep()`

`channels.CHANNELS` lists what a graph may take. It always takes `shader` and returns "Shader". It also
returns each other channel that it changes, for the layers above: char its "Color", "Alpha" and emission.
A graph that also returns "EEVEE Shader" gives the material an output for each engine, and its "Shader"
is then for Cycles. `effects.surface.SurfaceEffect` is a whole effect made of one layer.

A material that only the targets use is wrapped where it is. A shared or linked one is copied into the
targets' own slots, and the original comes back when the copy has no more layers, unless it was edited.
"""

from .channels import ports
from .layer import Layer, layers_on, mend
from .stack import STACK

__all__ = ["STACK", "Layer", "layers_on", "mend", "ports"]
