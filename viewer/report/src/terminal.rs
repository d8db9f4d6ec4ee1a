//! Reports as plain text, 100 columns wide. A profile's fits one screen unless more rows are asked for.

use retake_analysis::diff::{Change, Diff, Outcome};
use retake_analysis::headline::{self, Headline};
use retake_analysis::live::Live;
use retake_analysis::text::{count, label, plural, time};
use retake_analysis::{EventReport, Profile, Replay, Report, Sol, Source, Unit};
use retake_format::{Note, NoteKind, RangeKind};

const WIDTH: usize = 100;
pub(crate) const NO_LIVE: &str =
    "No verdict: no frame was measured before this one. Capture a later frame to get idle time.";

#[derive(Default)]
pub(crate) struct Page(pub String);

impl Page {
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.0 += &label(line.as_ref().trim_end(), usize::MAX);
        self.0.push('\n');
    }

    /// Wraps `text`, with `lead` before its first line and as many spaces before the others.
    pub fn paragraph(&mut self, lead: &str, text: &str) {
        let indent = " ".repeat(lead.chars().count());
        let options = textwrap::Options::new(WIDTH).initial_indent(lead).subsequent_indent(&indent);
        textwrap::wrap(&label(text, 2000), options).into_iter().for_each(|line| self.line(line));
    }

    fn live(&mut self, live: &Live, causes: usize) {
        self.paragraph("", &format!("{} {}", live.summary, live.advice));
        let gpu =
            live.shown_percents().map(|[busy, idle]| format!("GPU busy {busy}%, idle {idle}%; ")).unwrap_or_default();
        let (frames, cost) = (live.basis(), time(live.overhead_ns));
        self.line("");
        self.paragraph("", &format!("Live, measured over {frames}: {gpu}Retake's cost {cost} a frame"));
        for cause in live.idle_causes.iter().take(causes).filter(|cause| cause.percent_of_idle >= 1.0) {
            self.line(format!(
                "  {:>8} idle a frame  {:>3.0}%  {}",
                time(cause.ns_per_frame),
                cause.percent_of_idle,
                cause.text
            ));
        }
        crate::moments::costliest_code(live, causes).iter().for_each(|line| self.paragraph("  ", line));
        live.system.iter().for_each(|load| self.paragraph("  ", &load.describe()));
    }

    fn frame(&mut self, replay: &Replay, frames: usize) {
        let totals = &replay.totals;
        let what = if frames > 1 { format!("{frames} frames") } else { "frame".to_owned() };
        let (gpu, spread, sum) = (time(replay.gpu_ns), time(replay.spread_ns), time(totals.events_ns));
        let draws = plural(totals.draws, "draw");
        self.line(format!("Replayed {what}, measured: {gpu} ± {spread}; {draws}; events timed alone sum to {sum}"));
        let counts =
            [("vertices", totals.vertices), ("primitives", totals.primitives), ("fragments", totals.fragments)];
        let mut work: Vec<_> = counts.iter().filter_map(|(name, n)| Some(format!("{} {name}", count((*n)?)))).collect();
        work.extend(totals.overdraw.map(|times| format!("targets filled {times:.1} times")));
        let by_limiter = totals
            .shares_by_limiter()
            .into_iter()
            .map(|(unit, share)| format!("{} {share}%", unit.map_or("unknown", Unit::name)));
        let lines = [
            ("Work, measured:    ", work.join(", ")),
            ("SOL, estimated:    ", ranked(&totals.sol, 5)),
            ("Time, by limiter:  ", by_limiter.collect::<Vec<_>>().join(", ")),
        ];
        lines
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .for_each(|(name, text)| self.paragraph(&format!("  {name}"), text));
    }

    fn ranges(&mut self, replay: &Replay, rows: usize) {
        let mut ranges: Vec<_> =
            replay.ranges.iter().filter(|range| range.events.len() < replay.events.len()).collect();
        ranges.sort_by_key(|range| (std::cmp::Reverse(range.totals.events_ns), range.kind != RangeKind::Marker));
        ranges.dedup_by_key(|range| &range.events);
        if !ranges.is_empty() {
            self.line("");
            self.line(format!(
                "{:<46} {:>8} {:>6} {:>6}  {:<9} Top SOL",
                "Pass or marker", "Time", "Share", "Draws", "Limiter"
            ));
        }
        for range in ranges.iter().take(rows) {
            let (name, totals) = (label(&range.name, 46), &range.totals);
            let (ns, share) = (time(totals.events_ns), replay.share(totals.events_ns));
            let (limiter, sol) = (totals.limiting_unit().map_or("-", Unit::name), ranked(&totals.sol, 1));
            self.line(format!("{name:<46} {ns:>8} {share:>5.1}% {:>6}  {limiter:<9} {sol}", totals.draws));
        }
    }

    fn draws(&mut self, replay: &Replay, rows: usize) {
        let draws = replay.costliest_draws();
        if draws.is_empty() {
            return;
        }
        self.line("");
        let columns = format!("{:>8} {:>8} {:>6}  {:<9} Top SOL", "Time", "Spread", "Share", "Limiter");
        self.line(format!("{:>5} {:<21} {:<18} {columns}", "Draw", "Call", "In"));
        for draw in draws.iter().take(rows) {
            let (index, call, place) = (draw.index.unwrap_or(0), label(&draw.call, 21), label(replay.place(draw), 18));
            let [ns, spread] = [draw.gpu_ns, draw.spread_ns].map(|ns| ns.map_or("-".to_owned(), time));
            let (share, limiter, sol) = (replay.share(draw.gpu_ns.unwrap_or(0)), limiter(draw), ranked(&draw.sol, 1));
            self.line(format!(
                "{index:>5} {call:<21} {place:<18} {ns:>8} {spread:>8} {share:>5.1}%  {limiter:<9} {sol}"
            ));
        }
        if draws.len() > rows {
            self.line(format!("      and {} more; --top shows them", draws.len() - rows));
        }
    }

    pub fn notes(&mut self, notes: &[Note], rows: usize) {
        let (hidden, notes): (Vec<_>, Vec<_>) = notes.iter().partition(|note| note.kind == NoteKind::Hidden);
        for note in notes.iter().take(rows) {
            let lead = match note.kind {
                NoteKind::Unsupported => "Unsupported: ",
                NoteKind::Approximate => "Approximate: ",
                NoteKind::Hidden | NoteKind::Remark => "Note: ",
            };
            self.paragraph(lead, &format!("{}: {}", note.subject, note.detail));
        }
        let unshown = [(notes.len().saturating_sub(rows), "more note"), (hidden.len(), "hidden feature")];
        let unshown: Vec<_> = unshown.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| plural(*n as u64, noun)).collect();
        if !unshown.is_empty() {
            self.line(format!("--json lists {}.", unshown.join(" and ")));
        }
    }
}

