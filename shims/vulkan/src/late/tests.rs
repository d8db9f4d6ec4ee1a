//! Plays orders of calls, written as words, against the choice of a frame.
//!
//! `s5` draws some of frame 5, `h5` hands its back buffer over, `c5` copies and presents it, and `p5` presents it as
//! it is. `o5` is a whole frame of the present thread's own.

use super::summary::{Source, Summary};
use super::{BackBuffers, Cut, Role, Start, Verdict};
use ash::vk::ImageLayout as Layout;

const GAME: u32 = 0;
const PRESENTER: u32 = 1;
const WINDOW: u64 = 100;

struct Program {
    buffers: u64,
    layout: Layout,
    wanted: u64,
    frames: u32,
}

const COPYING: Program = Program { buffers: 3, layout: Layout::TRANSFER_SRC_OPTIMAL, wanted: 5, frames: 1 };

impl Program {
    /// The words that are captured, and the number of the last frame among them.
    fn capture(&self, calls: &str) -> (String, u64) {
        let (mut back_buffers, mut presents, mut cut) = (BackBuffers::default(), 0, None);
        let mut captured = Vec::new();
        for word in calls.split_whitespace() {
            let (kind, image) = (&word[..1], word[1..].parse::<u64>().unwrap() % self.buffers);
            let mut verdicts = Vec::new();
            if let Some(role) = self.summary(kind, image).map(|summary| back_buffers.submit(summary)) {
                cut = cut.or_else(|| self.start(&back_buffers, &role, presents));
                verdicts.extend(cut.as_mut().map(|cut: &mut Cut| cut.submit(&role)));
            }
            let is_present = matches!(kind, "c" | "p" | "o");
            if is_present {
                let shown = back_buffers.present(PRESENTER, if kind == "p" { image } else { WINDOW });
                verdicts.extend(cut.as_mut().map(|cut| cut.present(shown)));
                back_buffers.presented(shown);
                presents += 1;
            }
            if verdicts.contains(&Verdict::Retry) {
                (cut, captured) = (None, Vec::new());
            } else if let Some(cut) = cut.as_mut().filter(|_| verdicts.contains(&Verdict::Record)) {
                captured.push(word);
                if let Some(number) = is_present.then(|| cut.end_frame(presents - 1)).filter(|_| cut.is_complete()) {
                    return (captured.join(" "), number);
                }
            }
        }
        panic!("the capture did not end: {captured:?}")
    }

    fn summary(&self, kind: &str, image: u64) -> Option<Summary> {
        let (thread, target, source) = match kind {
            "s" => (GAME, (50, Layout::GENERAL), None),
            "h" => (GAME, (image, self.layout), None),
            "c" => (PRESENTER, (WINDOW, Layout::PRESENT_SRC_KHR), Some(Source::Image(image, self.layout))),
            "o" => (PRESENTER, (WINDOW, Layout::PRESENT_SRC_KHR), None),
            _ => return None,
        };
        Some(Summary { thread, draws: kind != "c", targets: [target].into_iter().collect(), source })
    }

    fn start(&self, back_buffers: &BackBuffers, role: &Role, presents: u64) -> Option<Cut> {
        let start = back_buffers.start(Some(role));
        let number = match start {
            Start::AsUsual => presents,
            Start::Ahead(ahead) => presents + ahead,
            Start::Wait => return None,
        };
        (number >= self.wanted).then(|| Cut::new(start, back_buffers.first_serial(Some(role)), self.frames, presents))
    }
}

/// Twelve frames of these words, each shown `lag` frames late.
fn lagging(lag: u64, drawing: &str, showing: &str) -> String {
    let frame = |number: u64| {
        let shown = number.checked_sub(lag).map_or(String::new(), |shown| format!("{showing}{shown} "));
        format!("{} {shown}", drawing.replace('#', &number.to_string()))
    };
    (0..12).map(frame).collect()
}

#[test]
fn a_frame_is_its_own_drawing_and_copy_at_any_lag() {
    for lag in 0..3 {
        assert_eq!(COPYING.capture(&lagging(lag, "s# h#", "c")), ("s5 h5 c5".into(), 5), "lag {lag}");
    }
}

#[test]
fn a_present_in_the_middle_of_the_next_frame_changes_nothing() {
    let calls = "s0 h0 s1 c0 h1 s2 c1 h2 s3 c2 h3 s4 c3 h4 s5 c4 h5 s6 c5 h6";
    assert_eq!(COPYING.capture(calls), ("s5 h5 c5".into(), 5));
}

#[test]
fn a_swapchain_image_can_be_the_back_buffer() {
    let direct = Program { layout: Layout::PRESENT_SRC_KHR, ..COPYING };
    for lag in 0..3 {
        assert_eq!(direct.capture(&lagging(lag, "s# h#", "p")), ("s5 h5 p5".into(), 5), "lag {lag}");
    }
}

#[test]
fn an_overlay_belongs_to_its_frame() {
    assert_eq!(COPYING.capture(&lagging(1, "s# h# h#", "c")), ("s5 h5 h5 c5".into(), 5));
    let appearing = "h0 h1 c0 h2 c1 h3 c2 h4 c3 h5 h5 c4 h6 h6 c5 h7 h7 c6";
    assert_eq!(COPYING.capture(appearing), ("h6 h6 c6".into(), 6));
}

#[test]
fn several_frames_hold_the_drawing_of_each_once() {
    let program = Program { frames: 2, ..COPYING };
    assert_eq!(program.capture(&lagging(2, "h#", "c")), ("h5 h6 c5 c6".into(), 6));
}

#[test]
fn a_frame_from_before_the_back_buffers_are_known_gives_way_to_a_later_one() {
    let program = Program { wanted: 0, ..COPYING };
    assert_eq!(program.capture(&lagging(0, "s# h#", "c")), ("s0 h0 c0".into(), 0));
    assert_eq!(program.capture(&lagging(2, "s# h#", "c")), ("s4 h4 c4".into(), 4));
}

#[test]
fn a_frame_that_is_drawn_over_before_it_is_shown_gives_way_too() {
    let calls = "h0 c0 h1 c1 h2 c2 h3 c3 h4 c4 h5 h6 h7 c5 c6 c7 h8 c8";
    assert_eq!(Program { buffers: 2, ..COPYING }.capture(calls), ("h8 c8".into(), 8));
}

#[test]
fn other_threads_work_in_an_ordinary_program_stays_between_its_presents() {
    assert_eq!(COPYING.capture(&lagging(0, "h# s#", "o")), ("h5 s5 o5".into(), 5));
}
