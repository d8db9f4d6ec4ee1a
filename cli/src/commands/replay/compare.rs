//! How far a replayed picture is from the stored one, and how far it may be.

use retake_format::{Driver, Picture};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

/// Drivers round, filter and break ties differently. This passes that, and fails a missing object of any size to
/// speak of.
const MIN_PSNR_ELSEWHERE: f64 = 30.0;

#[derive(Debug, Serialize, Deserialize)]
pub enum Difference {
    Pixels { frame: u64, differing: u64, total: u64, squared_error: u64 },
    Size { frame: u64, stored: (u32, u32), replayed: Option<(u32, u32)> },
}

impl Difference {
    pub fn of(frame: u64, stored: &Picture, replayed: Option<&Picture>) -> Self {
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
    pub fn psnr(&self) -> f64 {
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

pub enum Standard {
    Exact,
    Close,
}

impl Standard {
    pub fn between(captured: &Driver, replayed: &Driver) -> Self {
        if captured == replayed { Self::Exact } else { Self::Close }
    }

    pub fn accepts(&self, difference: &Difference) -> bool {
        difference.psnr() >= if matches!(self, Self::Exact) { f64::INFINITY } else { MIN_PSNR_ELSEWHERE }
    }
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

    #[test]
    fn one_wrong_bit_fails_only_on_the_same_driver() {
        let stored = Picture::black(10, 10);
        let mut replayed = stored.clone();
        assert!(Standard::Exact.accepts(&Difference::of(0, &stored, Some(&replayed))));
        replayed.rgb[7] = 1;
        let difference = Difference::of(0, &stored, Some(&replayed));
        assert!(!Standard::Exact.accepts(&difference) && Standard::Close.accepts(&difference));
    }

    #[test]
    fn no_driver_may_be_far_off_or_of_another_size() {
        let stored = Picture::black(10, 10);
        let grey = |level| Picture { rgb: vec![level; 300], ..stored };
        assert!(Standard::Close.accepts(&Difference::of(0, &stored, Some(&grey(8)))));
        for wrong in [Some(&grey(9)), Some(&Picture::black(20, 5)), None] {
            assert!(!Standard::Close.accepts(&Difference::of(0, &stored, wrong)));
        }
    }
}
