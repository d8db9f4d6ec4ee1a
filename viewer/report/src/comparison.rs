//! What `retake diff` says, in every format.

use crate::sheet::{Block, Sheet};
use crate::terminal::outcome;
use retake_analysis::diff::{Change, Diff, DrawChange, Gate, Judgement, Outcome, PictureChange, RunDiff};
use retake_analysis::text::{count, plural, time};
use retake_format::Picture;
use retake_replay::inspect::{DrawDetails, Setting};
use std::collections::BTreeMap;

/// Of one draw.
const DETAIL_LINES: usize = 24;

fn times(change: &Change) -> [String; 2] {
    [change.before_ns, change.after_ns].map(|ns| ns.map_or("-".to_owned(), time))
}

fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Option<Block> {
    let rows: Vec<Vec<String>> = [headings.map(String::from)].into_iter().chain(rows).map(Vec::from).collect();
    (rows.len() > 1).then_some(Block::Table(rows))
}

fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).chain(['.']).collect()
}

fn gate_blocks(gates: &[Gate]) -> impl Iterator<Item = Block> {
    gates.iter().map(|gate| {
        (if gate.judgement == Judgement::Passed { Block::Text } else { Block::Warning })(capitalised(&gate.sentence()))
    })
}

fn frame_line(name: &str, change: &Change) -> Block {
    let [before, after] = times(change);
    Block::Text(format!("{name}: {before} -> {after}, {} (noise: {})", outcome(change), time(change.noise_ns)))
}

/// The draws worth a row: slower ones first, and last those that differ in something but not in time.
pub fn changed_draws(diff: &Diff) -> Vec<&DrawChange> {
    let has_other_work =
        |draw: &DrawChange| draw.after.is_some() && diff.work.iter().any(|work| work.draw == draw.after);
    let mut changed: Vec<_> = diff
        .draws
        .iter()
        .filter(|it| it.change.outcome != Outcome::Same || !it.differs.is_empty() || has_other_work(it))
        .collect();
    changed.sort_by_key(|it| {
        (it.change.outcome != Outcome::Slower, it.change.outcome == Outcome::Same, -it.change.loss_ns().abs())
    });
    changed
}

pub fn of_frames(title: String, diff: &Diff, gates: &[Gate], picture: Option<&PictureChange>, rows: usize) -> Sheet {
    let mut blocks: Vec<Block> = gate_blocks(gates).chain(diff.warnings.iter().cloned().map(Block::Warning)).collect();
    let (is_timed, changed) = (diff.runs > 0, changed_draws(diff));
    blocks.extend(is_timed.then(|| frame_line("Frame", &diff.frame)));
    let tally = |wanted| diff.draws.iter().filter(|draw| draw.change.outcome == wanted).count();
    let [slower, faster, added, removed, same] =
        [Outcome::Slower, Outcome::Faster, Outcome::Added, Outcome::Removed, Outcome::Same].map(tally);
    blocks.push(Block::Text(match is_timed {
        true => {
            format!("Draws: {slower} slower, {faster} faster, {added} added, {removed} removed, {same} within noise")
        }
        false => format!("Draws: {added} added, {removed} removed, {same} in both; nothing was timed"),
    }));
    blocks.extend(
        picture
            .filter(|_| gates.iter().all(|gate| gate.name != "picture"))
            .map(|it| Block::Text(capitalised(&it.text()))),
    );
    let verdict =
        |change: &Change| if is_timed || change.outcome != Outcome::Same { outcome(change) } else { "-".into() };

    let mut passes: Vec<_> = diff.passes.iter().filter(|pass| is_timed || pass.draws[0] != pass.draws[1]).collect();
    passes.sort_by_key(|pass| (pass.change.outcome == Outcome::Same, -pass.change.loss_ns().abs()));
    let passes = passes.into_iter().take(rows.div_ceil(2)).map(|pass| {
        let ([before, after], [old, new]) = (times(&pass.change), pass.draws);
        [
            pass.name.clone(),
            if old == new { new.to_string() } else { format!("{old} -> {new}") },
            before,
            after,
            verdict(&pass.change),
        ]
    });
    blocks.extend(table(["Pass", "Draws>", "Before>", "After>", "Change"], passes));
    let draws = changed.iter().take(rows).map(|draw| {
        let ([a, b], [before, after]) =
            ([draw.before, draw.after].map(|it| it.map_or("-".into(), |it| it.to_string())), times(&draw.change));
        let differs =
            if draw.differs.is_empty() { String::new() } else { format!("; other {}", draw.differs.join(", ")) };
        [a, b, draw.call.clone(), draw.place.clone(), before, after, verdict(&draw.change) + &differs]
    });
    blocks.extend(table(["A>", "B>", "Call", "In", "Before>", "After>", "Change"], draws));
    blocks.extend(
        changed
            .len()
            .checked_sub(rows)
            .filter(|more| *more > 0)
            .map(|more| Block::Text(format!("--top shows {}.", plural(more as u64, "more draw")))),
    );
    let work = diff.work.iter().filter(|work| work.before != work.after).take(rows).map(|work| {
        let [before, after] = [work.before, work.after].map(|it| it.map_or("-".into(), count));
        let change = work.change_percent.map_or("-".into(), |percent| format!("{percent:+.1}%"));
        [
            work.kind.name().into(),
            work.draw.map_or("frame".into(), |draw| format!("draw {draw}")),
            before,
            after,
            change,
        ]
    });
    blocks.extend(table(["Work", "Of", "Before>", "After>", "Change>"], work));
    let detailed = changed.iter().filter(|draw| !draw.details.is_empty());
    blocks.extend(
        detailed.map(|draw| {
            Block::Listing(format!("What changed in draw {}", draw.after.unwrap_or(0)), draw.details.clone())
        }),
    );
    Sheet { title, blocks }
}

