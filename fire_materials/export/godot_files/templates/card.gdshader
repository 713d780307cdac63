// The mesh is a strip, which takes the flame's outline and turns to the camera about the flame's axis.
shader_type spatial;
render_mode unshaded, blend_premul_alpha, depth_draw_never, cull_disabled, fog_disabled, shadows_disabled;

varying vec3 card_point;
varying flat vec3 card_outline;
varying flat vec3 card_wind;
varying flat vec3 card_normal;
$functions
void vertex() {
	mat4 to_model = inverse(MODELVIEW_MATRIX);
	vec3 camera_right = z_up(to_model[0].xyz);
	vec3 camera_back = z_up(to_model[2].xyz);
	vec3 camera_place = z_up(to_model[3].xyz);
	vec3 on_strip = vec3(VERTEX.x, VERTEX.z * PI / 2.0, 0.0);
	$vertex
	card_point = $point;
	card_outline = $outline;
	card_wind = $wind;
	card_normal = $normal;
	VERTEX = y_up($position);
}

void fragment() {
	$fragment
	$surface
}
