"""Live shaders, loaded in the real Godot and compared with Blender's Standard render of the same instant."""

from math import pi

import bpy
import compositor_studio
import flipbook_player
import godot_stage
import numpy as np
import pytest
import studio

import fire_materials as fm
from fire_materials import export

SIZE = 160
FRAME = 38


def assert_alike(godot, blender, what, overlap=0.95, error=5):
    """Over black. The colour error counts only where there is something to see."""
    masks = [picture[..., :3].max(axis=-1) > 0.1 for picture in (godot, blender)]
    assert studio.overlap(*masks) >= overlap, what
    assert np.abs(godot - blender)[masks[0] | masks[1], :3].mean() * 255 < error, what


def ripples():
    u, v = compositor_studio.uv(32, 32)
    return studio.image(0.6 + 0.3 * np.sin(u * 4 * pi) * np.cos(v * 2 * pi + 1))


def blob():
    u, v = compositor_studio.uv(32, 32)
    return studio.image((1.3 - 3 * np.hypot(u - 0.4, v - 0.35)).clip(0, 1))


@pytest.mark.release
def test_cards_and_their_lights_match_blender(tmp_path):
    cases = [(kind, preset, {}) for kind in ("toon_fire", "flame") for preset in fm.presets(kind)]
    cases += [
        ("toon_fire", "torch", {"noise_1": ripples, "mask": blob, "facing": False, "name": 'a "b" $c ${d} */'}),
        ("toon_fire", "pixel", {"noise_2": ripples, "mask": blob, "loop_seconds": 1}),
        ("flame", "torch", {"wind": (0.4, -0.2), "amount": 0.6, "detail": "hero"}),
    ]
    shots, wanted = [], []
    for number, (kind, preset, values) in enumerate(cases):
        values = {name: value() if callable(value) else value for name, value in values.items()}
        fire = fm.add(kind, preset, embers=False, smoke=False, **values)
        height = max(fire["height"], fire["width"])
        view = {"azimuth": number * 50, "elevation": number % 4 * 15, "ortho": number % 3 == 0}
        studio.camera((0, 0, fire["height"] / 2), height * 1.2, distance=height * 4, **view)
        exported = export.godot(fire, tmp_path / "effects" / str(number))
        shots.append(godot_stage.shot(tmp_path, exported, FRAME, (SIZE, SIZE)))
        wanted.append((studio.render(FRAME, size=SIZE, view="Standard", transparent=False), studio.lights()[0][0]))
        fire.remove()
    for renderer, some in (("gl_compatibility", slice(None)), ("forward_plus", slice(-2, None))):
        found = godot_stage.photograph(tmp_path, shots[some], renderer)
        for case, (godot, energy), (blender, watts) in zip(cases[some], found, wanted[some], strict=True):
            assert_alike(godot, blender, (renderer, case))
            assert energy == pytest.approx(watts / (4 * pi * pi), rel=0.01), case


