"""Building the asset library, and writing the scene's effects as a recipe."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event

from ..errors import FireMaterialsError
from ..scene import current
from .common import Operator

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


class FIRE_MATERIALS_OT_build_library(Operator):
    """Write every preset as an asset, and add the library to the Asset Browser. The open file is left alone"""

    bl_idname = "fire_materials.build_library"
    bl_label = "Build Fire Asset Library"
    bl_options = set()

    directory: StringProperty(
        name="Folder", description="Empty for Blender's user data folder", subtype="DIR_PATH", options={"SKIP_SAVE"}
    )

    _build: Any = None

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("The library is being built")
        return cls._build is None or not cls._build.is_running

    def _start(self) -> None:
        from ..batch.background import LibraryBuild

        usual = Path(bpy.utils.user_resource("DATAFILES"), "fire_materials", "library")
        type(self)._build = LibraryBuild(Path(bpy.path.abspath(self.directory) or usual).absolute())

    def invoke(self, context: Context, event: Event) -> Any:
        self._start()
        self._timer = context.window_manager.event_timer_add(0.25, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Any:
        if self._build.is_running:
            if event.type == "TIMER":
                context.workspace.status_text_set(f"Building the Fire Materials library. {self._build.progress()}")
            return {"PASS_THROUGH"}
        self._end_modal(context)
        self._started = True
        return self.execute(context) | {"PASS_THROUGH"}

    def cancel(self, context: Context) -> None:
        self._build.stop()
        self._end_modal(context)

    def _end_modal(self, context: Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)

    def run(self, context: Context) -> list[str]:
        if not getattr(self, "_started", False):
            self._start()
        failures = self._build.finish()
        _register_library(context.preferences, self._build.folder)
        if failures:
            raise FireMaterialsError(f"The library lacks some presets. {' '.join(failures)}")
        return [f"{_LIBRARY} is in the Asset Browser."]


def _register_library(preferences: Any, folder: Path) -> None:
    libraries = preferences.filepaths.asset_libraries
    if not any(item.path and Path(item.path).resolve() == folder.resolve() for item in libraries):
        # A linked or packed asset could not be edited.
        libraries.new(name=_LIBRARY, directory=str(folder)).import_method = "APPEND"
        preferences.is_dirty = True
