"""Recipes, previews and the command line."""
