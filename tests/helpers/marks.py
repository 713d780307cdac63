"""On software OpenGL each large shader takes seconds to compile, so a quick run leaves EEVEE to the toon fire."""

import pytest

in_both_engines = pytest.mark.parametrize("engine", ["cycles", pytest.param("eevee", marks=pytest.mark.slow)])
