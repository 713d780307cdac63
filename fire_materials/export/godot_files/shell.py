"""Fire on any mesh in Godot: a material that pushes a shell out of it."""

from ...core.portable import Shell
from ...graph.dialects import number
from .bundle import Bundle, fire_fragment

_BODY = {"position": "on_body", "normal": "body_normal", "origin": "body_origin", "foot": "body_foot"}
_SEEN = {"incoming": "to_viewer", "normal": "seen_normal", "true_normal": "seen_normal", "backfacing": "is_far_side"}


def gather(shell: Shell) -> Bundle:
    bundle = Bundle(shell)
    writer = bundle.writer()
    vertex, found = writer.statements(shell.vertex, _BODY)
    parts = {"vertex": vertex, "position": found.pop("position"), "normal_scale": found.pop("normal_scale")}
    varyings = {name: f"shell_{name}" for name in found}
    parts["varyings"] = "\n".join(f"varying vec3 {varying};" for varying in varyings.values())
    parts["hand_on"] = "\n\t".join(f"{varyings[name]} = {value};" for name, value in found.items())
    fixed = {name: _literal(value) for name, value in shell.fixed.items()}
    parts |= fire_fragment(writer, shell.look, fixed | _SEEN | varyings)
    shader = bundle.shader(f"{bundle.stem}.gdshader", writer, "shell.gdshader", foot=f"{shell.foot:.4f}", **parts)
    return bundle.finish(".tres", bundle.document.as_resource("ShaderMaterial", bundle.material(shader, writer)))


def _literal(value: float | tuple[float, float, float]) -> str:
    return f"vec3({', '.join(map(number, value))})" if isinstance(value, tuple) else f"({number(value)})"
