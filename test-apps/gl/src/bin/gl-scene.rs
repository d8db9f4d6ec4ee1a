//! The scenes, in a program that opens the GL libraries while it runs.

fn main() {
    gl_scenes::main(None);
}