fn ranked(figures: &Sol, most: usize) -> String {
    let mut figures: Vec<_> = figures.iter().filter(|(_, figure)| **figure >= 0.5).collect();
    figures.sort_by(|a, b| b.1.total_cmp(a.1));
    figures
        .iter()
        .take(most)
        .map(|(unit, figure)| format!("{} {figure:.0}%", unit.name()))
        .collect::<Vec<_>>()
        .join(", ")
}

fn limiter(draw: &EventReport) -> String {
    let mark = |source| if source == Source::Estimate { "~" } else { "" };
    draw.limiter.map_or("-".to_owned(), |limiter| format!("{}{}", mark(limiter.source), limiter.unit.name()))
}

/// With at most `rows` draws, and half as many passes and notes.
pub fn profile(profile: &Profile, report: &Report, rows: usize) -> String {
    let (mut page, capture) = (Page::default(), &profile.capture);
    if let Some(run) = &profile.run {
        return monitor(&capture.program, &run.live, rows);
    }
    let driver = profile.measurements.as_ref().map_or(&capture.driver, |measured| &measured.driver);
    page.line(format!("{}: {} on {}", capture.program, capture.api, driver.device));
    report.replay.iter().filter_map(|replay| replay.picture.warning()).for_each(|warning| page.paragraph("", &warning));
    let headline = Headline::of(profile, report);
    headline.warnings.iter().for_each(|warning| page.paragraph("", warning));
    page.line("");
    match &report.live {
        Some(live) => {
            if let Some((text, hitch)) = live.trigger() {
                page.paragraph("", &text);
                hitch.details().iter().for_each(|line| page.paragraph("  ", line));
                page.line("");
            }
            page.live(live, 3);
        }
        None => page.line(NO_LIVE),
    }
    page.line("");
    if let Some((replay, measured)) = report.replay.as_ref().zip(profile.measurements.as_ref()) {
        page.paragraph("", &headline.lines().join(" "));
        page.line("");
        page.frame(replay, profile.frames);
        page.ranges(replay, rows.div_ceil(2));
        page.draws(replay, rows);
        crate::rays::write(&mut page, replay, rows.div_ceil(2));
        crate::counters::write(&mut page, &replay.counters, rows.div_ceil(2));
        page.line("");
        replay.further_findings().for_each(|finding| page.paragraph("", finding));
        let (experiments, method) = (&measured.experiments, &measured.method.name);
        let mut how = format!("Timed by {method}, {} times.", measured.repeats);
        if !experiments.results.is_empty() {
            let (spent, budget) = (experiments.spent_ms as f64 / 1e3, experiments.budget_ms as f64 / 1e3);
            let draws = plural(experiments.results.len() as u64, "draw");
            how +=
                &format!(" Limiters come from experiments on {draws} ({spent:.1} s of {budget} s); ~ is an estimate.");
        }
        page.paragraph("", &how);
    }
    let unsaid: Vec<Note> =
        report.notes.iter().filter(|note| !headline.warnings.contains(&headline::warning(note))).cloned().collect();
    page.notes(&unsaid, rows.div_ceil(2));
    page.0
}

