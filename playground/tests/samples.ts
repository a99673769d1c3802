// Small files of other programs.

import { deflateSync, gzipSync } from "node:zlib";

/** A Tiled map of one row. `#` is a tile of the layer Walls, and `s` and `e` are the objects spawn and exit. */
export function level(row: string, tileset?: string): string {
  const object = (name: string, at: number) =>
    at < 0 ? "" : `<object id="${at + 1}" name="${name}" x="${at * 8}" y="0" width="8" height="8"/>`;
  const tiles = [...row].map((cell) => (cell === "#" ? 1 : 0));
  return `<map orientation="orthogonal" width="${row.length}" height="1" tilewidth="8" tileheight="8">
  ${tileset ? `<tileset firstgid="1" source="${tileset}"/>` : TILESET.replace("<tileset", '<tileset firstgid="1"')}
  <layer id="1" name="Walls" width="${row.length}" height="1"><data encoding="csv">${tiles}</data></layer>
  <objectgroup id="2" name="Things">${object("spawn", row.indexOf("s"))}${object("exit", row.indexOf("e"))}</objectgroup>
</map>`;
}

export const TILESET = '<tileset name="stone" tilewidth="8" tileheight="8" tilecount="1" columns="1"></tileset>';

/** A blueprint with a machine at each of these columns. */
export function blueprint(columns: number[]): string {
  const entities = columns.map((x, at) => ({
    entity_number: at + 1,
    name: "assembling-machine-1",
    position: { x: x + 0.5, y: 1.5 },
  }));
  const json = JSON.stringify({ blueprint: { item: "blueprint", version: 2 ** 49, entities } });
  return `0${deflateSync(json).toString("base64")}`;
}

/** A Sponge schematic of a closed stone room, with a floor of 7 by 7 blocks. */
export function darkRoom(): Buffer {
  const number = (value: number, bytes: number) => Buffer.from(value.toString(16).padStart(2 * bytes, "0"), "hex");
  const tag = (type: number, name: string, ...contents: Buffer[]) =>
    Buffer.concat([number(type, 1), number(name.length, 2), Buffer.from(name), ...contents]);
  const compound = (name: string, ...tags: Buffer[]) => tag(10, name, ...tags, number(0, 1));
  const short = (name: string, value: number) => tag(2, name, number(value, 2));
  const int = (name: string, value: number) => tag(3, name, number(value, 4));
  const isShell = (at: number) => at < 81 || at >= 3 * 81 || at % 9 === 0 || at % 9 === 8 || (at + 9) % 81 < 18;
  const blocks = Buffer.from(Array.from({ length: 4 * 81 }, (_, at) => Number(isShell(at))));
  return gzipSync(
    compound(
      "Schematic",
      int("Version", 2),
      int("DataVersion", 3700),
      short("Width", 9),
      short("Height", 4),
      short("Length", 9),
      compound("Palette", int("minecraft:air", 0), int("minecraft:stone", 1)),
      tag(7, "BlockData", number(blocks.length, 4), blocks),
    ),
  );
}

/** A Godot 4 project with one level, whose tile set lies in another folder. */
export const GODOT_PROJECT = {
  "art/walls.tres": `[gd_resource type="TileSet" format=3]

[sub_resource type="TileSetAtlasSource" id="stone"]
0:0/0 = 0
0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)

[resource]
physics_layer_0/collision_layer = 1
sources/0 = SubResource("stone")
`,
  "levels/one.tscn": `[gd_scene format=3]

[ext_resource type="TileSet" path="res://art/walls.tres" id="1"]

[node name="Walls" type="TileMap"]
tile_set = ExtResource("1")
format = 2
layer_0/tile_data = PackedInt32Array(0, 0, 0, 3, 0, 0, 65536, 0, 0)
`,
  "project.godot": "config_version=5\n",
};
