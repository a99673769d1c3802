//! A Minecraft file. The first byte picks its format. A schematic is packed here, so that the
//! fuzzer sees its NBT.
#![no_main]

use std::io::Read;

use flate2::{Compression, read::GzEncoder};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((format, bytes)) = bytes.split_first() else {
        return;
    };
    let name = ["build.schem", "build.litematic", "r.0.0.mca"][usize::from(format % 3)];
    let mut file = Vec::new();
    match name.ends_with(".mca") {
        true => file.extend(bytes),
        false => drop(GzEncoder::new(bytes, Compression::none()).read_to_end(&mut file)),
    }
    scene_fuzz::run_with_file(
        &format!("use minecraft; import \"{name}\"; count dark and spawnable"),
        name,
        file,
    );
});
