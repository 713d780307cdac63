"""Building the asset library, and writing the scene's effects as a recipe."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event

from ..errors import FireMaterialsError
from ..scene import current
from .common import Operator
from .waiting import Patient

_LIBRARY = "Fire Materials"


class FIRE_MATERIALS_OT_write_recipe(Operator):
    """Write this scene's effects as a recipe that the command line can build again"""

    bl_idname = "fire_materials.write_recipe"
    bl_label = "Write Fire Recipe"
    bl_options = set()

    filepath: StringProperty(subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.toml;*.json", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Context, event: Event) -> Any:
        self.filepath = self.filepath or str(Path(bpy.data.filepath or "effects").with_suffix(".toml"))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Context) -> bool:
        """Completes the name while the browser is open, so that its overwrite warning is about the right file."""
        if not Path(self.filepath).name or self.filepath.lower().endswith((".toml", ".json", "/", "\\")):
            return False
        self.filepath += ".toml"
        return True

    def run(self, context: Context) -> list[str]:
        from ..batch import capture

        return capture.write(current.scene(), Path(bpy.path.abspath(self.filepath)))


class FIRE_MATERIALS_OT_build_library(Patient):
    """Write every preset as an asset, and add the library to the Asset Browser. The open file is left alone"""

    bl_idname = "fire_materials.build_library"
    bl_label = "Build Fire Asset Library"
    bl_options = set()

    directory: StringProperty(
        name="Folder", description="Empty for Blender's user data folder", subtype="DIR_PATH", options={"SKIP_SAVE"}
    )

    def run(self, context: Context) -> list[str]:
        from ..batch.background import build_library

        usual = Path(bpy.utils.user_resource("DATAFILES"), "fire_materials", "library")
        folder = Path(bpy.path.abspath(self.directory) or usual).absolute()
        failures = build_library(folder)
        _register_library(context.preferences, folder)
        if failures:
            raise FireMaterialsError(f"The library lacks some presets. {' '.join(failures)}")
        return [f"{_LIBRARY} is in the Asset Browser."]


def _register_library(preferences: Any, folder: Path) -> None:
    libraries = preferences.filepaths.asset_libraries
    if not any(item.path and Path(item.path).resolve() == folder.resolve() for item in libraries):
        # A linked or packed asset could not be edited.
        libraries.new(name=_LIBRARY, directory=str(folder)).import_method = "APPEND"
        preferences.is_dirty = True
