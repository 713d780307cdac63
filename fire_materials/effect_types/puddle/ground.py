"""Ground materials that the effect builds: generated mud, or a folder of maps. Both are laid from above."""

from functools import cache
from pathlib import Path
from typing import Any

from bpy.types import Material, NodeTree

from ...graph import shading
from ...graph.groups import Graph, Port, group
from ...graph.maths import mix, mix_color, normalize, remap, smoothstep, vector
from ...graph.sources import UserImage, sample
from ...graph.values import Float, Shader, Vector, native, section
from ...scene import parts
from .controls import GROUND, PuddleControls
from .images import MUD, NOISE
from .map_files import find_maps

_SHADER = "ShaderNodeTree"


@cache
def _coordinates() -> Graph:
    """A group with no inputs. The one node inside it holds the control."""

    def scaled(given: dict[str, Any]) -> dict[str, Vector]:
        place = shading.surface("Position")
        # Height shifts the pattern, so that a wall gets a slanted copy instead of streaks.
        slant = (1 - smoothstep(0.3, 0.31, abs(shading.surface("True Normal").z))) * place.z
        return {"UV": (place + vector(slant * 0.8, slant * -0.6)) / given["map_size"]}

    scale = Graph("Ground Scale", "World position in repeats of the maps", PuddleControls.ports(GROUND), scaled)
    return Graph("Ground Coordinates", "Shared by the ground materials of one effect", (), lambda _: scale())


def new_coordinates() -> NodeTree:
    return parts.copy_as_part(parts.Builder().group(_coordinates(), _SHADER))


def _surface(color: Any, roughness: Any, metallic: Any, normal: Vector, height: Any, occlusion: Any) -> dict[str, Any]:
    inputs = {"Base Color": color, "Roughness": roughness, "Metallic": metallic, "Normal": normal}
    shader = Shader(native("ShaderNodeBsdfPrincipled", inputs))
    known = {name: value for name, value in (("height", height), ("occlusion", occlusion)) if value is not None}
    return {"Surface": _with_maps()(shader=shader, **known)["Shader"]}


@cache
def _with_maps() -> Graph:
    """Material wrapping finds a height and an occlusion by these names."""
    ports = [Port("shader", "Shader", Shader), Port("height", "Height", Float), Port("occlusion", "Occlusion", Float)]
    return Graph("Ground Maps", "Offers the maps that shape puddles", ports, lambda given: {"Shader": given["shader"]})


@group("Ground Normal")
def _tilted(slope: Vector) -> Vector:
    """The mesh's normal, tilted by a slope along the world's X and Y."""
    return normalize(slope * (1.0, 1.0, 0.0) + shading.surface("Normal"))


@cache
def _mud() -> Graph:
    def body(given: dict[str, Any]) -> dict[str, Any]:
        uv = given["uv"]
        with section("Two sizes of clod"):
            large, small = sample(MUD, uv * 0.73), sample(MUD, uv * 1.93)
            patches = sample(NOISE, uv * 0.29).alpha
            height = large.alpha * 0.17 + (small.alpha * 0.07 + 0.5)
            normal = _tilted(large.color * -0.24 + small.color * -0.17)
        with section("Colour"):
            stone = large.color.z * 0.6 + small.color.z * 0.4
            earth = mix_color((0.05, 0.027, 0.013), (0.2, 0.12, 0.06), patches * 0.14 + height)
            color = mix_color(earth, (0.23, 0.2, 0.16), stone)
        return {
            "Color": color,
            "Roughness": mix(1.0, 0.65, stone),
            "Normal": normal,
            "Height": height,
            "Occlusion": remap(height, 0.0, 1.0, 0.8, 1.0),
        }

    mud = Graph("Generated Mud", "Clods, creases and grit", [Port("uv", "UV", Vector)], body)

    def wiring(_: object) -> dict[str, Any]:
        color, roughness, normal, height, occlusion = mud(uv=_coordinates()()["UV"]).values()
        return _surface(color, roughness, 0.0, normal, height, occlusion)

    return Graph("Mud", "", (), wiring)


def _mapped(roles: frozenset[str]) -> dict[str, Any]:
    uv = _coordinates()()["UV"]
    maps = {role: sample(UserImage(role), uv).color for role in sorted(roles)}
    grey: dict[str, Any] = {"roughness": 0.7, "metallic": 0.0}
    if "packed" in maps:
        grey = {"occlusion": maps["packed"].x, "roughness": maps["packed"].y, "metallic": maps["packed"].z}
    if "gloss" in maps:
        grey["roughness"] = 1 - Float(maps["gloss"].node)
    grey |= maps
    normal = shading.surface("Normal")
    for role, green in (("normal", 1.0), ("normal_dx", -1.0)):
        if role in maps:
            tangent = maps[role] * (2.0, 2.0 * green, 2.0) + (-1.0, -green, -1.0)
            normal = _tilted(tangent / tangent.z)
    color = maps.get("color", (0.2, 0.2, 0.2))
    return _surface(color, grey["roughness"], grey["metallic"], normal, grey.get("height"), grey.get("occlusion"))


def build(folder: Path | None, coordinates: Any) -> Material:
    """A new material, of mud where there is no folder."""
    if folder is None:
        material = parts.Builder().material(_mud(), "Mud")
        material.diffuse_color = (0.15, 0.095, 0.05, 1)  # type: ignore[assignment]
    else:
        images = {role: parts.load_image(path, is_data=role != "color") for role, path in find_maps(folder).items()}
        material = parts.Builder(images).material(Graph("", "", (), lambda _: _mapped(frozenset(images))), folder.name)
    generic = parts.Builder().group(_coordinates(), _SHADER)
    for node in material.node_tree.nodes:
        if getattr(node, "node_tree", None) == generic:
            node.node_tree = coordinates
    return material
