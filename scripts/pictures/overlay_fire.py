import bpy

import fire_materials as fm
from fire_materials.batch.rendering import Shot, configure

from . import common

_SPARE_GEAR = ("Offhand", "Badge", "Rectangle", "Spike", "2H", "Icosphere")
_SUBJECTS = {
    "knight.glb": ((0, 0, 1.5), 5.6),
    "dungeon/crates_stacked.glb": ((0, 0, 1.5), 6.4),
    "dungeon/barrel_large.glb": ((0, 0, 1.5), 5.8),
    "ship/dutch_ship_medium_1k.gltf": ((0, 0, 12), 46),
}


def running_knight(action: str = "Running_A"):
    """The knight's armature, running on the spot."""
    imported = common.import_asset("knight.glb")
    for item in imported:
        item.hide_render = item.hide_viewport = any(word in item.name for word in _SPARE_GEAR)
    [rig] = (item for item in imported if item.type == "ARMATURE")
    rig.animation_data.action = None
    rig.animation_data.nla_tracks.new().strips.new("Run", 0, bpy.data.actions[action]).repeat = 10
    return rig


def _subject(name: str) -> list:
    """On a stage at dusk."""
    stage = common.empty_stage()
    stage.add_floor()
    stage.add_sun(1.2)
    stage.set_sky((0.03, 0.04, 0.07))
    bpy.context.scene.frame_set(6)
    return [running_knight()] if name == "knight.glb" else common.import_asset(name)


def presets() -> None:
    def same_view(fire) -> None:
        middle, _ = fire.place_now()
        size = fire["body_size"]
        common.look_at((middle.x, middle.y, middle.z + size * 0.38), size * 4.9, -4, 12)

    common.preset_sheet("overlay_fire", Shot(size=(290, 290), samples=16, frame=20), 5, same_view)


def subjects() -> None:
    pictures = []
    for name, (centre, distance) in _SUBJECTS.items():
        fm.add("overlay_fire", target=_subject(name))
        for engine in ("cycles", "eevee"):
            configure(bpy.context.scene, Shot(engine, (250, 280), 16))
            bpy.context.scene.eevee.use_shadows = False
            for azimuth, elevation in ((0, 4), (40, 28), (20, 86)):
                common.look_at(centre, distance, azimuth, elevation)
                pictures.append(common.labelled(common.snap(), engine))
    common.save(common.grid(pictures, 6), "overlay-fire-subjects")


def knight() -> None:
    [rig] = _subject("knight.glb")
    scene = bpy.context.scene
    scene.frame_end = 72
    rig.driver_add("location", 1).driver.expression = "frame * -0.13"
    timing = {"ignite_frame": 6, "lead_in": 12, "extinguish_frame": 52, "lead_out": 14}
    fm.add("overlay_fire", target=rig, char=True, char_amount=0.45, **timing).bake_trail()
    configure(scene, Shot(size=(400, 360), samples=6))
    frames = []
    for frame in range(1, 73, 2):
        scene.frame_set(frame)
        common.look_at((0, frame * -0.13 + 0.2, 1.6), 6.4, azimuth=55, elevation=8)
        frames.append(common.denoised())
    common.save_clip(frames, "overlay-fire-knight", fps=12)


def options() -> None:
    pictures = []
    for label, controls in {
        "char": {"char": True, "char_amount": 0.8, "coverage": 0.15, "licks": 0.4},
        "burning away": {"char_burn_away": 0.5, "char_amount": 0.3, "coverage": 0.1, "licks": 0.3},
        "spreading": {"spreading": True, "spread_radius": 0.7, "coverage": 0.7},
        "on bones": {"method": "bones"},
        "cartoon": {"preset": "cartoon"},
    }.items():
        fm.add("overlay_fire", target=_subject("knight.glb"), **controls)
        configure(bpy.context.scene, Shot(size=(290, 360), samples=20))
        common.look_at((0, 0, 1.5), 4.8, azimuth=25)
        pictures.append(common.labelled(common.snap(), label))
    common.save(common.grid(pictures, 5), "overlay-fire-options")


PICTURES = (presets, subjects, knight, options)
