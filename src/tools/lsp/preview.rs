//! `scene/picture`, a request of this server's own: the board of the scenario at a position, or
//! else that of the file.

use gen_lsp_types as lsp;
use serde::{Deserialize, Serialize};

use super::workspace::{Document, OWN, Workspace};
use super::{positions, trial};
use crate::lang::diagnostic::Span;
use crate::lang::eval::{self, TextInput};
use crate::lang::lower::Lowered;
use crate::lang::lower::program::Action;
use crate::tools::draw::{Subject, plain_picture};

#[derive(Deserialize)]
pub struct Params {
    #[serde(flatten)]
    pub place: lsp::TextDocumentPositionParams,
    /// The turn of `import each` to draw. If the scene has no such turn, the first is drawn.
    turn: Option<String>,
}

#[derive(Default, Serialize)]
pub struct Preview {
    svg: Option<String>,
    /// Why there is no picture, or why it is not the final one.
    message: Option<String>,
    turns: Vec<String>,
    turn: Option<String>,
}

pub fn preview(workspace: &Workspace, document: &Document, params: &Params) -> Preview {
    let (scene, _) = workspace.lower(document);
    let offset = positions::offset(&document.source, params.place.position);
    let mut preview = Preview::default();
    if scene.errors.is_empty() && scene.program.first_read.is_some() {
        preview.message = Some("this scene reads input; draw it with `scene draw --input`".into());
        return preview;
    }
    let is_cut_short = trial::within_budget(&scene, &workspace.files_for(document), |host| {
        // The run finds the same error as this list does.
        let turns = eval::list_turns(&scene, host).unwrap_or_default();
        let mut asked = turns
            .iter()
            .filter(|turn| Some(&turn.name) == params.turn.as_ref());
        let subject = Subject {
            turn: asked.next().or(turns.first()),
            scenario: scenario_at(&scene, offset),
        };
        preview.turn = subject.turn.map(|turn| turn.name.clone());
        preview.turns = turns.iter().map(|turn| turn.name.clone()).collect();
        let mut input = TextInput::of("<no input>", String::new());
        let error = match plain_picture(&scene, host, subject, &mut input) {
            Ok(picture) => {
                preview.svg = String::from_utf8(picture.svg).ok();
                picture.error
            }
            Err(error) => Some(error),
        };
        preview.message = error.map(|error| error.message.clone());
    });
    if is_cut_short {
        preview.message = Some("a search was cut short here; `scene draw` goes further".into());
    }
    preview
}

fn scenario_at(scene: &Lowered, offset: usize) -> Option<Span> {
    let statements = scene.program.statements.iter();
    let mut extents = statements.filter_map(|statement| match &statement.action {
        Action::Scenario(scenario) => Some(scenario.extent),
        _ => None,
    });
    extents.find(|extent| extent.source == OWN && extent.range().contains(&offset))
}
