//! Replays the frame with a user's changes, and compares its times and its picture with the original's.

use crate::inspect::{Access, Usage};
use crate::listing::Stage;
use crate::reference::Reference;
use crate::self_test::Tested;
use crate::{Error, Player, Progress, event_of_draw};
use retake_format::{Driver, EventKind, Outline, Picture};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::time::Duration;

/// Each side is timed until there are this many readings of it, or until this long has passed.
const ROUNDS: [(usize, Duration); 3] =
    [(4, Duration::MAX), (13, Duration::from_secs(20)), (21, Duration::from_secs(4))];
/// Two runs of the same work differ by this share, however well their readings happen to agree.
const LEAST_NOISE: f64 = 0.02;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    /// By number. With none, it is of every draw.
    pub draws: Vec<usize>,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// In every draw that shares that stage's shader with the first of the draws.
    Shader {
        stage: Stage,
        code: Code,
    },
    Skip,
    NoBlending,
    /// The draws' textures start at their first level that is no larger than this, wherever they are sampled.
    TextureSize(u32),
    /// For every sampler of the frame.
    Anisotropy(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Code {
    /// For OpenGL.
    Glsl(String),
    /// For Vulkan.
    Spirv(#[serde(with = "serde_bytes")] Vec<u8>),
}

/// An edit, with all that it touches.
#[derive(Clone, Debug)]
pub struct ScopedEdit {
    pub change: Change,
    /// In rising order.
    pub events: Vec<usize>,
    /// The [`identity`](crate::identity) of the shader that is replaced.
    pub shader: u64,
    /// The keys of the textures that are limited.
    pub textures: BTreeSet<u64>,
}

/// Which frame a player's passes are of. For a fair comparison, the one before is made by the same means as the one after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

/// Why an edit cannot be made. Nothing has run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// Its position among the edits.
    pub edit: usize,
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// In the shader's text, from 1.
    pub line: Option<usize>,
    pub text: String,
}

impl std::fmt::Display for Message {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.line.iter().try_for_each(|line| write!(out, "line {line}: "))?;
        out.write_str(&self.text)
    }
}

impl Message {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { line: None, text: text.into() }
    }

    /// The errors in a compiler's log. Each vendor begins a line in its own way: `0:12(5): error: `, `0(12) : error `,
    /// `ERROR: 0:12: ` and `error: 12: 5: `.
    pub fn of_log(log: &str) -> Vec<Self> {
        let lines = || log.lines().map(str::trim).filter(|line| !line.is_empty());
        let errors: Vec<_> = lines().filter(|line| line.to_lowercase().contains("error")).map(Self::of_line).collect();
        if errors.is_empty() { lines().map(Self::plain).collect() } else { errors }
    }

    fn of_line(line: &str) -> Self {
        let rest = ["ERROR: ", "error: "].iter().find_map(|start| line.strip_prefix(start)).unwrap_or(line);
        let end = rest.find(|c: char| !c.is_ascii_digit() && !":() ".contains(c)).unwrap_or(rest.len());
        let numbers: Vec<usize> = rest[..end].split([':', '(', ')', ' ']).filter_map(|it| it.parse().ok()).collect();
        let text =
            ["error: ", "error "].iter().find_map(|start| rest[end..].strip_prefix(start)).unwrap_or(&rest[end..]);
        match numbers[..] {
            [number, _] if line.starts_with("error: ") => Self { line: Some(number), text: text.to_owned() },
            [_, number, ..] => Self { line: Some(number), text: text.to_owned() },
            _ => Self::plain(rest),
        }
    }
}

