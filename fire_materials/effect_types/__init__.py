"""One folder for each effect type. It is named after the type, and defines `EFFECT_TYPE`."""
