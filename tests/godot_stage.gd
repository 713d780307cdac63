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


func _camera(given: Dictionary) -> Camera3D:
	var camera := Camera3D.new()
	camera.position = Vector3(given.place[0], given.place[2], -given.place[1])
	camera.rotation = Vector3(given.turn[0] - PI / 2, given.turn[2], 0)
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL if given.ortho else Camera3D.PROJECTION_PERSPECTIVE
	camera.size = given.span
	camera.fov = rad_to_deg(given.angle)
	return camera
