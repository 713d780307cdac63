extends SceneTree
## Photographs each shot in shots.json, on the first frame that it is drawn.


func _initialize() -> void:
	await process_frame
	for shot: Dictionary in JSON.parse_string(FileAccess.get_file_as_string("res://shots.json")):
		var view := SubViewport.new()
		view.size = Vector2i(shot.size[0], shot.size[1])
		view.own_world_3d = true
		view.transparent_bg = shot.get("transparent", false)
		view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		root.add_child(view)
		var subject := _subject(shot)
		if shot.has("picture"):
			var picture := TextureRect.new()
			picture.texture = ImageTexture.create_from_image(Image.load_from_file(shot.picture))
			view.add_child(picture)
		else:
			view.add_child(_camera(shot.camera))
		view.add_child(subject)
		await RenderingServer.frame_post_draw
		view.get_texture().get_image().save_png(shot.output)
		var light: OmniLight3D = subject.get_node_or_null("Flame/Light")
		FileAccess.open(shot.output + ".txt", FileAccess.WRITE).store_string(str(light.light_energy if light else 0.0))
		await process_frame
		view.free()
	quit()


func _subject(shot: Dictionary) -> Node:
	var loaded := load(shot.main)
	if loaded is Texture2D:
		return _particle(loaded, shot.sheet, shot.cell)
	if loaded is PackedScene:
		var scene: Node = loaded.instantiate()
		scene.playing = false
		scene.seconds = shot.seconds
		scene.amount = shot.get("amount", scene.amount)
		return scene
	var ball := MeshInstance3D.new()
	ball.mesh = SphereMesh.new()
	ball.material_override = StandardMaterial3D.new()
	ball.material_override.albedo_color = Color.BLACK
	ball.material_overlay = loaded
	loaded.set_shader_parameter("seconds", shot.seconds)
	return ball


## One particle that shows a cell, set up as docs/export.md says.
func _particle(texture: Texture2D, sheet: Dictionary, cell: int) -> Node:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_texture = texture
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	if sheet.alpha == "premultiplied":
		material.blend_mode = BaseMaterial3D.BLEND_MODE_PREMULT_ALPHA
	material.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	material.particles_anim_h_frames = sheet.columns
	material.particles_anim_v_frames = sheet.rows
	var quad := QuadMesh.new()
	quad.material = material
	quad.size = Vector2(sheet.size[0], sheet.size[1])
	quad.center_offset = Vector3((0.5 - sheet.pivot[0]) * quad.size.x, (0.5 - sheet.pivot[1]) * quad.size.y, 0)
	var particles := MultiMeshInstance3D.new()
	particles.multimesh = MultiMesh.new()
	particles.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	particles.multimesh.use_custom_data = true
	particles.multimesh.mesh = quad
	particles.multimesh.instance_count = 1
	particles.multimesh.set_instance_transform(0, Transform3D())
	particles.multimesh.set_instance_custom_data(0, Color(0, 0, (cell + 0.5) / (sheet.columns * sheet.rows), 0))
	return particles


func _camera(given: Dictionary) -> Camera3D:
	var camera := Camera3D.new()
	camera.position = Vector3(given.place[0], given.place[2], -given.place[1])
	camera.rotation = Vector3(given.turn[0] - PI / 2, given.turn[2], 0)
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL if given.ortho else Camera3D.PROJECTION_PERSPECTIVE
	camera.size = given.span
	camera.fov = rad_to_deg(given.angle)
	return camera
