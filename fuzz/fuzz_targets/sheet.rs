//! A sheet of pieces, with commas or tabs.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = if bytes.contains(&b'\t') {
        "pieces.tsv"
    } else {
        "pieces.csv"
    };
    scene_fuzz::run_with_file(
        &format!("lawn 20x20; import \"{name}\"; count covered"),
        name,
        bytes,
    );
});
