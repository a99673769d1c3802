#!/usr/bin/env python3
"""Writes blocks.txt: what each Minecraft block state does to light and to mob spawning.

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
from pathlib import Path
from typing import Any

GAME_VERSION = "26.1"

State = dict[str, str]
Box = list[float]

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
# These stop light through some faces only. Taking them as walls errs toward dark.
STOPS_SOME_LIGHT = """*_slab *_stairs *_shelf dirt_path farmland piston_head daylight_detector enchanting_table
    end_portal_frame lectern stonecutter *sculk_sensor sculk_shrieker"""
NEVER_A_FLOOR = """*glass *_leaves *_trapdoor *copper_grate bedrock barrier ice frosted_ice scaffolding
    chorus_flower"""
ALWAYS_A_FLOOR = "soul_sand mud jack_o_lantern redstone_lamp"
FLUIDS = "water lava bubble_column kelp kelp_plant seagrass tall_seagrass"
# The game spawns nothing in a source of redstone power, on rails, or in what would hurt the mob.
KEEPS_MOBS_OUT = """*_button *_pressure_plate lever redstone_wire redstone_*torch repeater comparator tripwire_hook
    *rail fire soul_fire wither_rose sweet_berry_bush cactus powder_snow"""
# A zombie is 0.6 wide and stands in the middle of its block.
MOB_FROM, MOB_TO = 0.2, 0.8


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


def has_full_top(boxes: list[Box]) -> bool:
    tops = [box for box in boxes if box[4] == 1]
    pixels = [(at + 0.5) / 16 for at in range(16)]
    return all(any(b[0] < x < b[3] and b[2] < z < b[5] for b in tops) for x in pixels for z in pixels)


def traits(block: dict[str, Any], state: State, boxes: list[Box]) -> str:
    name = block["name"]
    level = light(name, state, block["emitLight"])
    snow = int(state["layers"]) if name == "snow" else 0
    wall = block["filterLight"] == 15 or among(name, STOPS_SOME_LIGHT) or snow > 1
    sturdy = has_full_top(boxes) and level < 14 and not among(name, NEVER_A_FLOOR)
    floor = sturdy or among(name, ALWAYS_A_FLOOR) or snow == 8
    barred = state.get("waterlogged") == "true" or among(name, FLUIDS) or among(name, KEEPS_MOBS_OUT)
    in_the_way = any(b[0] < MOB_TO and b[3] > MOB_FROM and b[2] < MOB_TO and b[5] > MOB_FROM for b in boxes)
    no_head = barred or block["filterLight"] == 15 or boxes == [[0, 0, 0, 1, 1, 1]]
    no_feet = no_head or wall or in_the_way
    return str(level) + "w" * wall + "s" * floor + "f" * no_feet + "h" * no_head


@dataclass
class Property:
    name: str
    values: list[str]


def describe(block: dict[str, Any], collisions: dict[str, Any]) -> str:
    """The properties that matter, each with its default value first, then the traits of each combination."""
    properties = [Property(p["name"], p.get("values", ["true", "false"])) for p in block["states"]]
    states = list(itertools.product(*(p.values for p in properties)))
    shapes = collisions["blocks"][block["name"]]
    shapes = shapes if isinstance(shapes, list) else [shapes] * len(states)
    table = {
        state: traits(block, {p.name: v for p, v in zip(properties, state)}, collisions["shapes"][str(shape)])
        for state, shape in zip(states, shapes, strict=True)
    }
    default = states[block["defaultState"] - block["minStateId"]]
    choices, columns = [], []
    for at, prop in enumerate(properties):
        matters = any(table[state] != table[(*state[:at], default[at], *state[at + 1 :])] for state in states)
        choices.append([default[at]] + [value for value in prop.values if matters and value != default[at]])
        if matters:
            columns.append(f"{prop.name}={','.join(choices[-1])}")
    return " ".join(columns + [table[state] for state in itertools.product(*choices)])


def lines(package: tarfile.TarFile) -> Iterator[str]:
    def load(path: str) -> Any:
        return json.load(package.extractfile(f"package/{path}") or sys.exit(f"{path} is no file"))

    version = load("package.json")["version"]
    yield f"# Generated by generate_blocks.py for Minecraft Java Edition {GAME_VERSION}. Do not edit."
    yield f"# Derived from minecraft-data {version}, by Romain Beaumont and the PrismarineJS contributors (MIT licence)."
    yield "# A line: a block; the properties that matter, default value first; the traits of each combination of them."
    yield "# Traits: light level; w stops light; s mobs spawn on it; f no room for a mob's feet; h none for its head."
    folder = f"minecraft-data/data/pc/{GAME_VERSION}"
    collisions = load(f"{folder}/blockCollisionShapes.json")
    blocks = {block["name"]: describe(block, collisions) for block in load(f"{folder}/blocks.json")}
    blocks |= {former: blocks[name] for former, name in FORMER_NAMES.items()}
    yield from (f"{name} {description}" for name, description in sorted(blocks.items()))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tarfile.open(sys.argv[1]) as package:
        text = "".join(f"{line}\n" for line in lines(package))
    Path(__file__).with_name("blocks.txt").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
