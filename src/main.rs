#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: scene::Allocator = scene::Allocator;

fn main() -> std::process::ExitCode {
    scene::main()
}
