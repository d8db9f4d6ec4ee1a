//! Each planted draw gets the experiments that suit it, they take away what they claim to, and its limiter is named.
//!
//! The planted work is nearly all of a draw's time, so the margins are wide. Other work on the machine can still spoil
//! one profile, where a broken experiment spoils every one: so only a fault that shows in every attempt fails the test.

use scene_harness::{Sandbox, program};
use serde_json::Value;

const ATTEMPTS: usize = 4;

struct Planted {
    /// As `--costs` names it, which is also the name of its limiter.
    cost: &'static str,
    /// The experiments that remove its planted work, or much of it.
    saving: &'static [&'static str],
    /// Those that run too, and leave the planted work where it is.
    neutral: &'static [&'static str],
}

const DRAWS: [Planted; 4] = [
    Planted { cost: "vertex", saving: &[], neutral: &["no_pixels", "constant_fragment"] },
    Planted { cost: "fragment", saving: &["no_pixels", "constant_fragment"], neutral: &[] },
    Planted {
        cost: "texture",
        saving: &["no_pixels", "constant_fragment", "tiny_textures", "no_fetches"],
        neutral: &[],
    },
    Planted { cost: "blend", saving: &["no_pixels", "no_blending"], neutral: &["constant_fragment"] },
];

impl Planted {
    /// Which experiments ran depends on no time.
    fn assert_examined(&self, draw: &Value) {
        let mut ran: Vec<_> = experiments(draw).map(|(name, _)| name).collect();
        let mut expected = [&["unchanged"], self.saving, self.neutral].concat();
        ran.sort_unstable();
        expected.sort_unstable();
        assert_eq!(ran, expected, "the experiments on the {} draw", self.cost);
    }

    fn is_explained_by(&self, draw: &Value) -> bool {
        let mut savings = experiments(draw).filter(|(name, _)| self.saving.contains(name));
        savings.all(|(_, saved_percent)| saved_percent >= 15.0)
            && draw["limiter"]["unit"] == self.cost
            && draw["limiter"]["source"] == "experiment"
    }
}

/// Each one's name, and the percent of the draw's time that it saved.
fn experiments(draw: &Value) -> impl Iterator<Item = (&str, f64)> {
    let trials = draw["experiments"].as_array().unwrap().iter();
    trials.map(|trial| (trial["experiment"].as_str().unwrap(), trial["saved_percent"].as_f64().unwrap()))
}

fn planted_limiters_are_named(scene: &str) {
    let mut sandbox = Sandbox::new(&format!("experiments-{scene}"));
    sandbox.open_display();
    let costs = DRAWS.map(|planted| planted.cost).join(",");
    let game = [&program(scene), "planted", "--costs", &costs, "--load", "0.5", "--frames", "3"].map(String::from);
    sandbox.start_retake("run --frame 1 -o frame.rtk", &game).finish().ok();

    let (mut unexplained, mut seen) = (Vec::from_iter(0..DRAWS.len()), Vec::new());
    for _ in 0..ATTEMPTS {
        let report = sandbox.retake("profile frame.rtk --budget 200 --json").json();
        DRAWS.iter().enumerate().for_each(|(index, planted)| planted.assert_examined(&report["draws"][index]));
        unexplained.retain(|&index| !DRAWS[index].is_explained_by(&report["draws"][index]));
        if unexplained.is_empty() {
            return;
        }
        for &index in &unexplained {
            let draw = &report["draws"][index];
            seen.push(format!(
                "{}: {} by {:?}",
                DRAWS[index].cost,
                draw["bottleneck"],
                Vec::from_iter(experiments(draw))
            ));
        }
    }
    panic!("some planted cost was never explained:\n{}", seen.join("\n"));
}

#[test]
fn planted_opengl_limiters_are_named() {
    planted_limiters_are_named("gl-scene");
}

#[test]
fn planted_vulkan_limiters_are_named() {
    planted_limiters_are_named("vulkan-scene");
}
