// The mesh is a unit sphere, which becomes a hull round the flame. The flame is drawn on it facing each ray.
shader_type spatial;
render_mode unshaded, blend_premul_alpha, depth_draw_never, fog_disabled, shadows_disabled;

varying vec3 hull_point;
varying flat vec3 hull_scale;
varying flat vec3 hull_shape;
varying flat vec3 hull_lean;
$functions
void vertex() {
	vec3 on_sphere = z_up(VERTEX);
	$vertex
	hull_point = $position;
	hull_scale = $scale;
	hull_shape = $shape;
	hull_lean = $lean;
	VERTEX = y_up(hull_point * hull_scale);
}

void fragment() {
	mat3 to_model = inverse(mat3(MODEL_MATRIX)) * mat3(INV_VIEW_MATRIX);
	bool is_orthogonal = PROJECTION_MATRIX[3][3] > 0.5;
	vec3 to_viewer = z_up(to_model * (is_orthogonal ? vec3(0.0, 0.0, 1.0) : -VERTEX)) / hull_scale;
	vec3 camera_right = z_up(to_model[0]) / hull_scale;
	$fragment
	$surface
}
