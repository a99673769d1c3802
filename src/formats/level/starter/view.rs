//! Tells a side view, which has gravity, from a view from above.

use super::draft::Draft;
use crate::formats::starter::Subject;
use crate::formats::starter::roles::{
    BOXES, DOORS, ENEMIES, EXIT, HAZARDS, KEYS, Role, SPAWN, is_among, telling_words,
};

/// Names with these words are rare in a game that is seen from above.
const SIDE_WORDS: &str = "platform ladder oneway gravity jump spring sky cloud parallax slope";

/// Each sign of gravity is a count that far exceeds its mirror image.
pub fn is_side_view(draft: &Draft, subject: &Subject) -> bool {
    if draft.has(BOXES) {
        return false;
    }
    let mut draft = draft.clone();
    draft.recast(Role::Guard, Some(ENEMIES));
    let mut standing = vec!["(not all)"];
    for role in [SPAWN, EXIT, ENEMIES, DOORS, KEYS, HAZARDS] {
        if let Role::Zone(name) = role
            && draft.has(role)
        {
            standing.push(name);
        }
    }
    let standing = format!("(({}) and open)", standing.join(" or "));
    let values = [
        format!("count {standing} and (wall shifted north)"),
        format!("count {standing} and (wall shifted south)"),
        format!("count {standing} except ({standing} shifted north)"),
        "count wall except (all shifted north)".into(),
        "count wall except (all shifted south)".into(),
        "count all except (all shifted south)".into(),
        "count open and (wall shifted north)".into(),
        "count open and (wall shifted east)".into(),
    ];
    let levels = subject.measure(&draft.head(), &values);
    let [
        on_floor,
        under_ceiling,
        feet,
        bottom_walls,
        top_walls,
        width,
        floors,
        faces,
    ] = std::array::from_fn(|column| levels.iter().map(|level| level[column]).sum::<i64>());
    let mut words = draft
        .guesses
        .iter()
        .flat_map(|guess| telling_words(&guess.name));
    let has_side_word = words.any(|word| is_among(SIDE_WORDS, &word));
    let things_stand = on_floor >= 2 * under_ceiling + 2 && 2 * on_floor >= feet;
    let has_sky = 3 * (bottom_walls - top_walls) > width;
    let has_ledges = floors > 2 * faces;
    let strong = [things_stand && on_floor >= 5 * under_ceiling + 5, has_sky];
    let weak = [things_stand, has_side_word, has_ledges];
    strong.contains(&true) || weak.into_iter().filter(|&sign| sign).count() >= 2
}
