//! Makes a declaration keep the values that it was written with.
//!
//! Each number in a declaration is copied to a slot of its own where the declaration stands. In a
//! definition, a number that mentions a parameter becomes a local instead, which each call works
//! out. The parts of a local that mention no parameter are still copied to slots.

use super::lowerer::Lowerer;
use super::program::{Action, Num, Slot};
use crate::lang::diagnostic::Span;

impl Lowerer<'_> {
    /// Lowers a part of a declaration, whose variables keep the values that they have now.
    pub fn declaring<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.is_declaring = true;
        let lowered = lower(self);
        self.is_declaring = false;
        lowered
    }

    /// The slot to read `value` from. Within a declaration, the value is copied to a new slot now.
    pub fn captured(&mut self, value: Num, span: Span) -> Slot {
        if let (Num::Slot(slot), false) = (value, self.is_declaring) {
            return slot;
        }
        let slot = self.new_slot();
        self.emit(span, Action::Let(slot, value));
        slot
    }

    /// Lowers the number at `span`, and captures it if it stands in a declaration.
    pub fn capturing(
        &mut self,
        span: Span,
        lower: impl FnOnce(&mut Self) -> Option<Num>,
    ) -> Option<Num> {
        if !self.is_declaring {
            return lower(self);
        }
        match &mut self.defining {
            Some(open) if open.is_mentioned_in(span) && open.is_in_local => lower(self),
            Some(open) if open.is_mentioned_in(span) => {
                open.is_in_local = true;
                let number = lower(self);
                let open = self.defining.as_mut()?;
                open.is_in_local = false;
                let local = open.add_local_number(number?);
                Some(self.tree(local))
            }
            Some(_) | None => self.capture_whole(span, lower),
        }
    }

    /// Has a number worked out where its declaration stands, so that it adds nothing to the depth
    /// of the declaration, and its own parts need no capturing.
    fn capture_whole(
        &mut self,
        span: Span,
        lower: impl FnOnce(&mut Self) -> Option<Num>,
    ) -> Option<Num> {
        let depth = std::mem::take(&mut self.depth);
        let deepest = self.deepest;
        self.is_declaring = false;
        let number = lower(self);
        self.is_declaring = true;
        self.depth = depth;
        self.deepest = deepest;
        Some(match number? {
            small @ Num::Small(_) => small,
            number @ (Num::Slot(_) | Num::Tree(_)) => Num::Slot(self.captured(number, span)),
        })
    }
}
