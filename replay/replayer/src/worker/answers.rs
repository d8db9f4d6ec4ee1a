//! Puts each question to the session, and sends what it gives.

use super::client::Client;
use super::stable_clock::StableClocks;
use crate::protocol::{Answer, MeasureOptions, Played, Question, ReplayOptions, Reply, Report};
use crate::{Error, api};
use retake_format::{Capture, Picture};
use retake_replay::{MeasureRequest, PictureCheck, Session, event_of_draw};
use std::ops::ControlFlow;
use std::sync::mpsc::Receiver;
use std::time::Instant;

pub fn about_machine(is_confined: bool, client: &Client, questions: &Receiver<Question>) -> Result<(), Error> {
    for question in questions {
        client.progress.report("listing the devices", 0, 0);
        let value = match question {
            Question::Devices(api) => Reply::Devices(api::devices(api)?),
            Question::IsConfined => Reply::IsConfined(is_confined),
            _ => return Err(Error::BadInput("no capture is loaded".into())),
        };
        client.send(&Report::Answer(Answer { value, picture: PictureCheck::unchecked("no capture is loaded") }));
    }
    Ok(())
}

/// A failure that may have left the player halfway through a pass ends the process.
pub fn about_capture(
    capture: &'static Capture,
    device: Option<&str>,
    client: &Client,
    questions: &Receiver<Question>,
) -> Result<(), Error> {
    let Ok(first) = questions.recv() else { return Ok(()) };
    client.progress.report("reading the capture", 0, 0);
    // While the driver starts. Any fault is met again when the blob is asked for.
    std::thread::spawn(|| capture.unpack_small_streams().ok());
    if let Question::Shaders(options) = &first {
        let value = Reply::Shaders(api::compile_shaders(capture, device, options.disassembly, &client.progress)?);
        client.send(&Report::Answer(Answer { value, picture: PictureCheck::unchecked("only shaders were compiled") }));
        return Ok(());
    }
    if first == Question::WatchedReads {
        let (reads, picture) = retake_replay_vulkan::trim::watch_reads(capture, device, &client.progress)?;
        client.send(&Report::Answer(Answer { value: Reply::WatchedReads(reads), picture }));
        return Ok(());
    }
    // A mistyped draw is not worth the wait for a large capture to load.
    if let Some(draw) = first.draws().last() {
        event_of_draw(&api::outline(capture)?, *draw)?;
    }
    api::with_session(capture, device, &client.progress, |session| {
        for question in [first].into_iter().chain(questions) {
            let start = Instant::now();
            let reply = answer(session, &question, client);
            tracing::debug!(?question, taken = ?start.elapsed(), picture = ?session.picture().check, "answered");
            client.send(&match reply {
                Ok(value) => Report::Answer(Answer { value, picture: session.picture() }),
                Err(error @ retake_replay::Error::Request(_)) => {
                    Report::Failed { error: error.into(), is_fatal: false }
                }
                // Here, since unwinding would hand objects back to a driver that has failed.
                Err(error) => client.die(error.into()),
            });
        }
        Ok(())
    })?;
    Ok(())
}

fn answer(session: &mut Session, question: &Question, client: &Client) -> Result<Reply, retake_replay::Error> {
    Ok(match question {
        Question::Replay { options, shows_every_picture } => {
            Reply::Replay(replay(session, options, *shows_every_picture, client)?)
        }
        Question::Measure(options) => {
            let experiment_budget_ms = options.budget.as_millis().try_into().unwrap_or(u64::MAX);
            let request = MeasureRequest {
                experiment_budget_ms,
                fresh_peaks: options.fresh_peaks,
                skips_demands: !options.demands,
                ..Default::default()
            };
            measure(session, &request)?
        }
        Question::Counters(events) => Reply::Counters(session.read_counters(events, super::gpm::open)?),
        Question::Time => measure(session, &MeasureRequest { only_times: true, ..Default::default() })?,
        Question::TimeBriefly(method) => {
            measure(session, &MeasureRequest { is_brief: true, method: method.clone(), ..Default::default() })?
        }
        Question::Count => Reply::Measure(Box::new(session.count()?)),
        Question::Examine(draw) => {
            let experiment_budget_ms = MeasureOptions::default().budget.as_millis() as u64;
            measure(session, &MeasureRequest { experiment_budget_ms, only_draw: Some(*draw), ..Default::default() })?
        }
        Question::Try(edits) => {
            let _clocks = StableClocks::hold();
            Reply::Try(session.try_edits(edits)?.map(Box::new))
        }
        Question::Target(draw) => Reply::Target(session.target(*draw)?),
        Question::Look(draw) => Reply::Look(Box::new(session.look(*draw)?)),
        Question::Inspect(query) => Reply::Inspect(session.inspect(query)?),
        Question::Devices(_) | Question::IsConfined | Question::Shaders(_) | Question::WatchedReads => {
            return Err(retake_replay::Error::Request("that question is not about a loaded capture".into()));
        }
    })
}

fn measure(session: &mut Session, request: &MeasureRequest) -> Result<Reply, retake_replay::Error> {
    let clocks = StableClocks::hold();
    let mut measured = session.measure(request)?;
    measured.notes.extend(clocks.note());
    Ok(Reply::Measure(Box::new(measured)))
}

fn replay(
    session: &mut Session,
    options: &ReplayOptions,
    shows_every_picture: bool,
    client: &Client,
) -> Result<Played, retake_replay::Error> {
    let (mut passes, mut last) = (0, None);
    let replayed = session.replay(options.until_draw, &mut |pictures: Vec<Option<Picture>>| {
        let presented = pictures.into_iter().flatten();
        if shows_every_picture {
            presented.for_each(|picture| client.send(&Report::Picture(picture)));
        } else {
            last = presented.last();
        }
        passes += 1;
        let goes_on = client.progress.step("replaying", passes as usize, options.passes as usize).is_ok();
        if goes_on && passes < options.passes { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(Played { replayed, passes, last })
}
