"""Rewrites the docs' tables of presets, controls and stored data from their declarations."""

import importlib
import pkgutil
import re
from pathlib import Path

import fire_materials as fm
from fire_materials.batch.listing import range_text, value_text
from fire_materials.core import registry
from fire_materials.scene import stamps

DOCS = Path(__file__).resolve().parent.parent / "docs"


def presets_table(kind: str) -> str:
    store = registry.named(kind).presets()
    rows = [f"| `{name}` | {store.description(name)} |" for name in store.built_in()]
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


def fields_table() -> str:
    rows = ["| On | Field | Holds |", "|---|---|---|"]
    for record in sorted(stamps.Record.__subclasses__(), key=lambda record: record.__doc__ or ""):
        for number, field in enumerate(record.fields.values()):
            rows.append(f"| {'' if number else (record.__doc__ or '').rstrip('.')} | `{field.key}` | {field.meaning} |")
    return "\n".join(rows)


def beside_table() -> str:
    rows = [f"| `{key}` | {meaning} |" for key, meaning in sorted(stamps.BESIDE.items())]
    return "\n".join(["| Property | Holds |", "|---|---|", *rows])


def pages() -> dict[Path, str]:
    """Each page that has tables, as it should be."""
    blocks = {kind: {"presets": presets_table(kind), "controls": controls_table(kind)} for kind in fm.types()}
    for module in pkgutil.walk_packages(fm.__path__, "fire_materials."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    blocks["stored_data"] = {"fields": fields_table(), "beside": beside_table()}
    texts = {}
    for topic, tables in blocks.items():
        page = DOCS / f"{topic.replace('_', '-')}.md"
        texts[page] = page.read_text(encoding="utf-8")
        for name, table in tables.items():
            block = f"<!-- {name} -->\n{table}\n<!-- /{name} -->"
            texts[page] = re.sub(rf"(?s)<!-- {name} -->.*<!-- /{name} -->", lambda _, block=block: block, texts[page])
    return texts


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
