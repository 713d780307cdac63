import pytest
import studio


@pytest.fixture(autouse=True)
def view(scene):
    studio.sky((1, 1, 1))
    return studio.camera((0, 0, 0), span=8, elevation=90)
