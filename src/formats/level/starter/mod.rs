//! A first scene for a game's levels: their names as legends, and the rules that fit them.

pub mod draft;
mod names;
mod portals;
mod rules;
mod sight;
pub mod survey;
mod view;
mod walls;

use crate::formats::starter::Subject;
use crate::formats::starter::roles::{DOORS, ENEMIES, EXIT, Role};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Bearer, ReadFn, Reader};
use draft::Draft;
pub use rules::finish;
use survey::Survey;
pub use view::is_side_view;

/// For a format whose things have names.
pub fn scene(subject: &Subject, reader: Reader) -> Result<String, Diagnostic> {
    let survey = Survey::of(subject, &[], &|file, allowance| match reader.read {
        ReadFn::Levels(list) => list(file, allowance),
        ReadFn::Board(read) => Ok(vec![survey::whole_file(file, read)]),
        ReadFn::World(_) | ReadFn::WorldFolder(_) | ReadFn::Table(_) => Ok(Vec::new()),
    })?;
    let mut draft = Draft::new(
        survey.import(subject, ""),
        names::guesses(&survey.inventory),
    );
    names::choose_spawn(&mut draft, subject);
    walls::choose(&mut draft, subject);
    draft.portals = portals::legend(&survey, subject);
    if draft.has_portals() {
        // There, an object that is named `Exit` or a layer `Doors` mostly belongs to the portals.
        for guess in &mut draft.guesses {
            if matches!(guess.bearer, Some(Bearer::Object | Bearer::Layer)) {
                guess.roles.retain(|role| ![EXIT, DOORS].contains(role));
            }
        }
    }
    let watches = !draft.is_side_view && sight::has_range(&survey.inventory);
    if watches {
        draft.recast(ENEMIES, Some(Role::Guard));
    } else if draft.is_side_view {
        draft.recast(Role::Guard, Some(ENEMIES));
    }
    draft.guard_stance = sight::guard_stance(&survey.inventory);
    // A guard that cannot stand where it is drawn would be an error, which a zone never is.
    if draft.has(Role::Guard) && subject.try_out(&draft.head()).error.is_some() {
        draft.recast(Role::Guard, Some(ENEMIES));
    }
    finish(&draft, subject)
}
