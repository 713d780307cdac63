"""An effect's maths as typed expressions, and the back ends that turn them into nodes or text.

Only `to_nodes` and `layout` touch Blender.
"""
