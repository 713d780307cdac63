"""Blender's own exporters, with effects in the scene."""

import json
import re

import bpy
import numpy as np
import pytest
import studio
import yard
from odd_materials import feed, node

import fire_materials as fm


def exported(form, folder):
    """What the file says of the selected object's material."""
    path = folder / f"model.{form}"
    if form == "gltf":
        bpy.ops.export_scene.gltf(filepath=str(path), export_format="GLTF_SEPARATE", use_selection=True)
        [material] = json.loads(path.read_text())["materials"]
        return material | {"name": ""}
    if form == "obj":
        bpy.ops.wm.obj_export(filepath=str(path), export_selected_objects=True)
        return path.with_suffix(".mtl").read_text().partition("newmtl")[2].splitlines()[1:]
    bpy.ops.export_scene.fbx(filepath=str(path), use_selection=True)
    data = path.read_bytes()
    return b"bricks" in data, re.findall(rb"(?s)(?:Diffuse|Emissive)Color.{50}", data)


@pytest.mark.filterwarnings("ignore:Setting the shape on a NumPy array")
@pytest.mark.parametrize("form", ["gltf", "obj", "fbx"])
@pytest.mark.parametrize("is_textured", [False, True])
def test_a_model_exports_as_it_did_before_its_layers(form, is_textured, tmp_path):
    glow = {"emission_color": (0, 0, 1, 1), "emission_strength": 0.5}
    material = studio.principled(base_color=(0.1, 0.5, 0.2, 1), roughness=0.3, metallic=0.25, **glow)
    item, tree = studio.plane(1, material), material.node_tree
    if is_textured:
        image = studio.image(np.full((2, 2), 0.4), "bricks")
        image.save(filepath=str(tmp_path / "bricks.png"))
        texture = node(tree, "TexImage", image=bpy.data.images.load(str(tmp_path / "bricks.png")))
        feed(next(n for n in tree.nodes if n.type == "BSDF_PRINCIPLED").inputs[0], texture.outputs[0])
    studio.select(item)
    before = exported(form, tmp_path)
    assert before
    for kind, options in (("puddle", {}), ("overlay_fire", {"char": True}), ("toon_surface", {"outline": False})):
        fm.add(kind, target=item, **options)
        studio.select(item)
        assert exported(form, tmp_path) == before, kind


@pytest.mark.parametrize("kind", fm.types())
def test_gltf_does_not_search_an_effects_nodes(kind, tmp_path, monkeypatch):
    """The exporter reads a socket's links at each step of its search, which has no memory."""
    yard.build()
    effect = yard.add(kind)
    if "light" in effect.values():
        studio.plane(1, effect.material)
    steps, links = [], bpy.types.NodeSocket.links

    def counted(socket):
        steps.append(None)
        assert len(steps) < 5000
        return links.fget(socket)

    monkeypatch.setattr(bpy.types.NodeSocket, "links", property(counted))
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "yard.glb"), export_apply=True)
    assert steps and (tmp_path / "yard.glb").stat().st_size
