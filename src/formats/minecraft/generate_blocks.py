#!/usr/bin/env python3
"""Writes blocks.txt: what each Minecraft block state does to light, to mobs and to torches.

usage: generate_blocks.py minecraft-data-VERSION.tgz      (from `npm pack minecraft-data`)

minecraft-data gives every block's states and collision boxes, but its light for the default state only.
The rules here add what it lacks.
"""

import itertools
import json
import sys
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

GAME_VERSION = "26.1"

State = dict[str, str]
# The lowest x, y and z of a box, then the highest, in blocks.
Box = tuple[float, ...]
Shape = tuple[Box, ...]

FORMER_NAMES = {
    "chain": "iron_chain",
    "grass": "short_grass",
    "grass_path": "dirt_path",
    "sign": "oak_sign",
    "wall_sign": "oak_wall_sign",
}
LEVEL_WHEN_LIT = {
    "*furnace smoker": 13,
    "*redstone_ore": 9,
    "*candle_cake": 3,
    "*oxidized_copper_bulb": 4,
    "*weathered_copper_bulb": 8,
    "*exposed_copper_bulb": 12,
    "*copper_bulb redstone_lamp": 15,
}
# Unless they fill their cell, these stop light only where their faces do.
SHAPED = """*_slab *_stairs *_shelf snow dirt_path farmland piston sticky_piston piston_head daylight_detector
    enchanting_table end_portal_frame lectern stonecutter *sculk_sensor sculk_shrieker"""
NEVER_A_FLOOR = "*glass *_trapdoor *copper_grate bedrock barrier ice frosted_ice scaffolding"
# The game lets these hold a torch, but its light would melt them.
MELTS = "ice frosted_ice"
FLOOR_THOUGH_BRIGHT = "jack_o_lantern redstone_lamp"
FLUIDS = "water lava bubble_column kelp kelp_plant seagrass tall_seagrass"
# The game spawns nothing in a source of redstone power, on rails, or in what would hurt the mob.
KEEPS_MOBS_OUT = """*_button *_pressure_plate lever redstone_wire redstone_*torch repeater comparator tripwire_hook
    lectern trapped_chest daylight_detector *lightning_rod *sculk_sensor *rail fire soul_fire lava_cauldron wither_rose
    sweet_berry_bush cactus powder_snow"""
GIVES_WAY = """*air structure_void light short_grass tall_grass *_dry_grass fern large_fern dead_bush bush vine
    resin_clump hanging_roots crimson_roots warped_roots nether_sprouts leaf_litter"""
# The game moves these by their position, so they cannot be counted on to be in the way in the next cell.
SHIFTED = "bamboo pointed_dripstone"

CUBE: Shape = ((0, 0, 0, 1, 1, 1),)
CREEPER: Box = (0.2, 0, 0.2, 0.8, 1.7, 0.8)
SPIDER: Box = (-0.2, 0, -0.2, 1.2, 0.9, 1.2)
# A face is a mask of 16 x 16 bits.
WHOLE_FACE = (1 << 256) - 1
MIDDLE_OF_FACE = sum(1 << (16 * u + v) for u in (7, 8) for v in (7, 8))
# Each side's letter, its axis, and how far along that axis it lies.
SIDES = [("D", 1, 0), ("U", 1, 1), ("N", 2, 0), ("S", 2, 1), ("W", 0, 0), ("E", 0, 1)]


def among(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns.split())


def light(name: str, state: State, default_level: int) -> int:
    if state.get("lit") == "false":
        return 0
    if "candles" in state:
        return 3 * int(state["candles"])
    if "berries" in state:
        return 14 if state["berries"] == "true" else 0
    match name:
        case "glow_lichen":
            return 7
        case "sea_pickle":
            return 3 + 3 * int(state["pickles"]) if state["waterlogged"] == "true" else 0
        case "light":
            return int(state["level"])
        case "respawn_anchor":
            return int(state["charges"]) * 15 // 4
        case "trial_spawner":
            return {"inactive": 0, "cooldown": 0, "waiting_for_players": 4}.get(state["trial_spawner_state"], 8)
        case "vault":
            return 6 if state["vault_state"] == "inactive" else 12
    if "lit" in state:
        return next((level for names, level in LEVEL_WHEN_LIT.items() if among(name, names)), default_level)
    return default_level


@cache
def face(shape: Shape, axis: int, side: int) -> int:
    """The slice of a shape that lies just inside one side of its cell."""
    depth = abs(side - 1e-6)
    first, second = (other for other in range(3) if other != axis)
    mask = 0
    for box, u, v in itertools.product(shape, range(16), range(16)):
        point = {axis: depth, first: (u + 0.5) / 16, second: (v + 0.5) / 16}
        mask |= all(box[along] < at < box[along + 3] for along, at in point.items()) << (16 * u + v)
    return mask


def is_in_the_way(shape: Shape, mob: Box, offset: tuple[int, int, int]) -> bool:
    """Whether a block that lies at `offset` from a mob's cell overlaps the mob."""
    return any(
        all(box[a] + offset[a] < mob[a + 3] and box[a + 3] + offset[a] > mob[a] for a in range(3)) for box in shape
    )


def spider_mask(name: str, collision: Shape, is_fluid: bool) -> int:
    """A bit for each place, in the mob's layer and the one below, where this block leaves no room for a spider."""
    mask = 0
    for bit, (y, z, x) in enumerate(itertools.product((-1, 0), (-1, 0, 1), (-1, 0, 1))):
        is_sure = (x, z) == (0, 0) or not among(name, SHIFTED)
        mask |= ((is_sure and is_in_the_way(collision, SPIDER, (x, y, z))) or (is_fluid and y == 0)) << bit
    return mask


