//! The library as another program would use it. The test program also plays the game, by drawing the demo's scene.

use libtest_mimic::{Arguments, Trial};
use retake_format::{Api, Capture};
use retake_launcher::control::{Launchers, TriggerError};
use retake_launcher::{Destination, Error, Event, Launch, Launcher, Notice, Plan, run};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Duration;

const PLAY: &str = "--play-frames";
const OUTLIVE: &str = "--outlive-a-launcher";

macro_rules! trials {
    ($($test:ident,)*) => { vec![$(Trial::test(stringify!($test), || { $test(); Ok(()) })),*] };
}

fn main() -> ExitCode {
    match &std::env::args().collect::<Vec<_>>()[1..] {
        [role, frames] if role == PLAY => retake_demo::opengl::play(frames.parse().unwrap()).unwrap(),
        [role] if role == OUTLIVE => {
            run(Launch::new(["true"]), &Plan::default(), |_| {}).unwrap();
            signal_hook::low_level::raise(libc::SIGTERM).unwrap();
        }
        _ => return run_tests(),
    }
    ExitCode::SUCCESS
}

fn run_tests() -> ExitCode {
    let runtime = tempfile::tempdir().unwrap();
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("RETAKE_RUNTIME_DIR", runtime.path()) };
    let trials = trials![
        a_scheduled_frame_is_captured,
        another_thread_lists_and_triggers_the_program,
        a_monitored_program_sends_its_frames,
        a_run_with_no_capture_is_explained,
        a_timeout_ends_the_program,
        a_missing_program_is_bad_input,
        signals_end_the_caller_again_after_a_run,
    ];
    // A process has one launcher at a time.
    libtest_mimic::run(&Arguments { test_threads: Some(1), ..Arguments::from_args() }, trials).exit_code()
}

fn game(frames: u32, captures: Option<&Path>) -> Launch {
    let mut launch = Launch::new([std::env::current_exe().unwrap(), PLAY.into(), frames.to_string().into()]);
    launch.destination = captures.map(|folder| Destination::new(Some(folder.into()), false).unwrap());
    launch
}

fn a_scheduled_frame_is_captured() {
    let folder = tempfile::tempdir().unwrap();
    let (mut launch, mut reported) = (game(3, Some(folder.path())), Vec::new());
    launch.config.frame = Some(1);
    let summary = run(launch, &Plan::default(), |event| {
        if let Event::Captured(captured) = event {
            reported.push((captured.path.clone(), captured.frames.clone(), captured.draws > 0));
        }
    });
    let summary = summary.unwrap();
    assert_eq!((summary.program_status, summary.failed, summary.missed), (Some(0), false, false));
    assert_eq!(reported, [(summary.captures[0].clone(), 1..=1, true)]);
    let capture = Capture::open(&summary.captures[0]).unwrap();
    assert_eq!((capture.description().api, capture.frames()[0].number), (Api::OpenGl, 1));
}

fn another_thread_lists_and_triggers_the_program() {
    let folder = tempfile::tempdir().unwrap();
    let mut launcher = Launcher::start(game(u32::MAX, Some(folder.path()))).unwrap();
    let asking = std::thread::spawn(|| {
        // On a busy machine, a trigger would give up before the first frame.
        let has_drawn = |launchers: &Launchers| launchers.processes().any(|process| process.frames > 0);
        let pause = |_: &Launchers| std::thread::sleep(std::time::Duration::from_millis(20));
        let launchers = std::iter::repeat_with(|| Launchers::find().unwrap()).inspect(pause).find(has_drawn).unwrap();
        assert!(matches!(launchers.trigger(Some(0)), Err(TriggerError::UnknownProcess(0))));
        let pids: Vec<_> = launchers.processes().map(|process| process.launcher_pid).collect();
        (pids, launchers.trigger(None).unwrap())
    });
    while !matches!(launcher.next_event().unwrap(), Event::Ended { .. }) {
        if asking.is_finished() {
            launcher.end_program();
        }
    }
    let (pids, path) = asking.join().unwrap();
    assert_eq!((pids, path.parent()), (vec![std::process::id()], Some(folder.path())));
    assert_eq!(Capture::open(&path).unwrap().description().incomplete, None);
}

fn a_monitored_program_sends_its_frames() {
    let (mut launch, mut numbers, mut notes) = (game(3, None), Vec::new(), Vec::new());
    launch.config.monitor = true;
    let summary = run(launch, &Plan::default(), |event| {
        if let Event::Measured { timeline, .. } = event {
            numbers.extend(timeline.frames.iter().map(|frame| frame.number));
            notes.extend(timeline.notes.clone());
        }
    });
    assert_eq!((summary.unwrap().program_status, numbers, notes), (Some(0), vec![0, 1, 2], vec![]));
}

fn a_run_with_no_capture_is_explained() {
    let mut launch = Launch::new(["sh", "-c", "exit $STATUS"]);
    launch.config.frame = Some(5);
    launch.environment.push(("STATUS".into(), "3".into()));
    let summary = run(launch, &Plan::default(), |_| {}).unwrap();
    assert_eq!((summary.program_status, summary.missed), (Some(3), true));
    assert!(summary.explanation.iter().any(|line| line.contains("nothing rendered")), "{summary:?}");
}

fn a_timeout_ends_the_program() {
    let (plan, mut timed_out) = (Plan { timeout: Some(Duration::ZERO), ..Plan::default() }, false);
    let summary = run(Launch::new(["sleep", "600"]), &plan, |event| {
        timed_out |= matches!(event, Event::Notice(Notice::TimedOut(_)));
    });
    assert_eq!((summary.unwrap().program_status, timed_out), (None, true));
}

fn a_missing_program_is_bad_input() {
    let error = run(Launch::new(["./no-such-game"]), &Plan::default(), |_| {}).unwrap_err();
    assert!(matches!(error, Error::Start { .. }) && error.is_bad_input());
    assert_eq!(error.to_string(), "cannot start ./no-such-game: no such program");
}

fn signals_end_the_caller_again_after_a_run() {
    let status = Command::new(std::env::current_exe().unwrap()).arg(OUTLIVE).status().unwrap();
    assert_eq!(status.signal(), Some(libc::SIGTERM));
}
