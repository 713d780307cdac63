"""Blender draws no panels without a window. This stands in for a layout, and checks each call against its API."""

import bpy

_FUNCTIONS = bpy.types.UILayout.bl_rna.functions
_ICONS = _FUNCTIONS["label"].parameters["icon"].enum_items


class Layout:
    """Every subpanel is open. `drawn` collects (function, text) for the whole tree."""

    enabled = True

    def __init__(self, drawn=None):
        self.drawn = [] if drawn is None else drawn

    def texts(self):
        return [text for _, text in self.drawn]

    def __getattr__(self, name):
        parameters = _FUNCTIONS[name].parameters

        def call(*arguments, **keywords):
            assert set(keywords) <= set(parameters.keys())
            assert keywords.get("icon", "NONE") in _ICONS
            self.drawn.append((name, keywords.get("text")))
            if name == "prop":
                arguments[0].path_resolve(arguments[1])
            if name.startswith("operator"):
                module, operator = arguments[0].split(".")
                return _Properties(getattr(getattr(bpy.ops, module), operator).get_rna_type())
            return (Layout(self.drawn), Layout(self.drawn)) if name == "panel" else Layout(self.drawn)

        return call


class _Properties:
    def __init__(self, rna):
        vars(self)["rna"] = rna

    def __setattr__(self, name, value):
        assert name in self.rna.properties


def draw(panel):
    holder = type("Holder", (), {"layout": Layout()})
    if not hasattr(panel, "poll") or panel.poll(bpy.context):
        panel.draw(holder, bpy.context)
    return holder.layout
