use super::*;

/// Reads two counters in a pass. Each gives its number times 100 and more in each later pass, as if the clock sank.
struct Block {
    offered: &'static [&'static str],
    pass_time: Duration,
    now: Instant,
    passes: u32,
    scale: f64,
}

fn block(offered: &'static [&'static str]) -> Block {
    Block { offered, pass_time: Duration::ZERO, now: Instant::now(), passes: 0, scale: 100.0 }
}

impl Source for Block {
    fn name(&self) -> &'static str {
        "the block"
    }

    fn offered(&self) -> Vec<String> {
        self.offered.iter().map(ToString::to_string).collect()
    }

    fn fits_one_pass(&self, counters: &[&str]) -> bool {
        counters.len() <= 2 && !counters.contains(&"Waves")
    }

    fn read(&mut self, counters: &[&str], events: &[usize]) -> Result<Vec<Sample>, Error> {
        assert!(self.fits_one_pass(counters));
        (self.now, self.passes) = (self.now + self.pass_time, self.passes + 1);
        let number = |name: &str| name.strip_prefix("GRBM_").map_or(f64::NAN, |number| number.parse().unwrap());
        let values = || counters.iter().map(|name| Some(number(name) * self.scale * f64::from(self.passes))).collect();
        Ok(events.iter().map(|event| (*event..event + 1, values())).collect())
    }

    fn now(&self) -> Instant {
        self.now
    }
}

fn filled(mut source: Block) -> Result<Counters, Error> {
    let mut counters = Counters::default();
    counters.fill(&mut source, &[3, 5], &Progress::default()).map(|()| counters)
}

const NUMBERED: &[&str] = &["GRBM_0002", "GRBM_0006", "GRBM_0011", "GRBM_0013", "GRBM_0020", "GRBMSE_0006"];

#[test]
fn a_share_and_its_whole_come_from_one_pass() {
    let counters = filled(block(NUMBERED)).unwrap();
    assert_eq!((counters.passes, counters.readings.len(), &counters.readings[1].events), (3, 2, &(5..6)));
    let shares = counters.readings[1].values.iter().map(|(name, value)| (&**name, value.raw / value.whole.unwrap()));
    assert_eq!(Vec::from_iter(shares), [("GRBM_0006", 3.0), ("GRBM_0011", 5.5), ("GRBM_0013", 6.5)]);
}

#[test]
fn a_slow_frame_gets_fewer_passes_and_a_note_names_what_is_missing() {
    let passes = |seconds| filled(Block { pass_time: Duration::from_secs(seconds), ..block(NUMBERED) }).unwrap();
    assert_eq!([1, 2, 60].map(|seconds| passes(seconds).passes), [3, 2, 1]);
    assert_eq!(passes(2).notes[0].detail, "left out, to stay within 5 s: GRBM_0006");
}

#[test]
fn what_cannot_be_read_is_no_figure() {
    let counters = filled(block(&["GRBM_002", "GRBM_013", "VALU Busy", "Waves"])).unwrap();
    assert_eq!(Vec::from_iter(counters.readings[0].values.keys()), ["GRBM_013"]);
    assert!(counters.notes[0].detail.ends_with("several passes: Waves"));
    assert!(counters.notes[1].detail.ends_with("no true value: VALU Busy"));

    let refusal = |source| filled(source).unwrap_err().to_string();
    assert!(refusal(Block { scale: 0.0, ..block(NUMBERED) }).ends_with("the block counted nothing"));
    assert!(refusal(block(&["GRBM_013", "Other"])).contains("none of the 2"));
}
