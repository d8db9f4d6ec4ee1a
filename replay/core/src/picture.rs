//! Whether the replayed frame is the captured one: how far its picture is from the stored one, and how far it may be.

use retake_format::{Capture, Driver, Picture};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

/// Drivers round, filter and break ties differently. This passes that, and fails a missing object of any size to
/// speak of.
const MIN_PSNR_ELSEWHERE: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Check {
    /// Every pixel matches.
    Exact,
    /// On another driver than the capture's, and as near as drivers come to one another.
    Close,
    Differs,
    Unchecked,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PictureCheck {
    pub check: Check,
    /// Peak signal-to-noise ratio of the worst frame. `None` unless pictures of one size differ.
    pub psnr_db: Option<f64>,
    /// How far the pictures are apart, or why they were not compared.
    pub detail: String,
}

/// For a saved profile that holds no check.
impl Default for PictureCheck {
    fn default() -> Self {
        Self::unchecked("the version of Retake that measured it made no comparison")
    }
}

impl PictureCheck {
    pub fn unchecked(why: &str) -> Self {
        Self { check: Check::Unchecked, psnr_db: None, detail: why.to_owned() }
    }

    /// What a reader must know before any figure. `None` if the picture is exact.
    pub fn warning(&self) -> Option<String> {
        let detail = &self.detail;
        match self.check {
            Check::Exact => None,
            Check::Close => Some(format!("The replayed picture is close to the captured one, not equal: {detail}.")),
            Check::Differs => Some(format!(
                "Warning: the replayed picture differs from the captured one, so these figures may not be the \
                 game's: {detail}."
            )),
            Check::Unchecked => Some(format!("The replayed picture is unchecked: {detail}.")),
        }
    }

    /// The graver of two checks of one capture.
    pub fn worse(self, other: Self) -> Self {
        let rank = |picture: &Self| {
            let order = [Check::Exact, Check::Close, Check::Unchecked, Check::Differs];
            (order.iter().position(|check| *check == picture.check), -picture.psnr_db.unwrap_or(f64::NEG_INFINITY))
        };
        if rank(&other) > rank(&self) { other } else { self }
    }
}

/// Holds pass after pass against a capture's pictures, and keeps the worst.
pub(crate) struct Comparison {
    standard: Standard,
    /// Each frame's, unpacked at the first pass.
    stored: Option<Vec<Option<Picture>>>,
    worst: Option<Difference>,
}

impl Comparison {
    pub fn new(captured: &Driver, replayed: &Driver) -> Self {
        let standard = if captured == replayed { Standard::Exact } else { Standard::Close };
        Self { standard, stored: None, worst: None }
    }

    /// A pass that `is_rearranged` may round differently, as another driver may, and counts only if it is further off.
    pub fn add(
        &mut self,
        capture: &Capture,
        presented: &[Option<Picture>],
        is_rearranged: bool,
    ) -> Result<(), retake_format::Error> {
        let unpack = || capture.frames().iter().map(|frame| capture.picture(frame)).collect();
        let stored = self.stored.take().map_or_else(unpack, Ok)?;
        for (position, (frame, stored)) in capture.frames().iter().zip(&stored).enumerate() {
            let Some(stored) = stored else { continue };
            let difference = Difference::of(frame.number, stored, presented.get(position).and_then(Option::as_ref));
            if !is_rearranged || difference.psnr() < MIN_PSNR_ELSEWHERE {
                self.keep_worst(difference);
            }
        }
        self.stored = Some(stored);
        Ok(())
    }

    fn keep_worst(&mut self, difference: Difference) {
        tracing::trace!("picture: {difference}");
        self.worst = self.worst.take().filter(|worst| worst.psnr() <= difference.psnr()).or(Some(difference));
    }

    pub fn result(&self) -> PictureCheck {
        let Some(worst) = &self.worst else {
            let why =
                if self.stored.is_some() { "the capture holds no presented picture" } else { "no frame was presented" };
            return PictureCheck::unchecked(why);
        };
        let check = match (worst.psnr(), &self.standard) {
            (f64::INFINITY, _) => Check::Exact,
            (MIN_PSNR_ELSEWHERE.., Standard::Close) => Check::Close,
            _ => Check::Differs,
        };
        let psnr_db = Some(worst.psnr()).filter(|psnr| psnr.is_finite());
        PictureCheck { check, psnr_db, detail: format!("{worst} ({})", self.standard) }
    }
}

enum Difference {
    Pixels { frame: u64, differing: u64, total: u64, squared_error: u64 },
    Size { frame: u64, stored: (u32, u32), replayed: Option<(u32, u32)> },
}

impl Difference {
    fn of(frame: u64, stored: &Picture, replayed: Option<&Picture>) -> Self {
        let size = |picture: &Picture| (picture.width, picture.height);
        let Some(replayed) = replayed.filter(|replayed| size(replayed) == size(stored)) else {
            return Self::Size { frame, stored: size(stored), replayed: replayed.map(size) };
        };
        let (mut differing, mut squared_error) = (0, 0);
        if stored != replayed {
            for (one, other) in stored.rgb.as_chunks::<3>().0.iter().zip(replayed.rgb.as_chunks::<3>().0) {
                differing += u64::from(one != other);
                squared_error += one.iter().zip(other).map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum::<u64>();
            }
        }
        Self::Pixels { frame, differing, total: stored.rgb.len() as u64 / 3, squared_error }
    }

    /// Peak signal-to-noise ratio in dB: infinite for equal pictures.
    fn psnr(&self) -> f64 {
        match *self {
            Self::Pixels { total, squared_error, .. } => {
                10.0 * (255.0 * 255.0 * 3.0 * total as f64 / squared_error as f64).log10()
            }
            Self::Size { .. } => f64::NEG_INFINITY,
        }
    }
}

impl Display for Difference {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Pixels { differing: 0, .. } => write!(out, "every pixel matches"),
            Self::Pixels { frame, differing, total, .. } => {
                write!(out, "{differing} of {total} pixels differ in frame {frame}, PSNR {:.1} dB", self.psnr())
            }
            Self::Size { frame, replayed: None, .. } => write!(out, "frame {frame} presents nothing"),
            Self::Size { frame, stored, replayed: Some(replayed) } => {
                write!(out, "frame {frame} is {}×{} in place of {}×{}", replayed.0, replayed.1, stored.0, stored.1)
            }
        }
    }
}

