//! Running, capturing and profiling the planted scene of each API.

use clap::ValueEnum;
use scene_harness::{Finished, Sandbox, program};
use scene_kit::planted::Truth;
use serde_json::Value;

pub const FRAMES: u64 = 20;
pub const CAPTURED: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Program {
    /// On an EGL pbuffer.
    Gl,
    /// In a window, on a private X server.
    Vulkan,
    /// Never presents, and records its command buffers once.
    VulkanOffscreen,
}

/// Each method's `plan` is the scene's own options, such as `--costs vertex,blend --sleep-end 20`.
pub struct Planted {
    pub program: Program,
    pub sandbox: Sandbox,
    load: f64,
}

impl Planted {
    pub fn new(program: Program, load: f64) -> Self {
        let mut sandbox = Sandbox::on_selected_driver(&format!("benchmark-{program:?}"));
        if program == Program::Vulkan {
            sandbox.open_display();
        }
        Self { program, sandbox, load }
    }

    pub fn command(&self, plan: &str) -> Vec<String> {
        let (binary, options) = match self.program {
            Program::Gl => ("gl-scene", ""),
            Program::Vulkan => ("vulkan-scene", ""),
            Program::VulkanOffscreen => ("vulkan-scene", "--never-present --record-once"),
        };
        let words = format!("planted {options} --load {} {plan}", self.load);
        [program(binary)].into_iter().chain(words.split_whitespace().map(String::from)).collect()
    }

    pub fn truth(&self, plan: &str) -> Vec<Truth> {
        serde_json::from_value(self.sandbox.run(&self.command(&format!("{plan} --truth"))).json()).unwrap()
    }

    fn boundary(&self) -> &'static str {
        if self.program == Program::VulkanOffscreen { "submit" } else { "auto" }
    }

    pub fn monitor(&self, plan: &str) -> Finished {
        let monitor = format!("monitor --json --boundary {}", self.boundary());
        self.sandbox.start_retake(&monitor, &self.command(&format!("{plan} --frames {FRAMES}"))).finish().ok()
    }

    /// Captures frame [`CAPTURED`] as `file`.
    pub fn capture(&self, plan: &str, file: &str) -> Finished {
        let boundary = self.boundary();
        let run = format!("run --frame {CAPTURED} --exit --boundary {boundary} --overwrite -o {file}");
        self.sandbox.start_retake(&run, &self.command(&format!("{plan} --frames {FRAMES}"))).finish().ok()
    }

    pub fn profile(&self, arguments: &str) -> Value {
        self.sandbox.retake(&format!("profile --json {arguments}")).json()
    }
}
