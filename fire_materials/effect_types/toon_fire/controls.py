"""The toon fire's controls."""

from ...core.controls import Color, Integer, Number, Numbers, Option, Picture, Ramp
from ...elements.cards.controls import CardControls


class ToonControls(CardControls):
    colors = Ramp(
        [(0, (0.66, 0.01, 0)), (0.22, (0.88, 0.145, 0)), (0.45, (1.1, 0.55, 0)), (0.66, (3.4, 2.5, 0.35))],
        "The bands, from the flame's edge on the left to its core on the right",
        interpolation="constant",
    )
    brightness = Number(1, 0, 100, "Emission of the flame itself. Far above 1, AgX turns it pale", "Style")
    cutoff = Number(0.41, 0.001, 0.99, "Heat below this is not drawn. Higher gives a thinner flame", "Style")
    outline = Number(0, 0, 1, "Width of a line round the flame", "Style")
    outline_color = Color((0.12, 0.004, 0.004), "Colour of the outline", "Style")
    pixel_art = Option(False, "Draws the flame in square pixels", "Style")
    pixels = Integer(32, 4, 512, "Rows of pixels from the foot to the tip", "Style", needs="pixel_art")
    warp = Number(0.65, 0, 2, "Sideways sway, growing with height", "Shape")
    point = Number(0.33, 0, 2, "Draws the flame together into one pointed tip", "Shape")
    root = Number(0.7, 0, 2, "How far up the flame stays whole before the noise breaks it", "Shape")
    acceleration = Number(1.2, 0, 5, "How much shapes stretch and speed up as they climb", "Shape")
    noise_1_strength = Number(0.9, 0, 2, "Weight of the noise that carves the tongues", "Noise")
    noise_1_scale = Numbers((0.62, 0.42), 0.01, 20, "Its repeats across and up the flame", "Noise")
    noise_1_speed = Number(1.1, -20, 20, "Its rise, in flame heights a second", "Noise")
    noise_2_strength = Number(0.24, 0, 2, "Weight of the noise that pinches the tongues off", "Noise")
    noise_2_scale = Numbers((0.2, 0.55), 0.01, 20, "Its repeats across and up the flame", "Noise")
    noise_2_speed = Number(1.7, -20, 20, "Its rise, in flame heights a second", "Noise")
    drift = Number(1, 0, 10, "Slides the noises sideways, so that the pattern never comes round again", "Noise")
    noise_1 = Picture("Your own tileable image for the first noise. Its red channel is read")
    noise_2 = Picture("Your own tileable image for the second noise. Its red channel is read")
    mask = Picture("Your own shape, white where the flame is hottest. It replaces Belly, Taper and Point")
