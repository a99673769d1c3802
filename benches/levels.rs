//! Times `scene check` on 200 maps of 100 x 100, with four rules for each: `cargo bench --bench
//! levels`.
#![allow(clippy::disallowed_methods)]

mod timing;

const MAPS: u64 = 200;
const SIDE: usize = 100;
const RUNS: usize = 7;

const TILESET: &str = r#"<tileset name="town" tilewidth="16" tileheight="16">
<tile id="9"><properties><property name="collides" type="bool" value="true"/></properties></tile></tileset>"#;

const RULES: &str = r#"kind Guard
legend property "collides" wall
legend "Guard" Guard facing its "angle" degrees reaching sight (its "range" / 16) and cone 70
legend "Spawn" zone spawn; legend "Exit" zone exit; legend "Chest" zone chests
import each "maps/*.tmx"
scenario "nobody sees the spawn" { expect spawn is not covered by Guard }
scenario "the exit can be reached unseen" { expect exit is reachable from spawn avoiding covered by Guard }
scenario "every chest can be reached" { expect chests is reachable from spawn }
scenario "the exit is far away" { expect (steps from spawn to exit) > 100 }
"#;

/// Varied ground, and a layer of walls with a street along every tenth row and column. Twenty
/// guards stand in the streets, away from the edge, and ten chests lie there.
fn map(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut layer = |name: &str, tile: &dyn Fn(usize, u8) -> u8| {
        let tiles: Vec<_> = (0..SIDE * SIDE)
            .map(|at| tile(at, random.u8(1..10)).to_string())
            .collect();
        format!(
            "<layer name=\"{name}\"><data encoding=\"csv\">{}</data></layer>\n",
            tiles.join(",")
        )
    };
    let is_street = |at: usize| {
        (at % SIDE).is_multiple_of(10) || (at / SIDE).is_multiple_of(10) || at % SIDE == SIDE - 1
    };
    let layers = layer("Ground", &|_, chance| chance)
        + &layer("Walls", &|at, chance| {
            10 * u8::from(chance < 4 && !is_street(at))
        });
    let object = |class: &str, [x, y]: [usize; 2], inside: String| {
        format!(
            "<object type=\"{class}\" x=\"{}\" y=\"{}\">{inside}</object>\n",
            16 * x + 8,
            16 * y + 8
        )
    };
    let mut objects =
        object("Spawn", [0, 0], String::new()) + &object("Exit", [SIDE - 1; 2], String::new());
    for guard in 0..20 {
        let (angle, range) = (random.u16(..360), random.u8(64..160));
        let properties = format!(
            r#"<properties><property name="angle" value="{angle}"/><property name="range" value="{range}"/></properties>"#
        );
        objects += &object(
            "Guard",
            [21 + 3 * guard, 10 * random.usize(2..9)],
            properties,
        );
    }
    objects.extend((0..10).map(|_| object("Chest", [0, random.usize(..SIDE)], String::new())));
    format!(
        r#"<map orientation="orthogonal" width="{SIDE}" height="{SIDE}" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="../town.tsx"/>{layers}<objectgroup>{objects}</objectgroup></map>"#
    )
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    write("town.tsx", TILESET);
    write("rules.scene", RULES);
    (0..MAPS).for_each(|seed| write(&format!("maps/{seed}.tmx"), &map(seed)));
    for flags in [&[][..], &["--jobs", "1"]] {
        let seconds = timing::check_seconds(&folder, flags, RUNS, |output| {
            String::from_utf8_lossy(&output.stdout).contains("800 passed")
        });
        println!("scene check {}: {:.2} s", flags.join(" "), seconds);
    }
}
