//! The page, in a browser.

use super::browser::Browser;
use super::{LABELS, profile};
use retake_analysis::{Profile, Report};
use retake_format::{Event, EventKind, Picture, Range, RangeKind};
use retake_replay::Timing;
use retake_replay::picture::Check;
use retake_report::html;
use serde_json::json;

const LAPTOP: [u32; 2] = [1366, 625];
const PHONE: [u32; 2] = [360, 640];
const TIMELINE: &str = "canvas[aria-label='The replayed events']";

fn page(profile: &Profile) -> Vec<u8> {
    let (mut out, captions) = (Vec::new(), [(0, "No picture: it writes no image.".to_owned())].into());
    let pictures = html::Pictures { frame: Some(Picture::black(900, 600)), draws: [(1, Picture::black(4, 4))].into() };
    html::write_with_captions(profile, &Report::of(profile), &pictures, &captions, &mut out).unwrap();
    out
}

/// GPU-bound, in passes of ten draws. Each takes 1.000063 ms, but draw 101 takes 50.
fn game(draws: usize) -> Profile {
    let mut profile = profile();
    profile.timeline.as_mut().unwrap().gpu[0].end_ns = 10_850;
    let measured = profile.measurements.as_mut().unwrap();
    measured.outline.events =
        (0..draws).map(|call| Event { kind: EventKind::Draw, command: "vkCmdDrawIndexed".into(), call }).collect();
    measured.events = (0..draws)
        .map(|draw| Some(Timing { gpu_ns: if draw == 101 { 50_000_000 } else { 1_000_063 }, spread_ns: 1234 }))
        .collect();
    let pass = |first: usize| Range {
        kind: RangeKind::Pass,
        name: format!("a pass with a long name, {}", ["dusk", "dawn"][first / 10 % 2]),
        events: first..first + 10,
    };
    measured.outline.ranges = (0..draws).step_by(10).map(pass).collect();
    profile
}

fn heading(browser: &mut Browser) -> String {
    browser.text("#selected h2")
}

fn ruler(browser: &mut Browser) -> String {
    browser.get(&format!("$({TIMELINE:?}).dataset.ruler")).as_str().unwrap().to_owned()
}

#[test]
fn the_first_screen_tells_each_kind_of_report() {
    let (mut browser, mut unmeasured, mut wrong) = (Browser::start(), game(200), game(200));
    unmeasured.timeline = None;
    wrong.measurements.as_mut().unwrap().picture.check = Check::Differs;
    wrong.measurements.as_mut().unwrap().frame.spread_ns = 5_000_000;
    let reports = [
        (
            game(200),
            &[
                "busy for 98%",
                "GPU idle\n2%",
                "Costliest draw: 101",
                "unknown, because no experiments were run",
                "Next: Run",
            ][..],
        ),
        (profile(), &["CPU-bound: the GPU idles for 60%", "cheaper draws would not help", LABELS[0]]),
        (unmeasured, &["No verdict", "Costliest pass: a pass"]),
        (wrong, &["picture", "less sure than usual (noise)"]),
    ];
    for (profile, sentences) in reports {
        browser.open(&page(&profile), LAPTOP);
        let in_sight = "[...document.querySelectorAll('header, #warnings, #summary')].filter(it => it.getBoundingClientRect().bottom <= innerHeight)";
        let shown = browser.get(&format!("{in_sight}.map(it => it.innerText).join()"));
        sentences
            .iter()
            .for_each(|sentence| assert!(shown.as_str().unwrap().contains(sentence), "{sentence} is not in {shown}"));
        assert!(browser.text("main").contains("unknown\n") && browser.get("document.title") != "run");
    }
    browser.open(&page(&profile()), LAPTOP);
    assert!(browser.text(".cards").contains("it writes no image"));
    browser.tab_to(".cards > button:last-child");
    browser.press("Enter");
    assert!(
        browser.text("#selected").contains("arithmetic busy 75%")
            && browser.get("document.activeElement.ariaPressed") == "true"
    );
}

#[test]
fn the_selected_draw_shows_its_experiments_and_its_speed_of_light() {
    let saved = include_bytes!("../../../../test-apps/harness/tests/golden/v1-opengl.rtp");
    let mut browser = Browser::start();
    browser.open(&page(&retake_report::saved::parse(saved).unwrap()), LAPTOP);
    let shown = browser.text("#selected");
    let (experiments, sol) = shown.split_once("Experiments").unwrap().1.split_once("Speed of light").unwrap();
    assert!(experiments.contains("with a 1×1 scissor") && sol.contains("\nraster\n"), "{shown}");
    assert!(!browser.text("main").contains("[object"));
}

