//! Times a short draw as many copies between one pair of timestamps, so that the cost of timing hardly counts.

use crate::player::Timed;
use crate::reference::Reference;
use crate::self_test::Tested;
use crate::timing::interval;
use crate::{Error, Measurements, Progress, Timing, Work};
use retake_format::EventKind;
use std::time::Duration;

/// A first pass with this many copies finds how many each draw needs.
const FEWEST_COPIES: u32 = 4;
/// Few enough to fit in one of a driver's batches.
const MOST_COPIES: u32 = 32;
const LEAST_PASSES: usize = 3;
const MOST_PASSES: usize = 7;
/// Passes beyond the least are made for this long.
const TIME: Duration = Duration::from_millis(800);
/// An opaque triangle of this many pixels may cover a tile, and so let the driver drop what lies beneath it.
const TILE_PIXELS: u64 = 1024;

/// A draw to repeat.
struct Short {
    event: usize,
    alone: Timing,
    /// The latest estimate.
    each_ns: u64,
    copies: u32,
    readings_ns: Vec<Option<u64>>,
}

/// Replaces the times of the short draws that are `repeatable`. `pass_time` is that of a pass over the frame.
pub fn retime(
    player: &mut dyn Timed,
    (tested, reference): (&Tested, &mut Reference),
    measured: &mut Measurements,
    (repeatable, pass_time): (&[bool], Duration),
    progress: &Progress,
) -> Result<(), Error> {
    let is_fine = tested.resolves_microseconds();
    // Beside a frame that takes a software driver so long, a short draw is not worth more passes.
    if !is_fine && pass_time * LEAST_PASSES as u32 > TIME {
        return Ok(());
    }
    let (long_ns, spare_ns) = if is_fine { (200_000, 200_000_000) } else { (1_000_000, 10_000_000) };
    let mut shorts = choose(measured, repeatable, long_ns, is_fine);
    shorts.truncate(((measured.frame.gpu_ns / 2).max(spare_ns) / long_ns) as usize);
    if shorts.is_empty() {
        return Ok(());
    }
    let (start, floor_ns) = (player.now(), measured.method.floor_ns);
    for pass in 0..=MOST_PASSES {
        if pass > LEAST_PASSES && player.now() - start > TIME {
            break;
        }
        progress.step("timing short draws", pass, MOST_PASSES + 1)?;
        let mut copies = vec![1; measured.events.len()];
        shorts.iter().for_each(|short| copies[short.event] = short.copies);
        reference.warm_up(player)?;
        let readings_ns = player.time_copies(tested.timer, &copies)?;
        for short in &mut shorts {
            short.readings_ns.push(readings_ns[short.event]);
            if pass == 0 {
                short.each_ns = short.timing(floor_ns).map_or(short.each_ns, |each| each.gpu_ns.min(short.each_ns));
                short.copies = (long_ns / short.each_ns.max(1)).clamp(FEWEST_COPIES.into(), MOST_COPIES.into()) as u32;
                short.readings_ns.clear();
            }
        }
    }
    for Short { event, alone, copies, readings_ns, .. } in &shorts {
        tracing::trace!(event, ?alone, copies, ?readings_ns, "a short draw");
    }
    for (event, timing) in shorts.iter().filter_map(|short| Some((short.event, short.timing(floor_ns)?))) {
        let spread_ns = timing.spread_ns + measured.method.slowdown_ns(timing);
        measured.events[event] = Some(Timing { spread_ns, ..timing });
        measured.method.copied_draws += 1;
    }
    Ok(())
}

/// The costliest first.
fn choose(measured: &Measurements, repeatable: &[bool], long_ns: u64, is_fine: bool) -> Vec<Short> {
    let short = |event: usize| {
        let alone = measured.events[event].filter(|alone| alone.gpu_ns < long_ns)?;
        let alone = Timing { spread_ns: alone.spread_ns - measured.method.slowdown_ns(alone), ..alone };
        // Copies of a dispatch would overlap, where the program has barriers.
        let suits = measured.outline.events[event].kind == EventKind::Draw
            && (is_fine || !may_hide_its_copies(&measured.work[event]));
        suits.then(|| Short { event, alone, each_ns: alone.gpu_ns, copies: FEWEST_COPIES, readings_ns: Vec::new() })
    };
    let mut shorts: Vec<Short> = (0..repeatable.len()).filter(|event| repeatable[*event]).filter_map(short).collect();
    shorts.sort_by_key(|short| std::cmp::Reverse(short.each_ns));
    shorts
}

/// On a driver that gathers draws by tile.
fn may_hide_its_copies(work: &Work) -> bool {
    let triangles = work.primitives.or(work.vertices.map(|vertices| vertices / 3));
    let sizes = work.samples_passed.or(work.fragments).zip(triangles);
    !work.blending && sizes.is_none_or(|(pixels, triangles)| pixels / triangles.max(1) >= TILE_PIXELS)
}

impl Short {
    /// What each further copy adds. Whatever is paid once for a pair of timestamps falls out of the difference.
    fn timing(&self, floor_ns: u64) -> Option<Timing> {
        let (all, further) = (interval(self.readings_ns.iter().copied(), floor_ns)?, u64::from(self.copies - 1));
        Some(Timing {
            gpu_ns: all.gpu_ns.saturating_sub(self.alone.gpu_ns) / further,
            spread_ns: (all.spread_ns + self.alone.spread_ns).div_ceil(further),
        })
    }
}
