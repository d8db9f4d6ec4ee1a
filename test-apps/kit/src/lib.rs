//! What the test programs of every API share. They are fixtures: anything unexpected is a panic.

pub mod content;
pub mod fates;
mod log;
pub mod picture;
pub mod planted;
mod run;
pub mod stalls;
mod window;

pub use log::Log;
pub use retake_format::Picture;
pub use run::Run;
pub use window::Window;

/// The size of a scene's picture: four by three cells.
pub const SIZE: [u32; 2] = [4 * CELL, 3 * CELL];
pub const CELL: u32 = 64;
/// The calls in each frame of the call-storm scenes, for each thread, before `--load` multiplies them.
pub const STORM_CALLS: u32 = 2000;

/// The corner of cell `index`. A scene shows each thing that it tests in a cell, so a wrong picture names the fault.
pub fn cell_corner(index: u32) -> [u32; 2] {
    [index % 4 * CELL, index / 4 % 3 * CELL]
}

/// The scene called `name`, or the end of the program with a list of those there are.
pub fn find<'a, Scene>(scenes: &'a [(&str, Scene)], name: &str) -> &'a Scene {
    let Some((_, scene)) = scenes.iter().find(|(known, _)| *known == name) else {
        let names: Vec<_> = scenes.iter().map(|(name, _)| *name).collect();
        eprintln!("there is no scene called {name}; there are: {}", names.join(", "));
        std::process::exit(2);
    };
    scene
}
