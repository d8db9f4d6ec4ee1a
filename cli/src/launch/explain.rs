//! Says what the launcher has seen, and the likely cure, when there is no capture.

use super::Launcher;
use crate::text::count;
use retake_runtime::Layer;

impl Launcher {
    /// A line for each process that rendered, then the cure.
    pub fn explain(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for shim in &self.shims {
            let api = if shim.client.layer == Layer::Gl { "OpenGL" } else { "Vulkan" };
            let frames = count(shim.page.frames() as usize, "frame");
            lines.push(format!("  {} (process {}) used {api}: {frames}", shim.client.program, shim.client.pid));
        }
        lines.push(match (self.shims.iter().map(|shim| shim.page.frames()).max(), self.config.frame) {
            (None, _) => "  no process made an OpenGL context or a Vulkan device".to_owned(),
            (Some(0), _) => "  no frame ended: try --boundary flush, submit or exit".to_owned(),
            (Some(frames), Some(wanted)) if wanted >= frames => {
                format!("  frame {wanted} was not reached: the last was frame {}", frames - 1)
            }
            _ => "  to capture, press the hotkey, run `retake trigger`, or pass --frame or --after".to_owned(),
        });
        lines
    }
}
