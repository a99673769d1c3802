/// It asks the system for large pages, which makes large boards much quicker to fill and to look things up in.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    scene::main()
}
