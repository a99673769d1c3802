//! The `file:` URIs of the protocol to paths, and back. A browser has no file paths, so there both give nothing.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;

pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    cfg_select! {
        any(unix, windows) => url::Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok(),
        _ => None,
    }
}

pub fn from_path(path: &Path) -> Option<Uri> {
    cfg_select! {
        any(unix, windows) => url::Url::from_file_path(path).ok().map(|url| Uri(url.into())),
        _ => None,
    }
}