/// The line that `monitor` keeps up to date.
pub fn status(live: &Live) -> String {
    let verdict = live.summary.split(':').next().unwrap_or_default();
    let gpu = live.shown_percents().map(|[busy, _]| format!(", GPU {busy}% busy")).unwrap_or_default();
    format!("{:.1} fps, {}{gpu}: {verdict}", 1e9 / live.frame_ns.mean.max(1) as f64, time(live.frame_ns.mean))
}

pub fn monitor(program: &str, live: &Live, rows: usize) -> String {
    let mut page = Page::default();
    page.line(format!("{program}: {}", status(live)));
    page.line("");
    page.live(live, 5);
    page.line("");
    page.paragraph("", &live.frame_times());
    for hitch in &live.hitches {
        page.paragraph(&format!("  frame {:<7} {:>8}  ", hitch.frame, time(hitch.ns)), &hitch.cause);
        hitch.details().iter().for_each(|line| page.paragraph(&" ".repeat(28), line));
    }
    page.line("");
    page.line(format!(
        "{:<44} {:>8} {:>9} {:>9} {:>9}",
        "API call, start-up included", "Count", "Total", "Mean", "Longest"
    ));
    for call in live.calls.iter().take(rows) {
        let [total, mean, longest] = [call.total_ns, call.total_ns / call.count.max(1), call.longest_ns].map(time);
        page.line(format!("{:<44} {:>8} {total:>9} {mean:>9} {longest:>9}", label(&call.name, 44), count(call.count)));
    }
    page.line("");
    live.gpu_method.iter().for_each(|method| page.paragraph("", &format!("GPU time comes from {method}.")));
    page.notes(&live.notes, rows);
    page.0
}

/// Such as "slower by 30%".
pub fn outcome(change: &Change) -> String {
    let percent = change.change_percent.unwrap_or(0.0).abs();
    match change.outcome {
        Outcome::Slower => format!("slower by {percent:.0}%"),
        Outcome::Faster => format!("faster by {percent:.0}%"),
        Outcome::Same => "within noise".to_owned(),
        Outcome::Added => "added".to_owned(),
        Outcome::Removed => "removed".to_owned(),
    }
}

pub fn diff(diff: &Diff, rows: usize) -> String {
    crate::comparison::of_frames(String::new(), diff, &[], None, rows).text()
}

/// Several profiles of one capture, each with its label, in columns. The draws are the first one's costliest.
pub fn side_by_side(reports: &[(&str, &Report)], rows: usize) -> String {
    let mut page = Page::default();
    let replays: Vec<_> = reports.iter().filter_map(|(name, report)| Some((*name, report.replay.as_ref()?))).collect();
    for (name, warning) in replays.iter().filter_map(|(name, replay)| Some((name, replay.picture.warning()?))) {
        page.paragraph("", &format!("{name}: {warning}"));
    }
    let mut row = |title: &str, cell: &dyn Fn(&str, &Replay) -> String| {
        let cells = replays.iter().map(|(name, replay)| format!("  {:<20}", label(&cell(name, replay), 20)));
        page.line(format!("{:<30}{}", label(title, 30), cells.collect::<String>()));
    };
    row("", &|name, _| name.to_owned());
    row("Frame", &|_, replay| format!("{:>8} ± {}", time(replay.gpu_ns), time(replay.spread_ns)));
    for draw in replays.iter().take(1).flat_map(|(_, replay)| replay.costliest_draws()).take(rows) {
        let timed = |same: &EventReport| Some(format!("{:>8} {}", time(same.gpu_ns?), limiter(same)));
        row(&draw.title(), &|_, replay| replay.events.get(draw.event).and_then(timed).unwrap_or_default());
    }
    page.0
}
