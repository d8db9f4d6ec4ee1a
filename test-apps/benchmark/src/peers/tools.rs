//! How each tool is armed, triggered and replayed, as Debian packages them.

use crate::planted::Program;
use scene_harness::{Sandbox, program};
use scene_kit::Log;
use std::time::Instant;

const CAPTURED: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Bare,
    Retake,
    RenderDoc,
    Apitrace,
    GfxReconstruct,
}

/// Each method's `scene` is a scene's name with its options.
pub struct Bench {
    pub program: Program,
    pub sandbox: Sandbox,
    /// Those that are installed, of the peers for this API.
    pub peers: Vec<Tool>,
    rounds: u32,
}

pub fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

impl Bench {
    pub fn new(program: Program, rounds: u32) -> Self {
        let mut sandbox = Sandbox::on_selected_driver(&format!("benchmark-peers-{program:?}"));
        sandbox.open_display();
        let other = match program {
            Program::Gl => (Tool::Apitrace, "apitrace"),
            _ => (Tool::GfxReconstruct, "gfxrecon-replay"),
        };
        let mut peers = Vec::new();
        for (tool, command) in [(Tool::RenderDoc, "renderdoccmd"), other] {
            match sandbox.run(&["which", command]).status {
                Some(0) => peers.push(tool),
                _ => println!("{command} is not installed, so {tool:?} is left out"),
            }
        }
        Self { program, sandbox, peers, rounds }
    }

    /// For each of the figures that `measure` gives, each tool's lowest.
    pub fn best<const N: usize>(&self, tools: &[Tool], measure: impl Fn(Tool) -> [f64; N]) -> [Vec<(Tool, f64)>; N] {
        let mut best: [Vec<_>; N] = std::array::from_fn(|_| tools.iter().map(|tool| (*tool, f64::INFINITY)).collect());
        for _ in 0..self.rounds {
            for (index, tool) in tools.iter().enumerate() {
                best.iter_mut().zip(measure(*tool)).for_each(|(row, figure)| row[index].1 = figure.min(row[index].1));
            }
        }
        best
    }

    /// The command that runs `scene` under `tool`, and captures `frames` if the tool can be told to.
    fn command(&self, tool: Tool, scene: &str, frames: Option<[u32; 2]>) -> Vec<String> {
        std::fs::remove_dir_all(self.sandbox.path("out")).ok();
        std::fs::create_dir(self.sandbox.path("out")).unwrap();
        let wrapper = match tool {
            Tool::Bare => Vec::new(),
            Tool::Retake => {
                let trigger = frames.map(|[first, _]| format!("--frame {first}")).unwrap_or_default();
                [vec![program("retake")], words(&format!("run -o out/frame.rtk {trigger} --"))].concat()
            }
            Tool::RenderDoc => words("renderdoccmd capture -w -d . -c out/frame"),
            Tool::Apitrace => words("apitrace trace -o out/whole.trace"),
            Tool::GfxReconstruct => {
                // It counts frames from 1.
                let [first, last] = frames.unwrap_or([1_000_000; 2]).map(|frame| frame + 1);
                words(&format!(
                    "env VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct GFXRECON_CAPTURE_FILE=out/frame.gfxr \
                     GFXRECON_CAPTURE_FRAMES={first}-{last}"
                ))
            }
        };
        let (binary, options) = match self.program {
            Program::Gl => ("gl-scene-linked", "--platform glx"),
            _ => ("vulkan-scene", ""),
        };
        [wrapper, vec![program(binary)], words(&format!("{scene} {options} --log log.json"))].concat()
    }

    fn take_log(&self) -> Log {
        let path = self.sandbox.path("log.json");
        let log = serde_json::from_slice(&std::fs::read(&path).expect("the scene ran to its end")).unwrap();
        std::fs::remove_file(path).unwrap();
        log
    }

    fn only_output(&self) -> String {
        let [file] = &self.sandbox.files("out")[..] else {
            panic!("expected one capture: {:?}", self.sandbox.files("out"))
        };
        format!("out/{file}")
    }

    pub fn armed(&self, tool: Tool, scene: &str) -> Log {
        self.sandbox.run(&self.command(tool, scene, None)).ok();
        self.take_log()
    }

    /// Captures one frame in mid-run, and returns the file's name too.
    pub fn capture(&self, tool: Tool, scene: &str) -> (Log, String) {
        if tool == Tool::RenderDoc {
            return self.capture_by_key(tool, scene);
        }
        self.sandbox.run(&self.command(tool, &format!("{scene} --frames {}", 2 * CAPTURED), Some([CAPTURED; 2]))).ok();
        (self.take_log(), self.only_output())
    }

    /// Cuts apitrace's record of the whole run down to one frame. Any other capture is one frame already.
    pub fn trimmed(&self, tool: Tool, file: String) -> String {
        if tool != Tool::Apitrace {
            return file;
        }
        self.sandbox.run(&words(&format!("apitrace gltrim -f {CAPTURED} -o out/frame.trace {file}"))).ok();
        "out/frame.trace".into()
    }

    fn capture_by_key(&self, tool: Tool, scene: &str) -> (Log, String) {
        let mut game =
            self.sandbox.start(&self.command(tool, &format!("{scene} --frames 10000 --pause 20 --until stop"), None));
        game.until("the scene is under way", |game| game.stdout().contains(&format!("drew frame {CAPTURED}")));
        self.sandbox.run(&words("xdotool search --name ^scene$ windowfocus --sync")).ok();
        self.sandbox.run(&words("xdotool keydown F12 sleep 0.3 keyup F12")).ok();
        game.until("its capture", |_| !self.sandbox.files("out").is_empty());
        std::fs::write(self.sandbox.path("stop"), "").unwrap();
        game.finish().ok();
        std::fs::remove_file(self.sandbox.path("stop")).unwrap();
        (self.take_log(), self.only_output())
    }

    pub fn gfxreconstruct_frames(&self, scene: &str, count: u32) -> String {
        let (scene, frames) = (format!("{scene} --frames {}", 2 * CAPTURED + count), [CAPTURED, CAPTURED + count - 1]);
        self.sandbox.run(&self.command(Tool::GfxReconstruct, &scene, Some(frames))).ok();
        self.only_output()
    }

    /// In seconds; infinite if a peer cannot replay its own capture.
    pub fn replay(&self, tool: Tool, file: &str, loops: u32) -> f64 {
        let start = Instant::now();
        let finished = match tool {
            Tool::Bare => unreachable!("there is no capture"),
            Tool::Retake => self.sandbox.retake(&format!("replay {file} --loop {loops}")),
            Tool::RenderDoc => {
                self.sandbox.run(&words(&format!("renderdoccmd replay -w 256 -h 192 -l {loops} {file}")))
            }
            Tool::Apitrace => self.sandbox.run(&words(&format!("glretrace -b --loop={} {file}", loops - 1))),
            Tool::GfxReconstruct => self.sandbox.run(&["gfxrecon-replay", file]),
        };
        if tool != Tool::Retake && finished.status != Some(0) {
            return f64::INFINITY;
        }
        let (taken, said) = (start.elapsed().as_secs_f64(), finished.ok().stdout);
        if tool == Tool::Apitrace {
            let frames = said.split_once("Rendered ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
            assert!(frames >= Some(loops), "glretrace did not loop {loops} times: {said}");
        }
        taken
    }
}
