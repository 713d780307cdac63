"""The one exception that callers see, and the wording of a mistyped name."""

from collections.abc import Iterable


class FireMaterialsError(Exception):
    """A request that cannot be carried out. Nothing was changed."""


def unknown(what: str, name: object, choices: Iterable[str]) -> FireMaterialsError:
    """An error that names the nearest valid choice."""
    from difflib import get_close_matches  # Only an error needs it, and enabling the add-on should be quick.

    nearest = get_close_matches(str(name)[:200].lower(), list(choices), n=1, cutoff=0)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return FireMaterialsError(f"Unknown {what} {brief(name)}.{hint}")


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 80 else text[:77] + "..."


def slug(name: object) -> str:
    """A name as people type it ("Toon Fire", "toon-fire") in the form that is stored."""
    return "_".join(str(name).lower().replace("-", " ").split())
