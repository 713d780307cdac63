"""The last step of a fire's material: colour and coverage become an unlit surface."""

from typing import Literal

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import maximum
from ...graph.values import Color, Float, Scalar, Shader

Form = Literal["sheet", "bright sheet", "solid"]
"""What the material is on: a two-sided surface, or an object that blocks light.

A bright sheet is also hidden from the rays that fog scatters, where it would make fireflies.
"""


def unless_skipped(surface: Shader, form: Form) -> Shader:
    """Cycles skips the whole surface for light that the lamp already gives."""
    if form == "solid":
        return surface
    if form == "bright sheet":
        camera, glossy, refracted = (
            shading.light_path(f"Is {ray} Ray") for ray in ("Camera", "Glossy", "Transmission")
        )
        return shading.mix_shader(shading.transparent(), surface, maximum(maximum(camera, glossy), refracted))
    other = shading.light_path("Is Shadow Ray")
    return shading.mix_shader(surface, shading.transparent(), maximum(shading.light_path("Is Diffuse Ray"), other))


def emitted(color: Color, strength: Float, ink: Color) -> Color:
    return color * strength + ink


@group("Fire Surface")
def fire_surface(color: Color, color_alpha: Scalar, strength: Float, ink: Color, alpha: Float, *, form: Form) -> Shader:
    """Unlit colour where there is flame, and nothing elsewhere."""
    # Two mixes, so that Cycles works out no colour where the alpha is zero.
    painted = shading.mix_shader(
        shading.transparent(), shading.emission(emitted(color, strength, ink), 1.0), color_alpha
    )
    return unless_skipped(shading.mix_shader(shading.transparent(), painted, alpha), form)
