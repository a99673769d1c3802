//! Lets `read … as kind` take the kinds of a pack that comes below it.
//!
//! `lawn $n x $n` has to follow the `read` of `$n`, which may read a kind too. A pack's kinds hold
//! no variables, so they are the same wherever they are declared.

use std::sync::Arc;

use super::lowerer::Lowerer;
use super::program::{Action, KindId, KindNames, Reading, Statement};

/// What it costs to look at one kind.
const OFFERED_KIND_WORK: u64 = 100;

/// Visits the list of kinds of each `read … as kind`.
fn each_list(statements: &mut [Statement], visit: &mut impl FnMut(&mut KindNames)) {
    for statement in statements {
        for body in statement.action.blocks_mut() {
            each_list(body, visit);
        }
        let readings = if let Action::Read(_, readings) = &mut statement.action {
            readings
        } else if let Action::ReadLike(like) = &mut statement.action {
            &mut like.readings
        } else {
            continue;
        };
        for reading in readings {
            if let Reading::Kind { kinds, .. } = reading {
                visit(kinds);
            }
        }
    }
}

impl Lowerer<'_> {
    /// Adds the packs' kinds to each `read … as kind` of a scenario, or of the file, that has
    /// ended.
    pub fn offer_kinds_of_packs(&mut self, statements: &mut [Statement]) {
        let Some(span) = self.out.program.first_read else {
            return;
        };
        let mut of_packs: Option<Vec<(String, KindId)>> = None;
        // Neighbouring `read`s share one list, so the latest list is kept with what it grew into.
        let mut last: Option<[KindNames; 2]> = None;
        each_list(statements, &mut |kinds| {
            if let Some([_, grown]) = last.as_ref().filter(|[list, _]| Arc::ptr_eq(list, kinds)) {
                *kinds = grown.clone();
                return;
            }
            let of_packs = of_packs.get_or_insert_with(|| {
                let visible = self.kind_names(span);
                self.charge(OFFERED_KIND_WORK * visible.len() as u64, span);
                let is_a_packs = |key: &str| self.scope.declared_by(key, None).is_none();
                visible
                    .iter()
                    .filter(|(key, _)| is_a_packs(key))
                    .map(|(key, &id)| (key.clone(), id))
                    .collect()
            });
            let list = kinds.clone();
            for (key, id) in of_packs.iter().filter(|(key, _)| !list.contains_key(key)) {
                Arc::make_mut(kinds).insert(key.clone(), *id);
            }
            last = Some([list, kinds.clone()]);
        });
    }
}
