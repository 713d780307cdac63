"""What wrapping could disturb."""

import bpy
import studio


def marks(data):
    return [key for key, _ in data.items() if key.startswith("fire_materials")]


def _role(node):
    return (node.target, node.is_active_output) if node.type == "OUTPUT_MATERIAL" else ()


def state():
    """All that wrapping could disturb."""
    trees = {
        m.name: (
            sorted((n.name, tuple(n.location), tuple(n.keys()), _role(n)) for n in m.node_tree.nodes),
            sorted((k.from_node.name, k.to_node.name, k.to_socket.identifier) for k in m.node_tree.links),
            m.node_tree.animation_data is None,
            marks(m),
        )
        for m in bpy.data.materials
    }
    slots = {
        o.name: ([(s.link, s.name) for s in o.material_slots], o.modifiers.keys(), marks(o), marks(o.data or {}))
        for o in bpy.data.objects
    }
    return studio.inventory(), trees, slots
