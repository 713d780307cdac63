"""The last step of a fire's material: colour and coverage become an unlit surface."""

from ...graph import shading
from ...graph.groups import group
from ...graph.maths import maximum
from ...graph.values import Color, Float, Shader


@group("Fire Surface")
def fire_surface(color: Color, color_alpha: Float, strength: Float, ink: Color, alpha: Float, *, bare: bool) -> Shader:
    """Unlit colour where there is flame, and nothing elsewhere."""
    clear = shading.transparent()
    # Two mixes, so that Cycles works out no colour where the alpha is zero.
    painted = shading.mix_shader(clear, shading.emission(color * strength + ink, 1.0), color_alpha)
    flame = shading.mix_shader(clear, painted, alpha)
    # Cycles skips the whole flame on the hull's far side, and for light that the lamp already gives.
    skipped = shading.light_path("Is Shadow Ray" if bare else "Is Diffuse Ray")
    return shading.mix_shader(flame, clear, skipped if bare else maximum(skipped, shading.surface("Backfacing")))
