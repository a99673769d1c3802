//! Diagnostics in the protocol's form, and their quick fixes.

use gen_lsp_types::{self as lsp, CodeActionKind, DiagnosticSeverity};

use super::workspace::{Document, OWN, Workspace, lower_text};
use super::{positions, trial};
use crate::lang::diagnostic::{Diagnostic, Label, Severity, Sources, Span, clip};
use crate::lang::eval::Event;
use crate::lang::lower::Lowered;
use crate::lang::lower::index::Index;

struct Translator<'a> {
    workspace: &'a Workspace<'a>,
    document: &'a Document,
    index: &'a Index,
}

impl Translator<'_> {
    /// A fault in another file is shown where this one leads to it, or else at `statement`.
    fn translate(
        &self,
        diagnostic: &Diagnostic,
        sources: &Sources,
        statement: Span,
    ) -> lsp::Diagnostic {
        let spans = || diagnostic.labels.iter().map(|label| label.span);
        let entrance = |span: Span| {
            self.index
                .entered
                .iter()
                .find(|(id, _)| *id == span.source)
                .map(|(_, at)| *at)
        };
        let own = spans().find(|span| span.source == OWN);
        let span = own
            .or_else(|| spans().find_map(entrance))
            .unwrap_or(statement);
        let is_elsewhere = |label: &&Label| label.span != span;

        let mut lines = vec![diagnostic.message.clone()];
        if let Some(label) = diagnostic.labels.first() {
            if label.span.source != OWN {
                lines.push(format!(
                    "in {}, line {}",
                    sources.get(label.span.source).name,
                    sources.place(label.span).line
                ));
            }
            if !diagnostic.message.contains(&label.text) {
                lines.push(label.text.clone());
            }
        }
        lines.extend(diagnostic.notes.iter().cloned());
        lines.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
        let related = diagnostic
            .labels
            .iter()
            .filter(is_elsewhere)
            .filter_map(|label| {
                let location = self.workspace.locate(self.document, sources, label.span)?;
                Some(lsp::DiagnosticRelatedInformation {
                    location,
                    message: label.text.clone(),
                })
            });
        let is_warning = diagnostic.severity == Severity::Warning;
        let severity = if is_warning {
            DiagnosticSeverity::Warning
        } else {
            DiagnosticSeverity::Error
        };
        let related_information =
            Some(related.collect::<Vec<_>>()).filter(|related| !related.is_empty());
        lsp::Diagnostic {
            related_information,
            ..self.plain(span, severity, lines.join("\n"))
        }
    }

    fn errors(&self, scene: &Lowered) -> Vec<lsp::Diagnostic> {
        scene
            .errors
            .iter()
            .map(|error| self.translate(error, &scene.sources, Span::NOWHERE))
            .collect()
    }

    fn plain(&self, span: Span, severity: DiagnosticSeverity, message: String) -> lsp::Diagnostic {
        lsp::Diagnostic {
            range: positions::range(&self.document.source, span.range()),
            severity: Some(severity),
            source: Some("scene".into()),
            message: lsp::Message::String(message),
            code: None,
            code_description: None,
            tags: None,
            related_information: None,
            data: None,
        }
    }
}

/// The errors that need no run.
pub fn while_typing(workspace: &Workspace, document: &Document) -> Vec<lsp::Diagnostic> {
    let (scene, index) = workspace.lower(document);
    Translator {
        workspace,
        document,
        index: &index,
    }
    .errors(&scene)
}

/// What `scene run` would report. Other files are read from disk, whatever their buffers hold.
pub fn on_save(workspace: &Workspace, document: &Document) -> Vec<lsp::Diagnostic> {
    let disk = workspace.disk_for(document);
    let (scene, index) = lower_text(&document.source.text, document.path.as_deref(), &disk);
    let translator = Translator {
        workspace,
        document,
        index: &index,
    };
    let mut found = translator.errors(&scene);
    if !found.is_empty() || scene.program.first_read.is_some() {
        return found;
    }
    let cut_short_at = trial::run(&scene, &disk, &mut |event, sources, statement| {
        if let Event::Diagnostic(diagnostic) = event {
            found.push(translator.translate(diagnostic, sources, statement));
        }
    });
    let notice =
        "the run on save stopped here, at its small work limit\nhelp: `scene run` goes further";
    found.extend(
        cut_short_at
            .map(|span| translator.plain(span, DiagnosticSeverity::Information, notice.into())),
    );
    found
}

/// The fixes for the lines that were asked about.
pub fn fixes(
    workspace: &Workspace,
    document: &Document,
    asked: &lsp::CodeActionParams,
) -> Vec<lsp::CodeAction> {
    if asked
        .context
        .only
        .as_ref()
        .is_some_and(|kinds| !kinds.contains(&CodeActionKind::QuickFix))
    {
        return Vec::new();
    }
    let (scene, index) = workspace.lower(document);
    let translator = Translator {
        workspace,
        document,
        index: &index,
    };
    let action = |error: &Diagnostic| {
        let fix = error.fix.as_ref().filter(|fix| fix.span.source == OWN)?;
        let span = fix.span;
        let fix = &fix.text;
        let diagnostic = translator.translate(error, &scene.sources, span);
        let range = positions::range(&document.source, span.range());
        if range.end.line < asked.range.start.line || asked.range.end.line < range.start.line {
            return None;
        }
        // Without its braces, the variable of "${n}th" would run into the text.
        let is_braced = scene.sources.text(span).starts_with("${");
        let new_text = if is_braced {
            format!("${{{}}}", fix.trim_start_matches('$'))
        } else {
            fix.to_owned()
        };
        let changes = [(
            document.uri.clone(),
            vec![lsp::TextEdit { range, new_text }],
        )];
        Some(lsp::CodeAction {
            title: format!("Change to `{}`", clip(fix)),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![diagnostic]),
            is_preferred: Some(true),
            edit: Some(lsp::WorkspaceEdit {
                changes: Some(changes.into()),
                ..Default::default()
            }),
            ..Default::default()
        })
    };
    scene.errors.iter().filter_map(action).collect()
}
