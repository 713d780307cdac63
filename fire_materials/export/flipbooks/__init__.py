"""Sprite sheets and image sequences of toon fire and flame."""
