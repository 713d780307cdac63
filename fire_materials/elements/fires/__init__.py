"""What every fire has: an object, a thin material, a light, and haze and glow."""
