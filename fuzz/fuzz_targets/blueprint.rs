//! A Factorio blueprint string. JSON is packed into one here, so that the fuzzer can get past the
//! checksum.
#![no_main]

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, read::ZlibEncoder};

const SCENE: &str = "use factorio; import each \"*.txt\"; count consumers except powered";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut packed = Vec::new();
    if bytes.starts_with(b"{")
        && ZlibEncoder::new(bytes, Compression::none())
            .read_to_end(&mut packed)
            .is_ok()
    {
        scene_fuzz::run_with_file(
            SCENE,
            "base.txt",
            format!("0{}", BASE64_STANDARD.encode(packed)),
        );
    } else {
        scene_fuzz::run_with_file(SCENE, "base.txt", bytes);
    }
});
