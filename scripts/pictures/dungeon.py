"""A dungeon wall with torches and candles, unlit."""

from . import common


def build() -> None:
    common.empty_stage().set_sky((0.03, 0.045, 0.09))
    for x, wall in ((-4, "wall"), (0, "wall_arched"), (4, "wall")):
        common.import_asset(f"dungeon/{wall}.glb", (x, 0, 0))
        for y in (-2, -6):
            common.import_asset("dungeon/floor_tile_large.glb", (x, y, 0))
    common.import_asset("dungeon/banner_red.glb", (0, 0.2, 0))
    for name, x in (("Left torch", -2.1), ("Right torch", 2.1)):
        common.import_asset("dungeon/torch_mounted.glb", (x, -0.3, 1.75))[0].name = name
    common.import_asset("dungeon/candle_triple.glb", (0.7, -1.9, 0.05))[0].name = "Candles"
    common.import_asset("dungeon/barrel_large.glb", (-3.7, -1.5, 0))
    common.import_asset("dungeon/crates_stacked.glb", (4.1, -1.7, 0))
    common.look_at((0, -0.5, 1.6), 9.6, azimuth=14, elevation=7, lens=40)
