//! What a failure's report and a picture are told about walks.

use super::expr::Regions;
use super::plan::BoardChoice;
use super::{Flow, Machine};
use crate::engine::grid::{Cell, NodeId, Walker};
use crate::lang::diagnostic::Span;
use crate::lang::explain::walks::{Asked, Investigator};
use crate::lang::lower::program::{Region, View};
use crate::lang::view::WalkView;

/// More routes than this could not be told apart in one picture.
const MAX_PICTURED_ROUTES: usize = 8;

impl Machine<'_> {
    /// What became of the walk that is to blame for a failure, and its map. `None` if no walk is.
    /// `fault` is the region that should have had no cell, and its first.
    pub(super) fn tell_of_walk(
        &mut self,
        regions: &mut Regions,
        fault: Option<(NodeId, Cell)>,
    ) -> Flow<Option<[String; 2]>> {
        // A picture shows only the first walk that fails, since two would hide each other.
        let mut window = self.failure_window();
        let current = &mut self.state.current;
        if current
            .pictured_walks
            .iter()
            .any(|walk| !walk.caption.is_empty())
        {
            window = None;
        }
        let mut walker = Walker {
            board: &mut current.board,
            region: &mut regions.nodes,
            cache: &mut current.walks,
            budget: self.budget,
        };
        let explanation = walker.trial(|walker| {
            let mut investigator = Investigator {
                walker,
                frame: &current.frame,
                program: self.program,
                sources: &self.reporter.sources,
            };
            investigator.explain(&regions.walks, fault, window)
        });
        let Some(explanation) = explanation.flatten() else {
            return Ok(None);
        };
        current.pictured_walks.extend(explanation.picture);
        let view = self.view(View::Board, explanation.map.area)?;
        Ok(Some([explanation.words, explanation.map.draw(&view)]))
    }

    /// One of the walks of a region, if that is a `route` and not too long to trace.
    pub(super) fn route_view(&mut self, region: &Region, span: Span) -> Flow<Option<WalkView>> {
        if !matches!(
            region,
            Region::Route(..) | Region::Zone(..) | Region::Call(_)
        ) {
            return Ok(None);
        }
        let mut regions = Regions::default();
        let root = self.region(region, span, &mut regions)?;
        let Some(record) = regions
            .walks
            .iter()
            .find(|record| record.cells == Some(root))
        else {
            return Ok(None);
        };
        let Asked::To(goal, ..) = record.asked else {
            return Ok(None);
        };
        let mut walker = self.walker(&mut regions.nodes);
        let legs = walker.trial(|walker| walker.itinerary(&record.walk, goal));
        Ok(legs.map(|legs| WalkView {
            legs,
            ..WalkView::default()
        }))
    }

    /// Keeps a route that is being marked, if the run is to hand back a board for a picture.
    pub(super) fn picture_route(&mut self, region: &Region, span: Span) -> Flow {
        let has_room = self.state.current.pictured_walks.len() < MAX_PICTURED_ROUTES;
        if self.plan.board != BoardChoice::None && has_room {
            let route = self.route_view(region, span)?;
            self.state.current.pictured_walks.extend(route);
        }
        Ok(())
    }
}
