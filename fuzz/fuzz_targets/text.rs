//! A scene's text, and after a zero byte its input.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (text, input) = text.split_once('\0').unwrap_or((text, ""));
    scene::Scene::new("fuzz.scene", text).input(input).run();
});
