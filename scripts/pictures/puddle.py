import bpy

import fire_materials as fm
from fire_materials.batch.rendering import Shot, configure
from fire_materials.effect_types.puddle.stage import square
from fire_materials.scene.stage import plain_material

from . import common, dungeon


def _snap(shot: Shot):
    configure(bpy.context.scene, shot)
    return common.denoised()


def dungeon_floor(**values: object):
    """Two torches whose flames are above the frame, and a flame on the floor."""
    dungeon.build()
    for kind, x in (("toon_fire", -2.1), ("flame", 2.1)):
        fm.add(kind, "torch", location=(x, -0.72, 2.3), light_power=260)
    fm.add("flame", "torch", location=(0, -1.2, 0.05), scale=0.8, light_power=60)
    tiles = [item for item in bpy.data.objects if item.name.startswith("floor")]
    common.look_at((0.3, -2.9, 0.2), 5.2, azimuth=8, elevation=20, lens=30)
    bpy.context.scene.frame_set(20)
    return fm.add("puddle", target=tiles, **values)


def rock(**values: object):
    """The rock maps, a torch on the ground, and a night sky."""
    stage = common.empty_stage()
    stage.set_sky((0.1, 0.15, 0.3))
    stage.add_sun(1.0)
    ground = stage.add_object("Ground", square("Ground", 7))
    fm.add("toon_fire", "torch", location=(0.3, 1.9, 0), light_power=250)
    common.look_at((0, 0.9, 0.1), 4, elevation=22, lens=40)
    bpy.context.scene.frame_set(20)
    return fm.add("puddle", target=ground, maps=common.assets / "rock", **values)


def _paving():
    material = plain_material("Paving", (0.2, 0.2, 0.2), 0.8)
    nodes, links = material.node_tree.nodes, material.node_tree.links
    slabs, place = nodes.new("ShaderNodeTexBrick"), nodes.new("ShaderNodeNewGeometry")
    settings = {"Color1": (0.2, 0.19, 0.18, 1), "Color2": (0.11, 0.11, 0.12, 1), "Scale": 0.8, "Mortar Size": 0.008}
    for name, value in settings.items():
        slabs.inputs[name].default_value = value
    links.new(place.outputs["Position"], slabs.inputs["Vector"])
    links.new(slabs.outputs["Color"], next(n for n in nodes if n.type == "BSDF_PRINCIPLED").inputs["Base Color"])
    return material


def _pave_if_meant_for_it(effect) -> None:
    if effect.preset == "wet_pavement":
        effect.remove()
        ground = bpy.data.objects["Stage Ground"]
        ground.data.materials.append(_paving())
        fm.add("puddle", "wet_pavement", target=ground)


def presets() -> None:
    common.preset_sheet("puddle", Shot(size=(400, 260), samples=14, frame=20), 3, _pave_if_meant_for_it)


def _both_engines(name: str, size: tuple[int, int]) -> None:
    bpy.context.scene.eevee.use_shadows = False
    pictures = [common.labelled(_snap(Shot(engine, size, 6)), engine) for engine in ("cycles", "eevee")]
    common.save(common.grid(pictures, 2), name)


def in_the_dungeon() -> None:
    dungeon_floor(seed=6, water_level=0.58)
    _both_engines("puddle-dungeon", (600, 380))


def on_rock() -> None:
    rock(mud_map="height", water_level=0.6, displace=True, relief=0.2, detail="low")
    _both_engines("puddle-rock", (600, 340))


def mud_maps() -> None:
    pictures = []
    for source in ("noise", "height", "occlusion"):
        rock(mud_map=source)
        pictures.append(common.labelled(_snap(Shot(size=(300, 200), samples=10)), source))
    dungeon_floor(mud_map="hollows", water_level=1)
    pictures.append(common.labelled(_snap(Shot(size=(300, 200), samples=10)), "hollows"))
    common.save(common.grid(pictures, 4), "puddle-mud-maps")


def rain() -> None:
    common.on_stage("puddle", "rainstorm", Shot(size=(400, 220), samples=5), loop_seconds=1)
    common.look_at((0, 1.2, 0), 2.4, elevation=24, lens=40)
    frames = []
    for frame in range(1, 25, 2):
        bpy.context.scene.frame_set(frame)
        frames.append(common.snap())
    common.save_clip(frames, "puddle-rain", fps=12)


PICTURES = (presets, in_the_dungeon, on_rock, mud_maps, rain)
