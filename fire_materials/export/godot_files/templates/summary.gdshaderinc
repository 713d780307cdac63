// Mean, variance, least and greatest along one axis, from the same four for each texel.
	vec4 total = vec4(0.0, 0.0, 1.0e4, -1.0e4);
	for (int index = 0; index < $side; index++) {
		vec4 part = value_at(mix(uv, vec3((float(index) + 0.5) / $side.0), $axis));
		total = vec4(total.xy + vec2(part.x, part.y + part.x * part.x) / $side.0, min(total.z, part.z), max(total.w, part.w));
	}
	COLOR = vec4(total.x, max(total.y - total.x * total.x, 0.0), total.zw);
