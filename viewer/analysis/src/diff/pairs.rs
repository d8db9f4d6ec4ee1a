//! Finds each draw's old self.
//!
//! Draws are matched by what they are, since one inserted draw renumbers all the rest. Each round of matching asks
//! less than the one before, so a draw whose shader was edited still finds its old self.

use crate::text::{label, plural};
use crate::{EventReport, Replay};
use retake_replay::Measurements;
use std::collections::{BTreeMap, HashMap, VecDeque};

/// With more of the old draws than one in this many gone, it is another frame.
const MOST_REMOVED: usize = 3;

/// From before and from after. At least one is there.
pub type Pair<'a> = (Option<&'a EventReport>, Option<&'a EventReport>);

pub struct Side<'a> {
    pub measured: &'a Measurements,
    pub replay: &'a Replay,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Key<'a> {
    call: &'a str,
    pass: Option<&'a str>,
    marker: Option<&'a str>,
    shader: Option<&'a str>,
    state: u64,
    vertices: Option<u64>,
}

impl<'a> Side<'a> {
    pub fn state(&self, draw: &EventReport) -> u64 {
        self.measured.work.get(draw.event).map_or(0, |work| work.state)
    }

    fn draws(&self) -> Vec<(Key<'a>, &'a EventReport)> {
        let name = |range: Option<usize>| range.map(|range| self.replay.ranges[range].name.as_str());
        let key = |draw: &'a EventReport| Key {
            call: &draw.call,
            pass: name(draw.pass),
            marker: name(draw.marker),
            shader: draw.shader.as_deref(),
            state: self.state(draw),
            vertices: draw.vertices,
        };
        self.replay.events.iter().filter(|event| event.index.is_some()).map(|draw| (key(draw), draw)).collect()
    }
}

pub fn pair<'a>(old: &Side<'a>, new: &Side<'a>) -> Vec<Pair<'a>> {
    let rounds: [fn(Key) -> Key; 6] = [
        |key| key,
        |key| Key { pass: None, ..key },
        |key| Key { vertices: None, ..key },
        |key| Key { shader: None, ..key },
        |key| Key { shader: key.shader, marker: key.marker, call: key.call, ..Key::default() },
        |key| Key { vertices: key.vertices, marker: key.marker, pass: key.pass, call: key.call, ..Key::default() },
    ];
    let (mut old, mut new, mut pairs) = (old.draws(), new.draws(), Vec::new());
    for loosen in rounds {
        let mut waiting: HashMap<Key, VecDeque<usize>> = HashMap::new();
        old.iter().enumerate().for_each(|(at, (key, _))| waiting.entry(loosen(*key)).or_default().push_back(at));
        let mut taken = vec![false; old.len()];
        new.retain(|(key, draw)| {
            let Some(at) = waiting.get_mut(&loosen(*key)).and_then(VecDeque::pop_front) else { return true };
            taken[at] = true;
            pairs.push((Some(old[at].1), Some(*draw)));
            false
        });
        old = old.into_iter().zip(taken).filter(|(_, taken)| !taken).map(|(draw, _)| draw).collect();
    }
    pairs.extend(old.into_iter().map(|(_, draw)| (Some(draw), None)));
    pairs.extend(new.into_iter().map(|(_, draw)| (None, Some(draw))));
    pairs
}

/// The passes that have draws, as positions among each side's ranges. An old one goes with the new one that has most of
/// its draws.
pub fn passes(pairs: &[Pair]) -> Vec<(Option<usize>, Option<usize>)> {
    let mut votes = BTreeMap::<_, usize>::new();
    pairs
        .iter()
        .for_each(|(was, is)| *votes.entry((was.and_then(|it| it.pass), is.and_then(|it| it.pass))).or_default() += 1);
    let mut ranked: Vec<_> = votes.into_iter().collect();
    ranked.sort_by_key(|((was, is), count)| (was.is_none() || is.is_none(), std::cmp::Reverse(*count)));
    let (mut old, mut new, mut passes) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for ((was, is), _) in &ranked {
        if let Some((was, is)) = was.zip(*is).filter(|(was, is)| !old.contains_key(was) && !new.contains_key(is)) {
            old.insert(was, ());
            new.insert(is, ());
            passes.push((Some(was), Some(is)));
        }
    }
    for ((was, is), _) in ranked {
        passes.extend(was.filter(|was| old.insert(*was, ()).is_none()).map(|was| (Some(was), None)));
        passes.extend(is.filter(|is| new.insert(*is, ()).is_none()).map(|is| (None, Some(is))));
    }
    passes.sort_by_key(|(was, is)| (is.or(*was), *was));
    passes
}

/// Why the two are not the same frame, if they are not.
pub fn mismatch(old: &Side, pairs: &[Pair]) -> Option<String> {
    let shares_a_shader = |(was, is): (&EventReport, &EventReport)| match was.shader.as_ref().zip(is.shader.as_ref()) {
        Some((was, is)) => was.split('+').any(|shader| is.contains(shader)),
        None => was.shader == is.shader,
    };
    let matched = || pairs.iter().filter_map(|(was, is)| was.zip(*is));
    let (all, mut kept) = (old.replay.totals.draws as usize, BTreeMap::<usize, bool>::new());
    for (was, is) in pairs {
        was.and_then(|was| was.pass).into_iter().for_each(|pass| *kept.entry(pass).or_default() |= is.is_some());
    }
    // An only draw may have had its only shader edited.
    if !matched().any(|pair| shares_a_shader(pair) || (pairs.len() == 1 && pair.0.invocations.is_some())) {
        Some("no draw of A has its like in B".into())
    } else if let Some((pass, _)) = kept.iter().find(|(_, is_kept)| !**is_kept) {
        Some(format!("B has nothing of A's pass \"{}\"", label(&old.replay.ranges[*pass].name, 60)))
    } else {
        let removed = all - matched().count();
        (removed * MOST_REMOVED >= all).then(|| format!("B lacks {removed} of A's {}", plural(all as u64, "draw")))
    }
}
