"""Rewrites each effect page's tables of presets and controls from their declarations."""

import re
from pathlib import Path

import fire_materials as fm
from fire_materials.batch.listing import range_text, value_text
from fire_materials.core import registry

DOCS = Path(__file__).resolve().parent.parent / "docs"


def presets_table(kind: str) -> str:
    shelf = registry.named(kind).presets()
    rows = [f"| `{name}` | {shelf.description(name)} |" for name in shelf.built_in()]
    return "\n".join(["| Preset | Look |", "|---|---|", *rows])


def controls_table(kind: str) -> str:
    controls = fm.describe(kind)["controls"]
    lines = ["Controls marked * are names, or change which nodes exist, so they take no keyframes."]
    for section in dict.fromkeys(control["section"] for control in controls):
        lines += ["", f"| {section} | Default | Range | What it does |", "|---|---|---|---|"]
        lines += [
            f"| `{c['name']}` | {value_text(c['default'])} | {range_text(c)}{'' if c['keyframes'] else ' *'} "
            f"| {c['description']} |"
            for c in controls
            if c["section"] == section
        ]
    return "\n".join(lines)


def main() -> None:
    for kind in fm.types():
        page = DOCS / f"{kind.replace('_', '-')}.md"
        if page.exists():
            text = page.read_text(encoding="utf-8")
            for name, table in (("presets", presets_table(kind)), ("controls", controls_table(kind))):
                block = f"<!-- {name} -->\n{table}\n<!-- /{name} -->"
                text = re.sub(rf"(?s)<!-- {name} -->.*<!-- /{name} -->", lambda _, block=block: block, text)
            page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