/// Numbers lines as an editor does, whatever the text's `#line`s say.
pub fn without_line_directives(source: &str) -> String {
    let is_directive =
        |line: &str| line.trim_start().strip_prefix('#').is_some_and(|it| it.trim_start().starts_with("line"));
    source.lines().flat_map(|line| [if is_directive(line) { "" } else { line }, "\n"]).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tried {
    pub driver: Driver,
    /// How many readings each figure comes from.
    pub rounds: usize,
    pub frame: Difference,
    /// Those that the edits touch, each with its number; and their sum.
    pub draws: Vec<(usize, Difference)>,
    pub together: Option<Difference>,
    /// What is presented, before and after. If nothing is, the target of the last draw that is touched.
    pub pictures: [Picture; 2],
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub before_ns: u64,
    pub after_ns: u64,
    /// A smaller difference may be chance.
    pub noise_ns: u64,
}

impl Difference {
    fn of(readings: [Vec<Option<u64>>; 2], floor_ns: u64) -> Option<Self> {
        let pairs: Vec<(u64, u64)> =
            readings[0].iter().zip(&readings[1]).filter_map(|(one, other)| one.zip(*other)).collect();
        let sorted = |pick: fn(&(u64, u64)) -> i64| {
            let mut values: Vec<i64> = pairs.iter().map(pick).collect();
            values.sort_unstable();
            values
        };
        let [before_ns, after_ns] =
            [sorted(|it| it.0 as i64), sorted(|it| it.1 as i64)].map(|it| it.get(it.len() / 2).copied());
        let (before_ns, after_ns) = before_ns.zip(after_ns)?;
        // Neighbours in time share the machine's mood, so their differences are steadier than either side. These ranks
        // hold the true difference about 19 times in 20.
        let changes = sorted(|(before, after)| *after as i64 - *before as i64);
        let dropped = ((changes.len() as f64 - 1.96 * (changes.len() as f64).sqrt()) / 2.0 - 0.5).max(0.0) as usize;
        let [low, high] =
            [dropped, changes.len() - 1 - dropped].map(|rank| changes[rank].abs_diff(after_ns - before_ns));
        let [before_ns, after_ns] = [before_ns, after_ns].map(|ns| (ns as u64).saturating_sub(floor_ns));
        let noise_ns = low.max(high).max((LEAST_NOISE * before_ns as f64) as u64).max(floor_ns / 2);
        Some(Self { before_ns, after_ns, noise_ns })
    }

    pub fn is_noise(&self) -> bool {
        self.before_ns.abs_diff(self.after_ns) <= self.noise_ns
    }
}

impl Tried {
    /// The pixels that differ, and by how much at most, of 255.
    pub fn changed_pixels(&self) -> (crate::inspect::Coverage, u8) {
        let [before, after] = &self.pictures;
        let most = before.rgb.iter().zip(&after.rgb).map(|(one, other)| one.abs_diff(*other)).max();
        (crate::inspect::Coverage::of_changes(after.width, after.height, &before.rgb, &after.rgb), most.unwrap_or(0))
    }
}

/// Finds what an edit touches, or says why it is of nothing.
pub(crate) fn scope(edit: &Edit, outline: &Outline, usage: &Usage) -> Result<Result<ScopedEdit, String>, Error> {
    let all: Vec<usize> = (0..outline.events.len()).filter(|event| outline.events[*event].kind.is_draw()).collect();
    let event = |draw: &usize| all.get(*draw).copied().map_or_else(|| event_of_draw(outline, *draw), Ok);
    let mut events =
        if edit.draws.is_empty() { all.clone() } else { edit.draws.iter().map(event).collect::<Result<_, _>>()? };
    let (mut shader, mut textures) = (0, BTreeSet::new());
    let read_images = |event: usize| {
        let read = usage.events[event].uses.iter().filter(|it| it.access == Access::Read);
        read.map(|it| it.resource).filter(|key| usage.resources.get(key).is_some_and(|it| it.is_image()))
    };
    match edit.change {
        Change::Shader { stage, .. } => {
            let own = events.first().and_then(|event| usage.events[*event].shaders.iter().find(|it| it.0 == stage));
            let Some(own) = own else { return Ok(Err(format!("the draw has no {} shader to replace", stage.name()))) };
            (shader, events) = (own.1, all.into_iter().filter(|it| usage.events[*it].shaders.contains(own)).collect());
        }
        Change::TextureSize(side) => {
            textures = events.iter().flat_map(|event| read_images(*event)).collect();
            textures.retain(|key| usage.resources[key].size[..2].iter().any(|own| *own > side));
            let users = usage.users();
            textures.retain(|key| usage.resources[key].levels > 1 && users[key][0].is_empty());
            if textures.is_empty() {
                return Ok(Err(format!(
                    "no texture here is larger than {side} and has smaller levels, and is left as it is by the frame"
                )));
            }
            events = all.into_iter().filter(|event| read_images(*event).any(|key| textures.contains(&key))).collect();
        }
        Change::Anisotropy(_) => events = all.into_iter().filter(|it| read_images(*it).next().is_some()).collect(),
        Change::NoBlending => events.retain(|event| outline.events[*event].kind == EventKind::Draw),
        Change::Skip => {}
    }
    events.sort_unstable();
    events.dedup();
    if events.is_empty() {
        return Ok(Err("there is no draw that it could change".into()));
    }
    Ok(Ok(ScopedEdit { change: edit.change.clone(), events, shader, textures }))
}

/// The player must have been given the edits.
pub(crate) fn compare(
    player: &mut dyn Player,
    tested: &Tested,
    edits: &[ScopedEdit],
    progress: &Progress,
) -> Result<Tried, Error> {
    let events = BTreeSet::from_iter(edits.iter().flat_map(|edit| &edit.events).copied());
    let skipped = BTreeSet::from_iter(edits.iter().filter(|it| it.change == Change::Skip).flat_map(|it| &it.events));
    // These also have the driver compile what is new.
    let mut picture = |side: Side| {
        progress.step("replaying with the changes", 0, 0)?;
        player.play_side(Some(side))?;
        let presented = player.present()?.into_iter().flatten().last();
        presented.map_or_else(|| player.target(events.last().copied().unwrap_or(0)), Ok)
    };
    let pictures = [picture(Side::Before)?, picture(Side::After)?];

    let (mut reference, start) = (Reference::new(player, tested)?, player.now());
    let (mut frames, mut passes): ([Vec<_>; 2], [Vec<_>; 2]) = Default::default();
    while ROUNDS.iter().any(|(count, budget)| frames[0].len() < *count && player.now() - start < *budget) {
        let round = frames[0].len();
        progress.step("timing before and after", round, round.max(12) + 1)?;
        // Each goes first in turn, so that a machine that drifts favours neither.
        for side in if round % 2 == 0 { [Side::After, Side::Before] } else { [Side::Before, Side::After] } {
            player.play_side(Some(side))?;
            reference.warm_up(player)?;
            frames[side as usize].push(player.time_frame(tested.timer)?);
            reference.warm_up(player)?;
            let mut readings = player.time_events(tested.timer)?;
            skipped.iter().filter(|_| side == Side::After).for_each(|event| readings[**event] = Some(0));
            passes[side as usize].push(readings);
        }
    }
    let floor_ns = tested.method.floor_ns;
    let column =
        |read: &dyn Fn(&Vec<Option<u64>>) -> Option<u64>| passes.each_ref().map(|it| it.iter().map(read).collect());
    let numbers =
        player.outline().events.iter().enumerate().filter(|(_, it)| it.kind.is_draw()).map(|it| it.0).enumerate();
    let touched = numbers.filter(|(_, event)| events.contains(event));
    let draws =
        touched.filter_map(|(draw, event)| Some((draw, Difference::of(column(&|pass| pass[event]), floor_ns)?)));
    let sum = |pass: &Vec<Option<u64>>| events.iter().map(|event| Some(pass[*event]?.saturating_sub(floor_ns))).sum();
    let (rounds, draws, together) = (frames[0].len(), draws.collect(), Difference::of(column(&sum), 0));
    let frame =
        Difference::of(frames, 0).ok_or_else(|| Error::Driver("its clock gave no true time for the frame".into()))?;
    Ok(Tried { driver: player.driver(), rounds, frame, draws, together, pictures, notes: Vec::new() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compiler_s_error_is_found_at_its_line() {
        let logs = [
            "0:12(5): error: `a' undeclared\n0:3(1): warning: unused",
            "0(12) : error C1008: `a' undeclared",
            "stdin\nERROR: 0:12: `a' undeclared",
            "error: 12: 5: `a' undeclared",
        ];
        for log in logs {
            let messages = Message::of_log(log);
            assert!(
                matches!(&messages[..], [it] if it.line == Some(12) && it.text.ends_with("`a' undeclared")),
                "{log}"
            );
        }
        assert_eq!(Message::of_log("error: no main"), [Message::plain("no main")]);
    }

    #[test]
    fn a_line_directive_does_not_move_an_error() {
        assert_eq!(without_line_directives("a\r\n # line 90\nb"), "a\n\nb\n");
    }
}
