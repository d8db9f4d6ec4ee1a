//! The far side of an ssh connection: a replayer on this machine, whose questions come on standard input.
//!
//! It keeps nothing, and stops as soon as the connection does.

use crate::protocol::{self, PULSE, Question, Report, Request, VERSION};
use crate::ssh::GREETING;
use crate::{Error, Machine, Replayer};
use retake_replay::Activity;
use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::time::Instant;

const BLOCK_BYTES: u64 = 128 << 10;

enum Job {
    Load(Result<File, Error>, Option<String>),
    Ask(Question),
}

/// Returns when the connection ends.
pub fn serve_remote() -> io::Result<()> {
    writeln!(io::stdout(), "\n{GREETING}{VERSION}")?;
    let (is_cancelled, (sender, jobs)) = (Arc::new(AtomicBool::new(false)), channel());
    let cancel = Arc::clone(&is_cancelled);
    std::thread::spawn(move || {
        listen(&sender, &cancel);
        cancel.store(true, Relaxed);
    });

    let machine = Machine::local();
    let mut loaded = Err(Error::BadInput("no capture was sent".into()));
    for job in jobs {
        let question = match job {
            Job::Ask(question) => question,
            Job::Load(file, device) => {
                loaded = file.map(|file| Replayer::of_file(&machine, file, device.as_deref()));
                continue;
            }
        };
        let flow = |sent: io::Result<()>| {
            if sent.is_ok() && !is_cancelled.load(Relaxed) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let mut next_pulse = Instant::now();
        let watch = &mut |activity: &Activity| {
            let is_due = Instant::now() >= next_pulse;
            next_pulse = if is_due { Instant::now() + PULSE } else { next_pulse };
            flow(if is_due { pulse(activity.clone()) } else { Ok(()) })
        };
        let answer = match (&question, &loaded) {
            (Question::Devices(_) | Question::IsConfined, _) => machine.ask_itself(&question, watch),
            (_, Ok(replayer)) => {
                replayer.ask_for_pictures(&question, watch, &mut |picture| flow(send(&Report::Picture(picture))))
            }
            (_, Err(error)) => Err(error.clone()),
        };
        send(&answer.map_or_else(|error| Report::Failed { error, is_fatal: false }, Report::Answer))?;
    }
    Ok(())
}

fn listen(jobs: &Sender<Job>, is_cancelled: &AtomicBool) {
    let mut input = io::stdin().lock();
    while let Ok((request, _)) = protocol::receive(&mut input) {
        is_cancelled.store(matches!(request, Request::Cancel), Relaxed);
        let job = match request {
            Request::Cancel => continue,
            Request::Ask(question) => Job::Ask(question),
            Request::Load { device, bytes } => Job::Load(take_in((&mut input).take(bytes)), device),
        };
        jobs.send(job).ok();
    }
}

/// Reads to the capture's end even if it cannot be stored, since requests follow it.
fn take_in(mut capture: io::Take<impl Read>) -> Result<File, Error> {
    // With no name, the file cannot be left behind.
    let (mut file, blocks) = (tempfile::tempfile(), capture.limit().div_ceil(BLOCK_BYTES));
    let mut block = Vec::new();
    for done in 0..blocks {
        block.clear();
        let activity = Activity { name: "sending the capture".to_owned(), done, total: blocks };
        let length = pulse(activity).and_then(|()| (&mut capture).take(BLOCK_BYTES).read_to_end(&mut block));
        if !length.is_ok_and(|length| length > 0) {
            return Err(Error::Connection("the capture is cut short".into()));
        }
        file = file.and_then(|mut file| file.write_all(&block).map(|()| file));
    }
    file.map_err(Error::failed(format!("cannot store the capture in {}", std::env::temp_dir().display())))
}

fn pulse(activity: Activity) -> io::Result<()> {
    send(&Report::Pulse { beats: 0, call: None, activity })
}

fn send(report: &Report) -> io::Result<()> {
    protocol::send(io::stdout().lock(), report)
}
