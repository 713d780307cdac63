import bpy
import pytest

import fire_materials as fm


@pytest.fixture
def trees():
    fm.add("toon_fire", embers=True, smoke=True)
    return list(bpy.data.node_groups)


def test_links_run_from_left_to_right(trees):
    for link in (link for tree in trees for link in tree.links):
        assert link.from_node.location_absolute.x + link.from_node.width < link.to_node.location_absolute.x


def test_a_collapsed_node_hides_no_number(trees):
    collapsed = [node for tree in trees for node in tree.nodes if node.hide]
    assert collapsed
    assert all(socket.is_linked for node in collapsed for socket in node.inputs if socket.enabled)
