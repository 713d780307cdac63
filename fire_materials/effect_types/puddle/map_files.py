"""Recognises the PBR maps in a folder by the endings of their names."""

import re
from pathlib import Path

from ...errors import FireMaterialsError

# For each role, its spellings without separators. The earlier one wins where a folder has both.
_SPELLINGS = {
    "color": "basecolor basecolour albedo diffuse color colour diff col",
    "normal_dx": "normaldx normaldirectx nordx nrmdx",
    "normal": "normalgl normalopengl normalogl norgl nrmgl normal normals norm nor nrm",
    "roughness": "roughness rough",
    "gloss": "glossiness smoothness gloss",
    "height": "displacement height disp bump",
    "occlusion": "ambientocclusion occlusion ao",
    "metallic": "metalness metallic metal",
    "packed": "arm orm",
}
_SUFFIXES = (".png", ".exr", ".tif", ".tiff", ".jpg", ".jpeg", ".webp", ".tga", ".bmp")
# What follows a role in a name: a resolution, a format, a bit depth, a variant or a copy's number.
_TRAILER = re.compile(r"(\s+(\d+(k|px|bit)?|\d+x\d+|var\d*|png|jpe?g|exr|tiff?|map|copy))+$")
# A shorter spelling has to be a word of its own, or "farm" would be a packed map.
_SHORTEST_ENDING = 6


def _role(path: Path) -> tuple[str, int] | None:
    """With the rank of its spelling."""
    words = _TRAILER.sub("", re.sub(r"[\W_]+", " ", path.stem.lower()).strip()).removesuffix("map").split()
    endings = {"".join(words[start:]) for start in range(len(words))}
    for role, spellings in _SPELLINGS.items():
        for rank, spelling in enumerate(spellings.split()):
            if spelling in endings or (len(spelling) >= _SHORTEST_ENDING and "".join(words).endswith(spelling)):
                return role, rank
    return None


def find_maps(folder: Path) -> dict[str, Path]:
    """Files by role. A Poly Haven download keeps its maps in `textures`, so that is searched too."""
    try:
        files = list(folder.iterdir())
        files += [file for sub in files if sub.name.lower() == "textures" and sub.is_dir() for file in sub.iterdir()]
    except OSError as error:
        raise FireMaterialsError(f"Cannot read the folder {folder}: {error.strerror}.") from error
    images = (file for file in files if file.suffix.lower() in _SUFFIXES and not file.name.startswith("."))
    known = [
        (role[1], _SUFFIXES.index(f.suffix.lower()), f.name.lower(), role[0], f) for f in images if (role := _role(f))
    ]
    found = {role: file for *_, role, file in sorted(known, reverse=True)}
    if not found:
        raise FireMaterialsError(f"{folder} holds no PBR maps. Names should end like Color, NormalGL, diff or rough.")
    for lesser, better in (("normal_dx", "normal"), ("gloss", "roughness")):
        if better in found:
            found.pop(lesser, None)
    return found
