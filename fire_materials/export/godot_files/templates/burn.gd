extends CanvasLayer

## Burns all that is drawn below this layer. Tween [member amount]; the other controls are on Picture's material.

## How much has burnt: 0 is untouched and costs nothing, and 1 is gone.
@export_range(0.0, 1.0) var amount := $amount
## Off, the flames stand still at [member seconds].
@export var playing := true
@export var seconds := 0.0

@onready var _picture: ColorRect = get_node("Picture")
@onready var _material: ShaderMaterial = _picture.material
@onready var _passes := find_children("*", "SubViewport", false)
var _handed_on := {}


func _ready() -> void:
	for source: SubViewport in _passes:
		_material.set_shader_parameter(source.name + "_texture", source.get_texture())
		_hand_on(source.name + "_texture", source.get_texture())
	var is_compatibility := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	_material.set_shader_parameter("linear_canvas", get_viewport().use_hdr_2d and not is_compatibility)
	for uniform in _material.shader.get_shader_uniform_list():
		_handed_on[uniform.name] = null


func _process(delta: float) -> void:
	if playing:
		# A shader's numbers would grow too coarse after some hours.
		seconds = fmod(seconds + delta, $period)
	_picture.visible = amount > 0.0
	_material.set_shader_parameter("seconds", seconds)
	_material.set_shader_parameter("amount", amount)
	_material.set_shader_parameter("screen_size", _picture.size * get_viewport().get_final_transform().get_scale())
	for source: SubViewport in _passes:
		source.render_target_update_mode = SubViewport.UPDATE_ONCE if _picture.visible else SubViewport.UPDATE_DISABLED
	for uniform: String in _handed_on:
		var value: Variant = _material.get_shader_parameter(uniform)
		if not is_same(value, _handed_on[uniform]):
			_handed_on[uniform] = value
			_hand_on(uniform, value)


func _hand_on(uniform: String, value: Variant) -> void:
	for source: SubViewport in _passes:
		source.get_child(0).material.set_shader_parameter(uniform, value)
