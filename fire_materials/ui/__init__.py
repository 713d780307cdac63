"""Panels, operators and menus. They hold no state: all they show is plain data in the file."""
