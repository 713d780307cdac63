// For the Material Overlay of any mesh. It pushes a copy of the mesh up and draws fire on that.
shader_type spatial;
render_mode unshaded, blend_premul_alpha, depth_draw_never, cull_disabled, fog_disabled, shadows_disabled, world_vertex_coords;

// Height of the mesh's lowest point above its origin. The flames are rooted there.
uniform float foot = $foot;

varying vec3 shell_normal;
$varyings
$functions
void vertex() {
	vec3 on_body = z_up(VERTEX);
	vec3 body_normal = z_up(normalize(NORMAL));
	vec3 body_origin = z_up(MODEL_MATRIX[3].xyz);
	vec3 body_foot = body_origin + vec3(0.0, 0.0, foot);
	$vertex
	$hand_on
	shell_normal = body_normal * ($normal_scale);
	VERTEX = y_up($position);
}

void fragment() {
	bool is_orthogonal = PROJECTION_MATRIX[3][3] > 0.5;
	vec3 to_viewer = z_up(mat3(INV_VIEW_MATRIX) * (is_orthogonal ? vec3(0.0, 0.0, 1.0) : normalize(-VERTEX)));
	float is_far_side = float(!FRONT_FACING);
	vec3 seen_normal = normalize(shell_normal) * (1.0 - 2.0 * is_far_side);
	$fragment
	$surface
}