enum Standard {
    Exact,
    Close,
}

impl Display for Standard {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Exact => write!(out, "the capture's own driver must be exact"),
            Self::Close => write!(out, "another driver must reach {MIN_PSNR_ELSEWHERE} dB"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(standard: Standard, passes: &[Option<Picture>]) -> PictureCheck {
        let mut comparison = Comparison { standard, stored: None, worst: None };
        passes.iter().for_each(|pass| comparison.keep_worst(Difference::of(0, &grey(0), pass.as_ref())));
        comparison.result()
    }

    fn grey(level: u8) -> Picture {
        Picture { rgb: vec![level; 300], ..Picture::black(10, 10) }
    }

    #[test]
    fn one_wrong_bit_in_any_pass_fails_only_on_the_same_driver() {
        let mut nearly = grey(0);
        nearly.rgb[7] = 1;
        let exact = check(Standard::Exact, &[Some(grey(0))]);
        assert_eq!((exact.check, exact.psnr_db, exact.warning()), (Check::Exact, None, None));
        let passes = [Some(grey(0)), Some(nearly), Some(grey(0))];
        assert_eq!(check(Standard::Exact, &passes).check, Check::Differs);
        let close = check(Standard::Close, &passes);
        assert_eq!((close.check, close.psnr_db.map(f64::round)), (Check::Close, Some(73.0)));
    }

    #[test]
    fn no_driver_may_be_far_off_or_of_another_size() {
        assert_eq!(check(Standard::Close, &[Some(grey(8))]).check, Check::Close);
        for wrong in [Some(grey(9)), Some(Picture::black(20, 5)), None] {
            assert_eq!(check(Standard::Close, &[wrong]).check, Check::Differs);
        }
    }

    #[test]
    fn with_nothing_to_compare_nothing_is_vouched_for() {
        assert_eq!(check(Standard::Exact, &[]).check, Check::Unchecked);
    }

    #[test]
    fn the_worse_of_two_checks_does_not_depend_on_their_order() {
        let rising = [Some(grey(0)), Some(grey(1)), Some(grey(8)), Some(grey(9)), Some(grey(99)), None];
        for pair in rising.map(|picture| check(Standard::Close, &[picture])).windows(2) {
            assert_eq!(pair[0].clone().worse(pair[1].clone()), pair[1]);
            assert_eq!(pair[1].clone().worse(pair[0].clone()), pair[1]);
        }
    }
}