#[test]
fn everything_works_by_keyboard() {
    let mut browser = Browser::start();
    browser.open(&page(&game(200)), LAPTOP);
    browser.tab_to("#summary a");
    browser.press("Enter");
    assert!(heading(&mut browser).starts_with("Pass: ") && browser.text("#selected").contains("Draw 101"));

    browser.tab_to(TIMELINE);
    ["ArrowDown", "ArrowRight", "ArrowRight"].into_iter().for_each(|key| browser.press(key));
    assert!(
        heading(&mut browser).starts_with("Draw 102") && browser.text("tr[aria-selected=true]").starts_with("Draw 102")
    );
    (0..12).for_each(|_| browser.press("+"));
    let labels = ruler(&mut browser);
    assert!(
        labels.split(';').collect::<std::collections::HashSet<_>>().len() == labels.split(';').count()
            && labels.contains(';'),
        "{labels}"
    );

    browser.tab_to("input");
    "63".chars().for_each(|key| browser.press(&key.to_string()));
    assert!(browser.text(".tools:has(input)").contains("1 to 2 of 2"), "draws 63 and 163, and no hidden nanoseconds");
    browser.get("$('input').select()");
    "draw 101".chars().for_each(|key| browser.press(&key.to_string()));
    assert!(browser.text(".tools:has(input)").contains("1 to 1 of 1"));
    browser.get("$('input').select()");
    browser.press("w");
    browser.tab_to("th > button");
    browser.press("Enter");
    assert_eq!(browser.text("th[aria-sort=ascending]"), "Event");
    browser.tab_to("tbody tr");
    ["End", "ArrowUp"].into_iter().for_each(|key| browser.press(key));
    assert!(heading(&mut browser).starts_with("Draw 198") && browser.text("tr:focus").starts_with("Draw 198"));
}

#[test]
fn the_pointer_pans_selects_and_scrolls_and_a_theme_redraws() {
    let mut browser = Browser::start();
    browser.open(&page(&game(200)), LAPTOP);
    let ([x, y], place) = (browser.point(TIMELINE, [0.3, 0.85]), browser.get("scrollY"));
    browser.send(
        "Input.dispatchMouseEvent",
        json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": -120, "modifiers": 2}),
    );
    let zoomed = ruler(&mut browser);
    browser.drag([x + 200.0, y], [x, y]);
    assert!(ruler(&mut browser) != zoomed && heading(&mut browser).starts_with("Draw 101"));
    browser.drag([x, y], [x, y]);
    assert!(!heading(&mut browser).starts_with("Draw 101") && browser.get("scrollY") == place);
    let is_in_sight = "(([row, all]) => row.top >= all.top && row.bottom <= all.bottom + 1)([$('tr[aria-selected=true]'), $('.rows')].map(it => it.getBoundingClientRect()))";
    assert_eq!(browser.get(is_in_sight), true);
    browser.send("Input.dispatchMouseEvent", json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": 120}));
    assert!((0..50).any(|_| browser.get("scrollY") != place), "the wheel scrolls the page");

    let pixels = |browser: &mut Browser, theme: &str| {
        browser.send(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": theme}]}),
        );
        browser.get(&format!("$({TIMELINE:?}).toDataURL()"))
    };
    assert!(pixels(&mut browser, "light") != pixels(&mut browser, "dark"));
}

#[test]
fn a_phone_cuts_nothing_off_and_works_by_touch() {
    let mut browser = Browser::start();
    browser.send("Emulation.setTouchEmulationEnabled", json!({"enabled": true, "maxTouchPoints": 2}));
    browser.open(&page(&game(200)), PHONE);
    let beyond = "[...document.querySelectorAll('main *')].filter(it => it.getBoundingClientRect().right > 360).map(it => it.outerHTML.slice(0, 80))";
    assert_eq!(browser.get(beyond), json!([]));
    assert!(browser.text("tbody tr").starts_with("Draw 101\t50.0 ms"));
    let ([x, y], whole) = (browser.point(TIMELINE, [0.45, 0.85]), ruler(&mut browser));
    browser.touch(&[&[[x - 10.0, y], [x + 10.0, y]], &[[x - 40.0, y], [x + 40.0, y]], &[[x - 70.0, y], [x + 70.0, y]]]);
    let pinched = ruler(&mut browser);
    browser.touch(&[&[[x - 60.0, y]], &[[x, y]], &[[x + 120.0, y]]]);
    assert!(pinched != whole && ruler(&mut browser) != pinched);
    browser.touch(&[&[[x - 60.0, y]]]);
    assert!(!heading(&mut browser).starts_with("Draw 101"));
}

#[test]
fn fifty_thousand_draws_take_under_five_megabytes() {
    let (large, mut browser) = (page(&game(50_000)), Browser::start());
    assert!(large.len() < 5_000_000, "{}", large.len());
    browser.open(&large, LAPTOP);
    assert!(browser.text(".tools:has(input)").contains("of 50000"));
}
