//! The `file:` URIs of the protocol to paths, and back.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

/// What may not stand for itself in the path of a URI.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'\\')
    .add(b'`')
    .add(b'{')
    .add(b'}');

pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let (host, path) = host_and_path(&uri.0)?;
    cfg_select! {
        unix => {
            use std::os::unix::ffi::OsStringExt;
            host.is_empty().then(|| std::ffi::OsString::from_vec(path).into())
        }
        _ => Some(windows_path(host, &String::from_utf8(path).ok()?).into()),
    }
}

pub fn from_path(path: &Path) -> Option<Uri> {
    let text = match cfg!(windows) {
        true => after_scheme(path.to_str()?).into_bytes(),
        false => [b"//", path.as_os_str().as_encoded_bytes()].concat(),
    };
    path.is_absolute()
        .then(|| Uri(format!("file:{}", percent_encode(&text, ESCAPED))))
}

/// The host is empty for this machine.
fn host_and_path(uri: &str) -> Option<(&str, Vec<u8>)> {
    let (_, rest) = uri
        .split_once(':')
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = rest.split(['?', '#']).next()?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    path.starts_with('/').then(|| {
        (
            if host == "localhost" { "" } else { host },
            percent_decode_str(path).collect(),
        )
    })
}

#[cfg_attr(unix, allow(dead_code, reason = "it is tested on every system"))]
fn windows_path(host: &str, path: &str) -> String {
    if host.is_empty() {
        path[1..].to_owned()
    } else {
        format!("//{host}{path}")
    }
    .replace('/', "\\")
}

/// What follows `file:` for a path of Windows.
fn after_scheme(path: &str) -> String {
    let path = path
        .replace('\\', "/")
        .replacen("//?/UNC/", "//", 1)
        .replacen("//?/", "", 1);
    if path.starts_with("//") {
        path
    } else {
        format!("///{path}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_paths_of_windows() {
        for (uri, path) in [
            ("file:///c%3A/my%20game/a.scene", r"c:\my game\a.scene"),
            ("file://nas/share/a", r"\\nas\share\a"),
        ] {
            let (host, decoded) = host_and_path(uri).unwrap();
            assert_eq!(windows_path(host, str::from_utf8(&decoded).unwrap()), path);
        }
        assert_eq!(after_scheme(r"\\?\C:\game\a.scene"), "///C:/game/a.scene");
        assert_eq!(after_scheme(r"\\?\UNC\nas\share\a"), "//nas/share/a");
    }
}
