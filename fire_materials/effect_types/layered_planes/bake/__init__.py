"""Bakes a model into the textures of a stack. Shapes come from numpy, and textured colour from Cycles."""
