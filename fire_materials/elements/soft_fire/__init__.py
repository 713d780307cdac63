"""The look that the flame and the overlay fire share."""
