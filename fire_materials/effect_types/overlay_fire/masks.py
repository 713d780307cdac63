"""Where there is flame, on the shell and on a separate flame. A mask rises from about 0.3 at the edge to 1."""

from ...elements.cards import envelope, life
from ...graph import shading
from ...graph.groups import group
from ...graph.maths import dot, fract, maximum, mix, remap, smoothstep
from ...graph.values import Float, Scalar, Vector, section

# Flame heights from one line of roots to the next.
_SOFT_TIER, _TOON_TIER = 1.7, 3.6


@group("Fire Tier")
def _tier(above_foot: Float, spacing: Scalar, wave: Float, shift: Scalar) -> Float:
    """0 on each of the wavy lines that tongues rise from, to 1 under the next. Noise alone gives rootless blotches."""
    waved = (wave - 0.5) * remap(above_foot, 0.0, 1.5, 0.17, 1.7)
    return fract((above_foot + waved) / spacing + shift)


@group("Fire Shell Outline")
def _outline(head_on: Float) -> Float:
    """Rises where the edge of the shell could show."""
    # Smooth and flat normals part near a box's edges, which are never seen edge-on.
    near_edge = 1 - dot(shading.surface("Normal"), shading.surface("True Normal"))
    return near_edge * remap(head_on, 0.6, 0.85, 1.0, 0.0) + smoothstep(0.0, 0.55, head_on, 1.0, 0.0)


def _head_on() -> Float:
    return abs(dot(shading.surface("Normal"), shading.surface("Incoming")))


def _without_lid(mask: Float, rise: Float) -> Float:
    return mask * smoothstep(0.55, 0.9, rise, 1.0, 0.0)


@group("Fire Soft Shell")
def soft_shell(
    noise: Float, wave: Float, burn: Vector, burning: Float, coverage: Float, erosion: Float, fresnel: Float
) -> Float:
    """Tiers of tongues, eroded as the shell rises, where it is seen edge-on, and as the fire dies."""
    rise, above_foot = burn.y, burn.z
    with section("Roots. None starts in the air: the last is where the shell leaves the body"):
        tier = _tier(above_foot, _SOFT_TIER, wave, noise * 0.12)
        fuel = smoothstep(0.0, 0.17, tier) * (1 - tier) * remap(above_foot, 0.8, 2.0, 1.0, 0.85)
        fuel = mix(fuel, (1 - rise) * 0.7, smoothstep(0.0, 0.35, rise))
        fed = noise * (fuel * 0.65 + 0.75) + fuel * 0.25
    with section("Erosion"):
        head_on = _head_on()
        # Flames gather away from the middle, which leaves the body readable.
        upper = remap(above_foot, 0.3, 2.0, 0.1, 0.36) + remap(rise, 0.0, 0.3, 0.0, 0.25)
        middle = head_on * head_on * (1 - coverage) * upper
        thinning = rise * erosion * 0.2 + _outline(head_on) * fresnel + middle + (1 - burning) * 0.8
        # The far side shows only where it rises over the body.
        thinning = shading.surface("Backfacing") * smoothstep(0.0, 0.3, rise, 0.6, 0.03) + thinning
    return _without_lid(fed + (coverage * 0.6 - 0.3) - thinning, rise)


@group("Fire Toon Shell")
def toon_shell(
    noise: Float, wave: Float, burn: Vector, burning: Float, coverage: Float, erosion: Float, fresnel: Float
) -> Float:
    """Whole at the root, then pointed tongues. Few terms follow the normal, since flat bands show each facet."""
    rise = burn.y
    with section("Tongues"):
        tier = _tier(burn.z, _TOON_TIER, wave, 0.07)
        climb = (tier - 0.05) / maximum(coverage * burning * 1.15, 1e-4)
        foot = maximum(smoothstep(0.0, 0.07, tier), abs(burn.z) < 0.5)
        mask = life.rooted(noise, climb + 0.12, 0.42) * (1.12 - climb * 0.75) * foot * (abs(climb) < 2)
    with section("Erosion"):
        thinning = rise * erosion * 0.4 + _outline(_head_on()) * fresnel + shading.surface("Backfacing") * 2
    return _without_lid(mask - thinning, rise)


@group("Fire Lick Mask")
def lick(noise: Float, uv: Vector, belly: Float, taper: Float, *, toon: bool) -> Float:
    """A separate flame."""
    # From above the whole depth of the flame lies along the ray, so it is fuller and has no foot to hide.
    overhead, far_side = smoothstep(0.3, 0.5, belly), shading.surface("Backfacing")
    shape = envelope.gradient(uv, belly, taper, uv.x, 0.33 if toon else 0.25)
    mask = (overhead * 0.1 + life.rooted(noise, uv.y, 0.7 if toon else 0.3)) * shape
    if not toon:
        return mask * smoothstep(-0.25, 0.3, overhead * 0.25 + uv.y) * (1 - far_side)
    # A crisp foot cannot fade, and would look stuck on. On the far side the body hides it. From above the body
    # would hide it all, so there the near side joins in, core first.
    return mask * maximum(far_side, mask > remap(shading.surface("Incoming").z, 0.75, 0.92, 1.1, 0.3))
