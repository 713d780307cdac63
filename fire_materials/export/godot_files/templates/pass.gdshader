shader_type canvas_item;
render_mode unshaded, blend_disabled;
$functions
vec4 value_at(vec3 uv) {
	$value
	return vec4(vec3($color), $alpha);
}

void fragment() {
	vec3 uv = vec3(UV.x, 1.0 - UV.y, 0.0);
	$kernel
}
