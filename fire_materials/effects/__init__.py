"""The effects, and what they are built on."""
