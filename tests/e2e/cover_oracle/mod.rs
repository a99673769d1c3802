//! `cover` and `pack` against exhaustive search, on seeded tiny boards with every option in
//! combination. The oracle shares no code with them. `ORACLE_ROUNDS=50` makes a longer run.

mod case;
mod model;

use crate::support::run;
use case::Case;
use model::Model;

const CASES: u64 = 600;

#[test]
fn cover_and_pack_agree_with_exhaustive_search() {
    let rounds = std::env::var("ORACLE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    (0..rounds).for_each(|round| {
        check(
            (round * CASES..(round + 1) * CASES)
                .map(Case::draw)
                .collect(),
        )
    });
}

fn check(cases: Vec<Case>) {
    let scenario = |case: &Case| format!("scenario \"\" {{\nprint \"---\"\n{}\n}}\n", case.scene());
    let ran = run(&cases.iter().map(scenario).collect::<String>());
    let outputs: Vec<&str> = ran.exits(1).stdout.split("---\n").skip(1).collect();
    assert_eq!(outputs.len(), cases.len());
    let (mut impossible, mut solved) = (0, String::new());
    for (case, output) in cases.iter().zip(outputs) {
        let (model, scene) = (Model::new(case), case.scene());
        let (last_lines, placed): (Vec<&str>, Vec<&str>) =
            output.lines().partition(|line| line.starts_with('#'));
        let Some(expected) = model.best_last_lines() else {
            assert_eq!(output, "", "{scene}");
            impossible += 1;
            continue;
        };
        assert_eq!(last_lines, expected, "{scene}\n{output}");
        let new: Vec<usize> = placed
            .iter()
            .map(|line| model.option_printed_as(line))
            .collect();
        assert!(new.is_sorted(), "{scene}\n{output}");
        assert_eq!(model.last_lines(&new), Some(expected), "{scene}\n{output}");
        solved.extend((new.len() > 1).then(|| scene.lines().last().unwrap()));
    }
    assert!(!ran.stderr.contains("not proven"), "{}", ran.stderr);
    assert!(
        (60..300).contains(&impossible),
        "{impossible} cases were impossible"
    );
    for option in [
        "pack",
        "most of",
        "pieces on",
        "times",
        "level",
        "apart",
        "linked",
        "preferring",
        "possible",
        "replacing",
    ] {
        assert!(
            solved.contains(option),
            "no case with `{option}` needed several pieces"
        );
    }
}
