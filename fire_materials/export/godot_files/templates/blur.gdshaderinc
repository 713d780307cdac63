$statements
	// A Gaussian along one axis. The radius is three standard deviations.
	float radius = max(dot($radius, $axis), 0.01);
	int reach = int(ceil(radius * $reach));
	vec4 total = vec4(0.0);
	float weights = 0.0;
	for (int offset = -reach; offset <= reach; offset++) {
		float weight = exp(-4.5 * float(offset * offset) / (radius * radius));
		total += value_at(uv + $axis * float(offset) / $side.0) * weight;
		weights += weight;
	}
	COLOR = total / weights;
