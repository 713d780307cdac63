ALPHA = $alpha;
	vec3 emitted = ($color) * ALPHA;
	// The Compatibility renderer takes and blends sRGB colours.
	ALBEDO = OUTPUT_IS_SRGB ? to_srgb(emitted) : emitted;
