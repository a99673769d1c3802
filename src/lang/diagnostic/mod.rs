//! Sources, spans and the one diagnostic type, as plain data.

mod source;
mod wording;

use std::path::{Path, PathBuf};

pub use source::{Source, SourceId, Sources, Span, lines};
pub use wording::{clip, grouped, listed, nearest, plural, printable, steers_terminal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The scene, its input or a file that it names is wrong, or a limit was passed.
    Error,
    /// An expectation did not hold.
    Failure,
    Warning,
}

/// The sorts of diagnostic that a caller handles in a special way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The limit on work was passed.
    WorkLimit,
    /// A cell is off the board, or a number overflows.
    OutOfRange,
    /// Something in the user's files was left out or guessed, so no verdict on them can be trusted.
    Omission,
    /// A layout is the best that was found, and a better one may exist.
    Unproven,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// An edit that mends a fault, which an editor can apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub span: Span,
    pub text: String,
}

/// Boxed, so that a `Result` on a hot path stays one word wide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub severity: Severity,
    pub message: String,
    /// The first label gives the diagnostic its place. The others may lie in other sources.
    pub labels: Vec<Label>,
    /// Lines shown as they are, such as a map or a diff.
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
    pub cause: Option<Cause>,
    /// The imported file whose board the diagnostic is about.
    pub subject: Option<PathBuf>,
}

impl Diagnostic {
    fn new(severity: Severity, message: String) -> Self {
        Self(Box::new(Details {
            severity,
            message,
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            fix: None,
            cause: None,
            subject: None,
        }))
    }

    #[cold]
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    pub fn failure(message: impl Into<String>) -> Self {
        Self::new(Severity::Failure, message.into())
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    /// A warning that something in the user's files was left out or guessed. It fails its case
    /// under `scene check`, so its help must give the line that settles it.
    pub fn omission(message: impl Into<String>) -> Self {
        Self::warning(message).caused_by(Cause::Omission)
    }

    pub fn is_omission(&self) -> bool {
        self.cause == Some(Cause::Omission)
    }

    /// The same diagnostic, as one that fails its case.
    pub fn into_failure(mut self) -> Self {
        self.0.severity = Severity::Failure;
        self
    }

    pub fn too_deep(limit: usize, span: Span) -> Self {
        let limit = grouped(limit as u64);
        Self::error(format!("this expression passes the depth limit of {limit}"))
            .label(span, "too deep, counting the zones that it names")
            .help(
                "a flat chain such as `a or b or c` has no depth, and `mark` adds to a zone \
                 without nesting it",
            )
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.push(Label {
            span,
            text: text.into(),
        });
        self
    }

    /// Moves the diagnostic to another place, keeping the labels that it has as further ones.
    pub fn label_first(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.insert(
            0,
            Label {
                span,
                text: text.into(),
            },
        );
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.0.notes.push(text.into());
        self
    }

    /// Sets the way out. A placeholder such as REGION in it gets an example.
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.0.help = Some(wording::with_examples(text.into()));
        self
    }

    pub fn without_help(mut self) -> Self {
        self.0.help = None;
        self
    }

    /// Offers `name` in place of what the first label marks.
    pub fn did_you_mean(self, name: &str) -> Self {
        let error = self.help(format!("did you mean `{name}`?"));
        match error.span() {
            Some(span) => error.with_fix(span, name),
            None => error,
        }
    }

    /// Lets an editor put `text` in place of `span`.
    pub fn with_fix(mut self, span: Span, text: impl Into<String>) -> Self {
        let text = text.into();
        self.0.fix = Some(Fix { span, text });
        self
    }

    pub fn caused_by(mut self, cause: impl Into<Option<Cause>>) -> Self {
        self.0.cause = cause.into();
        self
    }

    pub fn about(mut self, file: Option<&Path>) -> Self {
        self.0.subject = file.map(Into::into);
        self
    }

    pub fn reworded(mut self, message: String) -> Self {
        self.0.message = message;
        self
    }

    /// A warning about the same places.
    pub fn as_warning(&self, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            labels: self.labels.clone(),
            ..*Self::warning(message).0
        }))
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}
