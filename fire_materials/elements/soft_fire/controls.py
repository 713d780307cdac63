"""The controls of soft fire."""

from ...core.controls import Controls, Number, Numbers, Ramp

_HEAT = [(0, (0.4, 0.01, 0)), (0.25, (0.9, 0.08, 0)), (0.55, (1, 0.2, 0)), (0.8, (1, 0.45, 0.01)), (1, (1, 0.7, 0.2))]


class HeatControls(Controls):
    """How a flame's mask becomes alpha and colour."""

    colors = Ramp(
        _HEAT,
        "Colour by heat, from the cool edge on the left to the core on the right",
        interpolation="linear",
    )  # fmt: skip
    edge_emission = Number(0.8, 0, 100, "Brightness where the flame is coolest", "Heat")
    core_emission = Number(2.1, 0, 100, "Brightness where the flame is hottest", "Heat")
    core_min = Number(0.2, 0, 2, "Heat starts to rise at this value of the flame's mask", "Heat")
    core_max = Number(1.0, 0, 2, "Heat is full at this value of the mask. Higher gives a smaller core", "Heat")
    folds = Number(0.33, 0, 1, "Brightness of the thin sheets inside the flame", "Heat")
    alpha_min = Number(0.3, 0, 1, "The flame starts to show at this value of its mask", "Alpha")
    alpha_max = Number(0.54, 0, 1, "The flame is solid at this value of its mask. Higher gives a softer edge", "Alpha")
    opacity = Number(1, 0, 1, "How much the flame hides what is behind it", "Alpha")


class NoiseControls(Controls):
    flow_speed = Number(1.2, 0, 20, "Rise of the broad noise, in flame heights a second", "Noise")
    flow_tiling = Numbers((0.65, 0.5), 0.01, 20, "Repeats of the broad noise across and up the flame", "Noise")
    detail_speed = Number(1.9, 0, 20, "Rise of the fine noise, in flame heights a second", "Noise")
    detail_tiling = Numbers((0.55, 0.42), 0.01, 20, "Repeats of the fine noise across and up the flame", "Noise")
    side_drift = Number(0.11, -10, 10, "Sideways speed of the fine noise, in flame widths a second", "Noise")
    detail_amount = Number(0.12, 0, 1, "How much the fine noise adds to the mask", "Noise")
    curl = Number(0.17, 0, 1, "How much the fine noise bends the tongues", "Noise")
