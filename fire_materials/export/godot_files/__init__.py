"""Live shaders and scenes for Godot 4."""
