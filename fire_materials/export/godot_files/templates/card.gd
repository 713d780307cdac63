extends Node3D

## Keeps the flame's time, stands it up, and makes its light pulse with it.

## How much it burns: 0 is out and 1 is full. The light follows.
@export_range(0.0, 1.0) var amount := $amount
## Off, it stands still at [member seconds].
@export var playing := true
@export var seconds := 0.0
## Points up however this node is tilted.
@export var upright := $upright
## In Blender's watts.
@export var light_power := $light_power

@onready var _flame: MeshInstance3D = get_node("Flame")
@onready var _light: OmniLight3D = get_node_or_null("Flame/Light")
@onready var _material: ShaderMaterial = _flame.material_override


func _ready() -> void:
	# Each place gets a pattern of its own, so that copies burn out of step.
	var pattern := _control("pattern") + global_position.dot(Vector3(0.618, 0.414, 0.732))
	_material.set_shader_parameter("pattern", fposmod(pattern, 1.0))


func _process(delta: float) -> void:
	if playing:
		# A shader's numbers would grow too coarse after some hours.
		seconds = fmod(seconds + delta, $period)
	_material.set_shader_parameter("seconds", seconds)
	_material.set_shader_parameter("amount", amount)
	_flame.visible = amount > 0.0
	if upright:
		_flame.global_basis = Basis(Quaternion(global_basis.y.normalized(), Vector3.UP)) * global_basis
	if _light:
		_light.light_energy = _watts() * $energy_per_watt


func _control(uniform: String) -> float:
	return float(_material.get_shader_parameter(uniform))


func _watts() -> float:
	var fps := _control("frame_rate")
	var fps_base := 1.0
	var frame := seconds * fps + 1.0
	$watts
