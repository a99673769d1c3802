//! Times `scene check` on 150 maps of 100 x 100 with 1,000 portals between them:
//! `cargo bench --bench portals`.
#![allow(clippy::disallowed_methods)]

mod timing;

const MAPS: usize = 150;
const PORTALS: usize = 1000;
const SIDE: usize = 100;
const RUNS: usize = 5;

const RULES: &str = r#"legend "Walls" wall
legend "Warp" portal to (its "x", its "y") in its "map"
import each "maps/*.tmx"
scenario "no portal lands in a wall" { expect no portal ends and wall }
scenario "every portal can be reached" { expect portal starts is reachable from portal ends }
"#;

/// Scattered walls, with a street along every tenth row and column. Portals start and land on the
/// crossings.
fn map(index: usize) -> String {
    let mut random = fastrand::Rng::with_seed(index as u64);
    let is_street = |at: usize| (at % SIDE).is_multiple_of(10) || (at / SIDE).is_multiple_of(10);
    let tile = |at| {
        if !is_street(at) && random.u8(..3) == 0 {
            "1"
        } else {
            "0"
        }
    };
    let tiles: Vec<&str> = (0..SIDE * SIDE).map(tile).collect();
    let mut objects = String::new();
    for portal in (index..PORTALS).step_by(MAPS) {
        let [from_x, from_y, x, y] = [(); 4].map(|()| 10 * random.usize(..SIDE / 10));
        let to = (index + 1 + 17 * (portal / MAPS)) % MAPS;
        objects += &format!(
            r#"<object type="Warp" x="{}" y="{}" width="16" height="16"><properties>
<property name="map" value="{to}"/><property name="x" value="{x}"/><property name="y" value="{y}"/>
</properties></object>"#,
            16 * from_x,
            16 * from_y
        );
    }
    format!(
        r#"<map orientation="orthogonal" width="{SIDE}" height="{SIDE}" tilewidth="16" tileheight="16">
<layer name="Walls"><data encoding="csv">{}</data></layer><objectgroup>{objects}</objectgroup></map>"#,
        tiles.join(",")
    )
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    write("rules.scene", RULES);
    for index in 0..MAPS {
        write(&format!("maps/{index}.tmx"), &map(index));
    }
    for flags in [&[][..], &["--jobs", "1"], &["--shard", "1/4"]] {
        let seconds = timing::check_seconds(&folder, flags, RUNS, |output| output.status.success());
        println!("scene check {}: {:.2} s", flags.join(" "), seconds);
    }
}