pub fn of_runs(title: String, diff: &RunDiff, gates: &[Gate]) -> Sheet {
    let mut blocks: Vec<Block> = gate_blocks(gates).chain([frame_line("Median frame", &diff.frame)]).collect();
    let figures = [
        ("Frames", diff.frames.map(count)),
        ("99% of frames are under", diff.p99_ns.map(time)),
        ("1% low", diff.one_percent_low_fps.map(|fps| format!("{fps} fps"))),
        ("Hitches", diff.hitch_count.map(count)),
        ("Shader compilations", diff.compilations.map(|it| format!("{}, {}", it.count, time(it.ns)))),
    ];
    blocks.extend(table(
        ["Figure", "Before>", "After>"],
        figures.into_iter().map(|(name, [before, after])| [name.into(), before, after]),
    ));
    let functions = diff.functions.iter().map(|it| {
        let name = it.name.chars().rev().take(43).collect::<Vec<_>>().into_iter().rev().collect();
        [name, it.module.clone(), time(it.idle_ns[0]), time(it.idle_ns[1])]
    });
    blocks.extend(table(["Function, while the GPU idles", "Module", "Before>", "After>"], functions));
    Sheet { title, blocks }
}

/// Both pictures, as markup for [`Sheet::html`].
pub fn figures(pictures: [&Picture; 2]) -> std::io::Result<String> {
    let figure = |(picture, name): (&Picture, &str)| {
        Ok(format!(
            "<section><h2>{name}</h2><img alt=\"{name}\" src=\"{}\"></section>",
            crate::html::data_url(picture, 800)?
        ))
    };
    let both: std::io::Result<String> = pictures.into_iter().zip(["Before", "After"]).map(figure).collect();
    Ok(format!("<div class=\"columns\">{}</div>", both?))
}

/// What differs between a draw and its old self, as the lines of a patch.
pub fn details(before: &DrawDetails, after: &DrawDetails) -> Vec<String> {
    let (old, new, mut lines) = (facts(before), facts(after), Vec::new());
    for (old, new) in before.shaders.iter().flat_map(|old| {
        after.shaders.iter().filter(|new| new.stage == old.stage && new.id != old.id).map(move |new| (old, new))
    }) {
        let [old_text, new_text] = [old, new].map(|shader| shader.embedded.as_ref().unwrap_or(&shader.text));
        let patch =
            similar::TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(old_text, new_text);
        lines.push(format!("@@ {} shader", new.stage));
        let changes = patch.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal);
        lines
            .extend(changes.map(|change| format!("{} {}", change.tag(), change.value().trim())).take(DETAIL_LINES + 1));
    }
    for name in std::collections::BTreeSet::from_iter(old.keys().chain(new.keys()))
        .into_iter()
        .filter(|name| old.get(*name) != new.get(*name))
    {
        lines.extend(
            [('-', &old), ('+', &new)]
                .into_iter()
                .filter_map(|(sign, side)| Some(format!("{sign} {name}: {}", side.get(name)?))),
        );
    }
    if lines.len() > DETAIL_LINES {
        lines.splice(DETAIL_LINES.., ["  and more; `retake inspect` shows each side".to_owned()]);
    }
    lines
}

/// Its state, images and uniforms, by name. Objects are numbered anew in each run, so settings that name one are left out.
fn facts(details: &DrawDetails) -> BTreeMap<String, String> {
    let names_object = |setting: &&Setting| {
        let words: Vec<&str> = setting.value.split([' ', ',']).collect();
        let is_kind =
            |word: &str| word.starts_with("Vk") || (!word.is_empty() && word.chars().all(|it| it.is_ascii_lowercase()));
        words.windows(2).any(|pair| is_kind(pair[0]) && pair[1].parse::<u64>().is_ok())
    };
    let state = details
        .state
        .iter()
        .filter(|it| it.group != Setting::UNIFORMS && !names_object(it))
        .map(|it| (format!("{}, {}", it.group, it.name), it.value.clone()));
    let images = details.images.iter().map(|it| {
        (
            format!("Image, {}", it.binding),
            format!("{}×{} {} {}", it.width, it.height, it.format, it.sampler.as_deref().unwrap_or("")),
        )
    });
    state
        .chain(images)
        .chain(details.uniforms.iter().map(|it| (format!("Uniform {}", it.name), crate::inspect::numbers(&it.value))))
        .collect()
}
