"""The text that `list` and `describe` print."""

from typing import Any

from .. import api


def overview() -> list[dict[str, Any]]:
    keys = ("type", "label", "description", "default_preset", "presets")
    return [{key: described[key] for key in keys} for described in map(api.describe, api.types())]


def overview_text() -> str:
    return "\n".join(f"{t['type']}: {t['description']}\n  presets: {', '.join(t['presets'])}" for t in overview())


def value_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, dict):
        return f"{len(value['stops'])} stops"
    return "none" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def range_text(control: dict[str, Any]) -> str:
    if "min" in control:
        return f"{control['min']:,.10g} to {control['max']:,.10g} {control['unit']}".strip()
    return ", ".join(control.get("choices", ())) or control["kind"]


def description_text(described: dict[str, Any]) -> str:
    lines = [
        f"{described['type']}: {described['description']}",
        f"presets: {', '.join(described['presets'])} (default: {described['default_preset']})",
        f"arguments: {', '.join(described['arguments'])}",
    ]
    for section in dict.fromkeys(control["section"] for control in described["controls"]):
        lines += ["", section]
        for control in described["controls"]:
            if control["section"] == section:
                lines.append(f"  {control['name']} = {value_text(control['default'])}  ({range_text(control)})")
                lines.append(f"      {control['description']}")
    return "\n".join(lines)
