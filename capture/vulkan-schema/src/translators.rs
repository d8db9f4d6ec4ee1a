//! Tells the work and the labels of a Direct3D translator from the game's.
//!
//! A translator is known by the engine name that it gives the driver. Its own work is what it labels as such, and what
//! puts the game's finished picture on the presented image. What it does on the game's behalf, such as a resolve that
//! takes a draw, stays the game's.

use crate::schedule::Work;
use crate::view::{BlitImage, CopyImage, VkRenderPassBeginInfo, VkRenderingInfo, retakePresentedImage};
use crate::{Call, Operation, Script, View, event_kinds, operation};
use std::collections::HashSet;

pub struct Translator {
    engine: &'static str,
    pub name: &'static str,
    /// Whether a game can never draw to a swapchain's image itself.
    owns_swapchain: bool,
    /// The labels of its own work.
    own: &'static [&'static str],
    /// Labels that only say how it arranged the game's work. Each may be followed by a bracket.
    scaffolding: &'static [&'static str],
    /// How the labels begin that it puts around render passes. They name the game's targets.
    passes: &'static [&'static str],
}

const TRANSLATORS: [Translator; 3] = [
    Translator {
        engine: "DXVK",
        name: "DXVK",
        owns_swapchain: true,
        own: &["Swapchain blit", "HUD render", "HUD frame time processing", "Software cursor", "Memory defrag"],
        scaffolding: &[
            "Graphics commands",
            "Init commands",
            "Init barriers",
            "Upload commands",
            "Upload barriers",
            "Relaxed sync",
            "vkCmdDrawMultiEXT",
            "vkCmdDrawMultiIndexedEXT",
        ],
        passes: &["Render pass ", "Color pass ", "Depth pass "],
    },
    // Wine's vkd3d and vkd3d-proton give the same name. A native program can hand either one a swapchain's images.
    Translator {
        engine: "vkd3d",
        name: "vkd3d",
        owns_swapchain: false,
        own: &["BlitSwapChain"],
        scaffolding: &[],
        passes: &[],
    },
    Translator { engine: "Damavand", name: "wined3d", owns_swapchain: true, own: &[], scaffolding: &[], passes: &[] },
];

/// Whose a label is.
#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Games,
    Own,
    Scaffolding,
    Pass,
}

impl Translator {
    pub fn of(script: &Script) -> Option<&'static Self> {
        let engine = script.application.as_ref()?.engine()?;
        TRANSLATORS.iter().find(|translator| translator.engine.as_bytes() == engine.to_bytes())
    }

    pub fn classify(&self, label: &str) -> Label {
        let numbers_a_pass = |start: &&str| {
            let number = label.strip_prefix(start).and_then(|rest| rest.split_once(" ("));
            number.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
        };
        let stem = label.split('(').next().unwrap_or(label).trim_end();
        if self.own.contains(&label) {
            Label::Own
        } else if self.scaffolding.contains(&stem) {
            Label::Scaffolding
        } else if self.passes.iter().any(numbers_a_pass) {
            Label::Pass
        } else {
            Label::Games
        }
    }

    /// Whether it ends the game's open markers, and begins them again, around its own and between command buffers.
    pub fn splits_markers(&self) -> bool {
        !self.passes.is_empty()
    }

    /// The positions of the commands by which it shows the game's pictures: each begins a pass, or is a copy.
    pub fn blits(&self, script: &Script, frames: &[Vec<Work>]) -> HashSet<usize> {
        let presented = script.calls.iter().filter_map(retakePresentedImage::of);
        let presented: HashSet<u64> = presented.map(|call| call.image().0).collect();
        let mut blits = HashSet::new();
        for work in frames.iter().flatten() {
            let Work::Batch(commands) = work else { continue };
            let shows = |position: &&usize| {
                targets(script, &script.calls[**position]).iter().any(|image| presented.contains(image))
            };
            if self.owns_swapchain || is_one_step(script, commands) {
                blits.extend(commands.iter().filter(shows));
            }
        }
        blits
    }
}

/// Whether a batch is one draw or one copy, and not even a clear besides.
fn is_one_step(script: &Script, commands: &[usize]) -> bool {
    event_kinds(script, commands).flatten().count() == 1
}

/// The images that a pass draws to, or that a copy writes.
fn targets(script: &Script, call: &Call) -> Vec<u64> {
    if operation(call.command) == Operation::Transfer {
        let image = BlitImage::of(call).map(|blit| blit.dstImage()).or_else(|| Some(CopyImage::of(call)?.dstImage()));
        return Vec::from_iter(image.map(|image| image.0));
    }
    if operation(call.command) != Operation::BeginPass {
        return Vec::new();
    }
    let views = match VkRenderingInfo::of(call) {
        Some(info) => Some(info.attachments().map(|(attachment, _)| attachment.imageView()).collect()),
        None => VkRenderPassBeginInfo::of(call).and_then(|begin| begin.attached_views(script)),
    };
    views.into_iter().flatten().filter_map(|view| Some(view.info(script)?.image().0)).collect()
}
