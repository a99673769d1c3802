//! Chooses what a picture shows of a walk.

use super::investigator::{Investigator, Story};
use crate::engine::grid::{Area, Walked};
use crate::lang::view::WalkView;

impl Investigator<'_, '_> {
    /// The picture of a failed walk. Its reached cells are those within `window`.
    pub(super) fn picture(&mut self, story: &Story, window: Area) -> Walked<WalkView> {
        let mut view = WalkView {
            obstacles: story.obstacles.clone(),
            short_leap: story.short_leap.map(|leap| [leap.from, leap.to]),
            caption: story
                .sentences
                .iter()
                .flat_map(|text| text.lines())
                .map(String::from)
                .collect(),
            ..WalkView::default()
        };
        let reached = story.stoppage.reached;
        let region = &mut *self.walker.region;
        let mut end = story
            .route
            .and(story.goal)
            .map(|goal| region.boxes(&[Area::cell(goal)]));
        if end.is_none() {
            if let Some(leap) = story.short_leap {
                end = Some(region.boxes(&[Area::cell(leap.from)]));
            } else if let Some(&obstacle) = story.obstacles.first() {
                let around = Area::cell(obstacle)
                    .extent()
                    .grown(1)
                    .within(self.frame.area());
                let around = region.boxes(&[around]);
                end = Some(region.and(around, reached));
            }
            view.reached = self.walker.cells_in(reached, window)?;
        }
        if let Some(end) = end {
            let walk = self
                .walker
                .with_doors_at_rest(&story.record.walk, &story.stoppage);
            let legs = self.walker.trial(|walker| walker.itinerary(&walk, end));
            view.legs = legs.unwrap_or_default();
        }
        Ok(view)
    }
}
