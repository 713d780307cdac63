"""Imports point one way, and shared code knows no single effect."""

import ast
import re

import pytest
import studio

import fire_materials as fm

PACKAGE = studio.ROOT / "fire_materials"
LEVELS = [
    {"graph", "textures", "compat", "errors", "chatter", "working_space"},
    {"scene"},
    {"documents"},
    {"core"},
    {"elements"},
    {"effect_types"},
    {"api"},
    {"ui", "batch", "export"},
]
LEVEL_OF = {name: number for number, names in enumerate(LEVELS) for name in names}
SOURCES = {
    path.relative_to(PACKAGE).with_suffix("").parts: ast.parse(path.read_text(encoding="utf-8"))
    for path in PACKAGE.rglob("*.py")
    if not (path.parent == PACKAGE and path.stem.startswith("__"))
}


def imports(module):
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = (*module[: -node.level], *(node.module.split(".") if node.module else ()))
            yield from ((*base, name.name) for name in node.names)


def test_imports_point_one_way():
    assert len(SOURCES) > 200
    assert not [(m, target) for m in SOURCES for target in imports(m) if LEVEL_OF[target[0]] > LEVEL_OF[m[0]]]


def test_a_type_is_imported_by_nothing_outside_its_folder():
    of_types = [(module, target) for module in SOURCES for target in imports(module) if target[0] == "effect_types"]
    assert of_types and not [(module, target) for module, target in of_types if module[:2] != target[:2]]


def test_the_export_targets_do_not_import_each_other():
    def target_of(module):
        return (
            module[1]
            if module[0] == "export" and len(module) > 2 and (PACKAGE / "export" / module[1]).is_dir()
            else None
        )

    pairs = {(target_of(module), target_of(other)) for module in SOURCES for other in imports(module)}
    assert not [(a, b) for a, b in pairs if a and b and a != b]


@pytest.mark.parametrize("kind", fm.types())
def test_shared_code_never_names_a_type(kind):
    """A type whose name is an everyday word may still be mentioned in a sentence."""
    named = re.compile(rf"{kind}(/\w+)?" if "_" not in kind else rf"(?s).*\b{kind}\b.*")
    assert not [
        (module, node.value)
        for module, tree in SOURCES.items()
        for node in ast.walk(tree)
        if module[0] != "effect_types" and isinstance(node, ast.Constant) and named.fullmatch(str(node.value))
    ]
