import os
import tempfile

# Before bpy is imported, so that no test touches the real preferences or presets.
_RESOURCES = tempfile.TemporaryDirectory()
os.environ["BLENDER_USER_RESOURCES"] = _RESOURCES.name

import shutil  # noqa: E402

import bpy  # noqa: E402
import pytest  # noqa: E402
from hypothesis import HealthCheck, settings  # noqa: E402

import fire_materials as fm  # noqa: E402

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def scene():
    """An empty file, and no user presets."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield bpy.context.scene
    shutil.rmtree(bpy.utils.user_resource("SCRIPTS", path="presets"), ignore_errors=True)


@pytest.fixture
def addon():
    fm.register()
    yield bpy.ops.fire_materials
    fm.unregister()
