//! Lets `read … as kind` take the kinds of a pack that comes below it.
//!
//! `lawn $n x $n` has to follow the `read` of `$n`, which may read a kind too. A pack's kinds hold no variables, so they
//! are the same wherever they are declared.

use std::sync::Arc;

use super::lowerer::Lowerer;
use super::program::{Action, KindId, KindNames, Reading, Statement};

fn each_list(statements: &mut [Statement], visit: &mut impl FnMut(&mut KindNames)) {
    for statement in statements {
        statement
            .action
            .blocks_mut()
            .into_iter()
            .for_each(|body| each_list(body, visit));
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
    /// Called where a scenario or the file ends, with its statements.
    pub fn offer_kinds_of_packs(&mut self, statements: &mut [Statement]) {
        let Some(span) = self.out.program.first_read else {
            return;
        };
        let (mut of_packs, mut last) = (None::<Vec<(String, KindId)>>, None::<[KindNames; 2]>);
        each_list(statements, &mut |kinds| {
            if let Some([_, grown]) = last.as_ref().filter(|[list, _]| Arc::ptr_eq(list, kinds)) {
                return *kinds = grown.clone();
            }
            let of_packs = of_packs.get_or_insert_with(|| {
                let visible = self.kind_names(span);
                self.charge(100 * visible.len() as u64, span);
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