def traits(block: dict[str, Any], state: State, collision: Shape, faces: dict[int, int]) -> str:
    """`faces` numbers the masks that have been seen so far."""
    name = block["name"]
    level = light(name, state, block["emitLight"])
    snow = int(state["layers"]) if name == "snow" else 0
    outline = ((0, 0, 0, 1, snow / 8, 1),) if snow else collision
    support = CUBE if among(name, "soul_sand mud") else () if among(name, "*_leaves chorus_flower") else outline
    is_shaped = among(name, SHAPED) and outline != CUBE
    is_opaque = not is_shaped and (block["filterLight"] == 15 or among(name, "*_slab snow"))
    is_fluid = state.get("waterlogged") == "true" or among(name, FLUIDS)
    is_sturdy = face(support, 1, 1) == WHOLE_FACE and level < 14 and not among(name, NEVER_A_FLOOR)
    is_harmful = among(name, KEEPS_MOBS_OUT) or (among(name, "*campfire") and level > 0)
    flags = {
        "w": is_opaque or (is_shaped and snow != 1),
        "s": is_sturdy or among(name, FLOOR_THOUGH_BRIGHT),
        "b": collision == CUBE or is_fluid or is_harmful,
        "f": is_in_the_way(collision, CREEPER, (0, 0, 0)),
        "h": is_in_the_way(collision, CREEPER, (0, 1, 0)),
        "r": (among(name, GIVES_WAY) or snow == 1) and not is_fluid and level == 0,
    }
    for letter, axis, side in SIDES:
        needed = MIDDLE_OF_FACE if axis == 1 else WHOLE_FACE
        flags[letter] = face(support, axis, side) & needed == needed and not among(name, MELTS)
    masks = [face(outline if is_shaped else (), axis, side) for _, axis, side in SIDES]
    numbers = ",".join(str(faces.setdefault(mask, len(faces))) for mask in masks)
    letters = "".join(letter for letter, holds in flags.items() if holds)
    return f"{level} {letters or '-'} {spider_mask(name, collision, is_fluid):x} {numbers}"


@dataclass
class Property:
    name: str
    values: list[str]


def describe(block: dict[str, Any], collisions: dict[str, Any], faces: dict[int, int], known: dict[str, int]) -> str:
    """Its properties, then the number in `known` of the traits of each combination of their values."""
    properties = [Property(p["name"], p.get("values", ["true", "false"])) for p in block["states"]]
    states = list(itertools.product(*(p.values for p in properties)))
    shapes = collisions["blocks"][block["name"]]
    table = {}
    for state, shape in zip(states, shapes if isinstance(shapes, list) else [shapes] * len(states), strict=True):
        collision = tuple(map(tuple, collisions["shapes"][str(shape)]))
        found = traits(block, {p.name: v for p, v in zip(properties, state)}, collision, faces)
        table[state] = str(known.setdefault(found, len(known)))
    default = states[block["defaultState"] - block["minStateId"]]
    choices = []
    for at, prop in enumerate(properties):
        matters = any(table[state] != table[(*state[:at], default[at], *state[at + 1 :])] for state in states)
        choices.append([default[at]] + [value for value in prop.values if matters and value != default[at]])
    columns = [f"{prop.name}={','.join(values)}" for prop, values in zip(properties, choices)]
    return " ".join(columns + [table[state] for state in itertools.product(*choices)])


HEADER = """\
# face MASK: 16 x 16 bits in hexadecimal. Faces are numbered from 0, and so are traits.
# traits LEVEL FLAGS SPIDER FACES: the light that it gives; the letters below; the places round a spider where it is in
#   the way; and its faces down, up, north, south, west and east.
#   w is a wall, which light crosses if it has faces; s mobs spawn on it; b bars mobs from its cell and the one below;
#   f and h are in the way of a creeper's feet and head; r gives way to a torch; D U N S W E holds one on that side.
# block NAMES PROPERTIES TRAITS: each property has its default value, then the others if they matter. There is a number
#   of traits for each combination of those values, and the last property changes fastest.
# former OLD NEW: a name that a block once had."""


def lines(package: tarfile.TarFile) -> Iterator[str]:
    def load(path: str) -> Any:
        return json.load(package.extractfile(f"package/{path}") or sys.exit(f"{path} is no file"))

    version = load("package.json")["version"]
    yield f"# Generated by generate_blocks.py for Minecraft Java Edition {GAME_VERSION}. Do not edit."
    yield f"# Derived from minecraft-data {version}, by Romain Beaumont and the PrismarineJS contributors (MIT licence)."
    yield HEADER
    folder = f"minecraft-data/data/pc/{GAME_VERSION}"
    collisions = load(f"{folder}/blockCollisionShapes.json")
    faces, known = {0: 0}, dict[str, int]()
    alike: dict[str, list[str]] = {}
    for block in sorted(load(f"{folder}/blocks.json"), key=lambda block: block["name"]):
        alike.setdefault(describe(block, collisions, faces, known), []).append(block["name"])
    yield from (f"face {mask:064x}" for mask in faces)
    yield from (f"traits {found}" for found in known)
    yield from (f"block {','.join(names)} {description}" for description, names in alike.items())
    yield from (f"former {old} {new}" for old, new in FORMER_NAMES.items())


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tarfile.open(sys.argv[1]) as package:
        text = "".join(f"{line}\n" for line in lines(package))
    Path(__file__).with_name("blocks.txt").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
