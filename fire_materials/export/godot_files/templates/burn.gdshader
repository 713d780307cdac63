// Burns whatever was drawn before it. The scene's script hands these uniforms on to the small passes that it reads.
shader_type canvas_item;
render_mode unshaded, blend_disabled;

uniform sampler2D screen_texture : hint_screen_texture, filter_nearest, repeat_disable;
/** Whether the canvas holds linear colours. The script sets it. */
uniform bool linear_canvas = false;
$functions
void fragment() {
	vec3 uv = vec3(UV.x, 1.0 - UV.y, 0.0);
	vec4 screen = textureLod(screen_texture, SCREEN_UV, 0.0);
	vec3 picture = linear_canvas ? screen.rgb : to_linear(screen.rgb);
	$fragment
	vec3 burnt = $color;
	COLOR = vec4(linear_canvas ? burnt : to_srgb(burnt), $alpha);
}
