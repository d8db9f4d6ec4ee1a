//! Which of a program's windows ends its frames: the largest that is still being shown, unless the user chose one.

use std::cmp::Reverse;
use std::collections::VecDeque;

/// A window that has been shown beside another is given up for it after this many of the other's presents in a row.
const PATIENCE: usize = 8;
const MAX_WINDOWS: usize = 16;
/// Asking for a size may be a round trip to the display server.
const MEASURE_EVERY_NS: u64 = 1_000_000_000;

struct Window {
    id: u64,
    /// From 1, in the order of their first presents.
    number: u32,
    size: (u32, u32),
    /// Its first present and its latest few, counted among those of all windows.
    first: u64,
    latest: VecDeque<u64>,
}

#[derive(Default)]
pub struct Windows {
    known: Vec<Window>,
    opened: u32,
    presents: u64,
    measured_ns: u64,
    /// The number of the window that is followed while another is shown too, and that in words.
    pub followed: Option<(u32, String)>,
}

impl Windows {
    /// Returns whether this present ends a frame. `size_of` gives `None` for a window that is gone.
    pub fn present(
        &mut self,
        id: u64,
        chosen: Option<u32>,
        now_ns: u64,
        size_of: impl Fn(u64) -> Option<(u32, u32)>,
    ) -> bool {
        self.presents += 1;
        let is_new = self.known.iter().all(|window| window.id != id);
        if is_new {
            self.opened += 1;
            self.known.drain(..self.known.len().saturating_sub(MAX_WINDOWS - 1));
            self.known.push(Window {
                id,
                number: self.opened,
                size: (0, 0),
                first: self.presents,
                latest: VecDeque::new(),
            });
        }
        if self.known.len() > 1 && (is_new || now_ns - self.measured_ns > MEASURE_EVERY_NS) {
            self.measured_ns = now_ns;
            self.known
                .retain_mut(|window| size_of(window.id).map(|size| window.size = size).is_some() || window.id == id);
            self.followed.take_if(|_| self.known.len() == 1);
        }
        let position = self.known.iter().position(|window| window.id == id).expect("it has been added");
        let own = &self.known[position];
        let rank =
            |it: &Window| (Some(it.number) == chosen, u64::from(it.size.0) * u64::from(it.size.1), Reverse(it.number));
        let is_beside = |other: &Window| other.latest.back() > Some(&own.first);
        let is_shown = |other: &Window| {
            let since = own.latest.iter().filter(|present| Some(*present) > other.latest.back()).count();
            since < if is_beside(other) { PATIENCE } else { 1 }
        };
        let leader =
            self.known.iter().filter(|other| rank(other) > rank(own) && is_shown(other)).max_by_key(|it| rank(it));
        if let Some(leader) =
            leader.filter(|it| is_beside(it) && self.followed.as_ref().is_none_or(|known| known.0 != it.number))
        {
            let name = |window: &Window| format!("window {} ({}×{})", window.number, window.size.0, window.size.1);
            let words = format!(
                "frames end when {} is shown, and hold the work for all; --window {} follows {}",
                name(leader),
                own.number,
                name(own)
            );
            self.followed = Some((leader.number, words));
        }
        let ends_frame = leader.is_none();
        let latest = &mut self.known[position].latest;
        latest.drain(..latest.len().saturating_sub(PATIENCE - 1));
        latest.push_back(self.presents);
        ends_frame
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each digit presents to a window of that size, and a letter to one that is gone by the next. Gives those that end frames.
    fn ends(presents: &str, chosen: Option<u32>) -> String {
        let (mut windows, size_of) =
            (Windows::default(), |id: u64| char::from(id as u8).to_digit(10).map(|side| (side, side)));
        presents.chars().map(|id| if windows.present(id.into(), chosen, 0, size_of) { id } else { '.' }).collect()
    }

    #[test]
    fn the_largest_window_ends_frames_unless_another_is_chosen() {
        assert_eq!(ends("929292", None), "9.9.9.");
        assert_eq!(ends("292929", None), "29.9.9");
        assert_eq!(ends("929229222", None), "9.9..9...");
        assert_eq!(ends("929292", Some(2)), "92.2.2");
    }

    #[test]
    fn a_window_that_is_no_longer_shown_gives_way() {
        assert_eq!(ends("aa222", None), "aa222");
        assert_eq!(ends("99222", None), "99.22");
        assert_eq!(ends("9292222222222", None), "9.9........22");
    }
}
