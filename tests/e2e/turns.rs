//! Every way to run a turn of `import each` gives the same answers, whatever ran before it.

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Folder, Ran};

const SHEETS: [&str; 3] = ["sheets/a.csv", "sheets/b.csv", "sheets/c.csv"];

/// Statements that may stand above the import or in a turn. `N` is a small random number.
const ANYWHERE: &[&str] = &[
    "let $v = $v + N",
    "print \"火把 $v\"",
    "place Lamp on N,N and empty",
    "remove Lamp and row N",
    "mark column N as seen",
    "unmark row N as seen",
    "wall (N,7 and empty)",
    "set height on row N to height + $v",
    "portal from N,0 to 6,N",
    "say uncovered \"fine $v\"",
    "count covered",
];

/// Statements that depend on the turn's own file, through `$r`.
const IN_A_TURN: &[&str] = &[
    "place Beacon on N,N and empty",
    "place Lamp on (N,N and empty) reaching diamond $r",
    "scenario \"inner N\" { place Beacon on 5,N and empty; count covered }",
    "let $v = $v * $r",
    "cover row N with Beacon where possible",
    "mark covered by Beacon as seen",
    "expect count covered > N * 6",
    "expect output \"\"\"\n  火把 N\n\"\"\"",
    "ask N,N",
    "count within $r steps of 0,0",
];

const SUMMARY: &str = "count covered; count seen; count wall; print sum of height; print $v
expect count covered = 999; expect $v = -1; expect (sum of height) = -1; expect count seen = 999";

fn statements(random: &mut Rng, choices: &[&str], count: usize) -> String {
    let lines = (0..count).map(|_| choices[random.usize(..choices.len())]);
    let text = lines.collect::<Vec<_>>().join("\n");
    let mut digit = |letter| match letter {
        'N' => random.char('0'..'7'),
        other => other,
    };
    text.chars().map(&mut digit).collect()
}

fn random_game(random: &mut Rng) -> Folder {
    let above = statements(random, ANYWHERE, 3);
    let below = statements(random, &[ANYWHERE, IN_A_TURN].concat(), 8);
    let scene = format!(
        "kind Coin stacks; kind Lamp reaches square 1; grid 9x9; zone seen; field height; let $v = 1
{above}
import each \"sheets/*.csv\"
let $r = count Coin
kind Beacon reaches square $r
{below}
{SUMMARY}\n"
    );
    let folder = Folder::new().with("a.scene", scene);
    for name in SHEETS {
        let coins = (0..random.usize(1..5)).map(|column| format!("Coin,8,{column}\n"));
        folder.write(
            name,
            format!("kind,row,column\n{}", coins.collect::<String>()),
        );
    }
    folder
}

fn events(ran: &Ran) -> Vec<Value> {
    assert!(matches!(ran.code, Some(1)), "{ran:?}");
    let lines = ran.stdout.lines();
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// What the failures of one turn say, in sorted order.
fn failures(events: &[Value], sheet: &str) -> Vec<String> {
    let of_turn = events.iter().filter(|event| {
        event["type"] == "diagnostic"
            && event["severity"] != "warning"
            && event.to_string().contains(sheet)
    });
    let mut said: Vec<String> = of_turn
        .map(|event| format!("{} {}", event["message"], event["notes"]))
        .collect();
    said.sort();
    said
}

#[test]
fn run_check_and_only_agree_on_every_turn() {
    for seed in 0..8 {
        let game = random_game(&mut Rng::with_seed(seed));
        let json = |args: &[&str]| events(&game.scene(&[args, &["--format", "json"]].concat()));
        let whole_run = json(&["run", "a.scene"]);
        let whole_check = json(&["check", "a.scene"]);
        for sheet in SHEETS {
            let expected = failures(&json(&["run", "a.scene", "--only", sheet]), sheet);
            assert!(expected.len() >= 4, "seed {seed}: {expected:?}");
            let checked_alone = json(&["check", "a.scene", "--only", sheet]);
            for found in [&whole_run, &whole_check, &checked_alone] {
                assert_eq!(failures(found, sheet), expected, "seed {seed}, {sheet}");
            }
        }
    }
}

fn two_sheets(scene: &str) -> Folder {
    Folder::new()
        .with(SHEETS[0], "kind,row,column\nCoin,0,0\n")
        .with(SHEETS[1], "kind,row,column\nCoin,0,0\nCoin,0,1\nCoin,0,2\n")
        .with("a.scene", format!("kind Coin; grid 9x9\n{scene}"))
}

#[test]
fn a_kind_has_the_shape_of_its_own_turn() {
    let scene = "import each \"sheets/*.csv\"
let $r = count Coin; kind Lamp reaches square $r; remove Coin
let $lamps = cover all with Lamp; remove Lamp; place Lamp at 4,4; let $lit = count covered
print \"$lamps lamps, $lit cells\"";
    let ran = two_sheets(scene).scene(&["run", "a.scene"]);
    ran.exits(0)
        .shows(&["9 lamps, 9 cells", "4 lamps, 49 cells"]);
}

#[test]
fn each_turn_sees_what_was_printed_above_the_import() {
    let scene = "print \"top\"\nimport each \"sheets/*.csv\"
expect output \"\"\"\n  top\n\"\"\"\nprint \"火把\"\n";
    for command in ["run", "check"] {
        two_sheets(scene).scene(&[command, "a.scene"]).exits(0);
    }
}
