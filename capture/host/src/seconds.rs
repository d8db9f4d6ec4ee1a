//! Lengths of time as people type them.

use std::time::Duration;

/// `2`, `0.5` or `2s`.
pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 86400.0;
    let number = text.trim().trim_end_matches('s').trim_end().parse().ok();
    let seconds = number.filter(|seconds| (0.0..YEAR).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "give a number of seconds, such as 5 or 0.5".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_are_finite_and_not_negative() {
        assert_eq!(parse_seconds(" 1.5s"), Ok(Duration::from_millis(1500)));
        for bad in ["-1", "nan", "inf", "1e300", "1,5", "5ms", ""] {
            assert!(parse_seconds(bad).is_err(), "{bad}");
        }
    }
}
