"""Functions in Godot's shading language that behave as Blender's nodes do."""

# Each comes after those that it calls.
_FUNCTIONS = {
    "safe_divide": "float safe_divide(float a, float b) {\n\treturn b == 0.0 ? 0.0 : a / b;\n}",
    "safe_divide3": """vec3 safe_divide3(vec3 a, vec3 b) {
	return vec3(safe_divide(a.x, b.x), safe_divide(a.y, b.y), safe_divide(a.z, b.z));
}""",
    "safe_mod": "float safe_mod(float a, float b) {\n\treturn b == 0.0 ? 0.0 : a - floor(a / b) * b;\n}",
    "safe_sqrt": "float safe_sqrt(float a) {\n\treturn sqrt(max(a, 0.0));\n}",
    "safe_pow": """// A negative number has only whole powers.
float safe_pow(float a, float b) {
	float sign_of_result = a > 0.0 ? 1.0 : b == floor(b) ? 1.0 - 2.0 * mod(b, 2.0) : 0.0;
	return a == 0.0 ? float(b == 0.0) : pow(abs(a), b) * sign_of_result;
}""",
    "safe_normalize": "vec3 safe_normalize(vec3 a) {\n\treturn a * safe_divide(1.0, length(a));\n}",
    "linear_remap": """float linear_remap(float x, float low, float high, float at_low, float at_high) {
	return mix(at_low, at_high, clamp(safe_divide(x - low, high - low), 0.0, 1.0));
}""",
    "smooth_remap": """float smooth_remap(float x, float low, float high, float at_low, float at_high) {
	return mix(at_low, at_high, smoothstep(0.0, 1.0, safe_divide(x - low, high - low)));
}""",
    "scene_frame": """// Blender's frame 1 is at 0 seconds.
float scene_frame(float p_seconds, float p_rate) {
	return (p_seconds < 0.0 ? TIME : p_seconds) * p_rate + 1.0;
}""",
    "z_up": "// From Godot's axes to Blender's.\nvec3 z_up(vec3 a) {\n\treturn vec3(a.x, -a.z, a.y);\n}",
    "y_up": "// From Blender's axes to Godot's.\nvec3 y_up(vec3 a) {\n\treturn vec3(a.x, a.z, -a.y);\n}",
    "to_srgb": """vec3 to_srgb(vec3 a) {
	return mix(1.055 * pow(max(a, vec3(0.0031308)), vec3(1.0 / 2.4)) - 0.055, a * 12.92, step(a, vec3(0.0031308)));
}""",
    "to_linear": """vec3 to_linear(vec3 a) {
	return mix(pow((max(a, vec3(0.0)) + 0.055) / 1.055, vec3(2.4)), a / 12.92, step(a, vec3(0.04045)));
}""",
}

_PLAIN = "\tvec4 found = textureLod({0}, at, 0.0);"
_CUBIC = """	// A cubic B-spline, from four linear reads.
	vec2 whole = floor(at * texels - 0.5);
	vec2 f = at * texels - 0.5 - whole;
	vec2 g = 1.0 - f;
	vec2 second = f * f * (f * 0.5 - 1.0) + 2.0 / 3.0;
	vec2 near = g * g * g / 6.0 + second;
	vec2 a = (whole - 0.5 + second / near) / texels;
	vec2 b = (whole + 1.5 + f * f * f / 6.0 / (1.0 - near)) / texels;
	vec4 top = mix(textureLod({0}, vec2(b.x, a.y), 0.0), textureLod({0}, a, 0.0), near.x);
	vec4 found = mix(mix(textureLod({0}, b, 0.0), textureLod({0}, vec2(a.x, b.y), 0.0), near.x), top, near.y);"""
_CLIPPED = """	vec2 inside = clamp((0.5 - abs(at - 0.5)) * texels + 0.5, 0.0, 1.0);
	return found * inside.x * inside.y;"""


def needed_by(code: str) -> list[str]:
    needed: list[str] = []
    for name, text in reversed(_FUNCTIONS.items()):
        if f"{name}(" in code:
            needed.insert(0, text)
            code += text
    return needed


def reader(name: str, tile: bool, interpolation: str, extend: bool = False) -> str:
    """An image's uniform, and the function that reads it with Y up."""
    texture, is_clipped, is_cubic = f"{name}_texture", not (tile or extend), interpolation == "Cubic"
    hints = f"filter_{'nearest' if interpolation == 'Closest' else 'linear'}, repeat_{'enable' if tile else 'disable'}"
    lines = [
        f"uniform sampler2D {texture} : {hints};",
        f"vec4 read_{name}(vec3 p_uv) {{",
        "\tvec2 at = vec2(p_uv.x, 1.0 - p_uv.y);",
        *[f"\tvec2 texels = vec2(textureSize({texture}, 0));"] * (is_clipped or is_cubic),
        (_CUBIC if is_cubic else _PLAIN).format(texture),
        _CLIPPED if is_clipped else "\treturn found;",
    ]
    return "\n".join([*lines, "}"])


def ramp_reader(name: str) -> str:
    return f"""uniform sampler2D {name}_texture : filter_linear, repeat_disable;
vec4 read_{name}(float p_position) {{
	return textureLod({name}_texture, vec2(p_position, 0.5), 0.0);
}}"""
