"""Flames drawn as cards that face each ray."""
