"""An effect's maths as typed expressions, and the back ends that turn them into nodes or text.

Recording needs no Blender data; only `to_nodes` and `layout` write any.
"""
