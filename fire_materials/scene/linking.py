"""Data from other files. Python may write to it, but Blender drops what it cannot save, without a word."""

from typing import Any

from ..errors import FireMaterialsError


def is_own(data: Any) -> bool:
    """Whether every change to this data-block is saved. An override keeps only some values."""
    return data.is_editable and data.override_library is None


def require_own(data: Any) -> None:
    if not is_own(data):
        raise refusal(data)


def refusal(data: Any) -> FireMaterialsError:
    name = "Its material" if data.is_embedded_data else repr(data.name)
    state = "is linked from another file" if data.library else "is a library override, which would not keep this"
    return FireMaterialsError(f"{name} {state}. Make it local to change it.")


def local_copy(data: Any) -> Any:
    """A plain copy of an override is an override too."""
    copy = data.copy()
    return copy.make_local(clear_liboverride=True) if copy.override_library else copy