@pytest.mark.release
def test_screen_burns_match_blender(tmp_path):
    size = (SIZE * 3 // 2, SIZE)
    u, v = compositor_studio.uv(*size)
    compositor_studio.show(np.dstack([u * 0.7 + 0.05, v * 0.5 + 0.1, (u * 9 % 1) * 0.4, np.ones_like(u)]))
    picture = studio.image(studio.render(size=size, view="Standard"))
    export.images.save(export.images.pixels_of(picture), tmp_path / "picture.png")
    cases = [(preset, {"amount": 0.25 + 0.08 * n}) for n, preset in enumerate(fm.presets("screen_burn"))]
    cases += [("paper_edges", {"mask": blob(), "reveal": ripples(), "lean": 0.5, "amount": 0.3})]
    shots, wanted = [], []
    for number, (preset, values) in enumerate(cases):
        burn = fm.add("screen_burn", preset, **values)
        wanted.append(studio.render(FRAME, size=size, view="Standard"))
        # Exported unburnt, so that the match also shows that the amount is live.
        burn["amount"] = 0
        exported = export.godot(burn, tmp_path / str(number))
        more = {"picture": str(tmp_path / "picture.png"), "amount": values["amount"]}
        shots.append(godot_stage.shot(tmp_path, exported, FRAME, size, **more))
        burn.remove()
    found = godot_stage.photograph(tmp_path, shots, "forward_plus")
    for case, (godot, _), blender in zip(cases, found, wanted, strict=True):
        assert_alike(godot, blender, case)


@pytest.mark.release
def test_overlay_fire_is_like_blenders_shell(tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.5)
    ball = bpy.context.object
    ball.data.materials.append(studio.principled(base_color=(0, 0, 0, 1)))
    studio.camera((0, 0, 0.3), 2)
    shots, wanted = [], []
    for number, values in enumerate([{}, {"style": "toon", "wind": (0.3, 0)}]):
        fire = fm.add("overlay_fire", target=ball, licks=0, light=False, **values)
        shots.append(godot_stage.shot(tmp_path, export.godot(fire, tmp_path / str(number)), FRAME, (SIZE, SIZE)))
        wanted.append(studio.render(FRAME, size=SIZE, view="Standard", transparent=False))
        fire.remove()
    for (godot, _), blender in zip(godot_stage.photograph(tmp_path, shots, "forward_plus"), wanted, strict=True):
        assert_alike(godot, blender, "overlay", overlap=0.8, error=30)


@pytest.mark.release
def test_a_flipbook_imported_as_the_docs_say_matches_blender(tmp_path):
    studio.camera((0, 0, 0.6), 1.6)
    cases = [(kind, alpha) for kind in ("toon_fire", "flame") for alpha in ("straight", "premultiplied")]
    shots, wanted = [], []
    for kind, alpha in cases:
        fire = fm.add(kind, loop_seconds=1, name=f"{kind} {alpha}")
        sheet = flipbook_player.describe(exported := export.flipbook(fire, tmp_path, frames=8, size=1024, alpha=alpha))
        [image] = sheet["images"]
        bleeding = "process/fix_alpha_border=false" if alpha == "premultiplied" else ""
        (tmp_path / f"{image}.import").write_text(f'[remap]\nimporter="texture"\n[params]\n{bleeding}\n')
        shots.append(godot_stage.shot(tmp_path, exported, 1, (SIZE, SIZE), main=f"res://{image}", sheet=sheet, cell=5))
        wanted.append(studio.render(1 + 5 * 3, size=SIZE, samples=16, view="Standard", transparent=False))
        fire.remove()
    godot_stage.run(tmp_path, "--headless", "--import")
    for case, (godot, _), blender in zip(
        cases, godot_stage.photograph(tmp_path, shots, "forward_plus"), wanted, strict=True
    ):
        assert_alike(godot, blender, case)


@pytest.mark.release
def test_the_editor_imports_every_export(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    effects = [
        fm.add("overlay_fire", target=bpy.context.object),
        fm.add("flame", name="Flamme à gaz"),
        fm.add("screen_burn"),
    ]
    *_, burn = (export.godot(effect, tmp_path / "fire effects") for effect in effects)
    godot_stage.run(tmp_path, "--headless", "--import")
    assert burn.main.with_suffix(".gdshader.uid").exists()


def test_uniforms_have_the_controls_names_ranges_and_values(tmp_path):
    exported = export.godot(fm.add("toon_fire", speed=2.5, seed=7), tmp_path)
    source = exported.main.with_suffix(".gdshader").read_text()
    assert "uniform float speed : hint_range(0.0, 20.0) = 2.5;" in source
    assert "uniform int seed : hint_range(0, 99999) = 7;" in source
    assert exported.files == sorted(path for path in tmp_path.rglob("*") if path.is_file())


def test_an_edited_burn_is_refused(tmp_path):
    burn = fm.add("screen_burn")
    before = studio.inventory()
    assert export.godot(burn, tmp_path).main.exists() and studio.inventory() == before
    next(node for node in bpy.data.node_groups["Burn Paper"].nodes if node.type == "MATH").mute = True
    with pytest.raises(fm.FireMaterialsError, match="edited by hand"):
        export.godot(burn, tmp_path)
