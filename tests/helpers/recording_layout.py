"""Blender draws no panels without a window. This stands in for a layout, and checks each call against its API."""

import bpy

_FUNCTIONS = bpy.types.UILayout.bl_rna.functions
_ICONS = _FUNCTIONS["label"].parameters["icon"].enum_items


class Layout:
    """Every subpanel is open. `drawn` collects (function, text) for the whole tree."""

    enabled = True

    def __init__(self, parent=None):
        self.drawn = parent.drawn if parent else []
        self.menus = parent.menus if parent else {}
        self.buttons = parent.buttons if parent else {}
        self.strings = dict(parent.strings) if parent else {}

    def open(self, text):
        """Draws the menu that shows this text, with the context that Blender would give it."""
        name, strings = self.menus[text]
        return draw(getattr(bpy.types, name), _Context(strings))

    def click(self, text):
        operator, properties = self.buttons[text]
        operator(**properties.given)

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
            if name == "context_string_set":
                self.strings[arguments[0]] = arguments[1]
            if name == "menu":
                self.menus[keywords.get("text") or getattr(bpy.types, arguments[0]).bl_label] = (
                    arguments[0],
                    dict(self.strings),
                )
            if name.startswith("operator"):
                module, function = arguments[0].split(".")
                operator = getattr(getattr(bpy.ops, module), function)
                properties = _Properties(operator.get_rna_type())
                self.buttons[keywords.get("text")] = operator, properties
                return properties
            return (Layout(self), Layout(self)) if name == "panel" else Layout(self)

        return call


class _Properties:
    def __init__(self, rna):
        vars(self).update(rna=rna, given={})

    def __setattr__(self, name, value):
        assert name in self.rna.properties
        self.given[name] = value


class _Context:
    def __init__(self, strings):
        vars(self).update(strings)

    def __getattr__(self, name):
        return getattr(bpy.context, name)


def draw(panel, context=bpy.context):
    holder = type("Holder", (), {"layout": Layout()})
    if not hasattr(panel, "poll") or panel.poll(context):
        panel.draw(holder, context)
    return holder.layout
