fn main() -> std::process::ExitCode {
    scene::main()
}
