//! Tests of the real binary, a file a feature.
#![allow(clippy::disallowed_methods)]

mod bless;
mod check;
mod check_formats;
mod conditions;
mod cover;
mod cover_oracle;
mod diagnostics;
mod docs;
mod draw;
mod examples;
mod expectations;
mod fmt;
mod fmt_properties;
mod generate;
mod help;
mod import;
mod input;
mod input_forms;
mod language;
mod limits;
mod lsp_client;
mod lsp_diagnostics;
mod lsp_protocol;
mod lsp_requests;
mod oracle;
mod outputs;
mod pre_commit;
mod run;
mod samples;
mod stress;
mod support;
mod text;
mod vast;
mod walks;
mod watch;
