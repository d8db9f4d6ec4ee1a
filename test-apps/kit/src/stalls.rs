//! What the scene `stalls` does between its frames, so that a report has a known cause to find.

use std::hint::black_box;
use std::io::{Read, Write};
use std::sync::mpsc;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Stall {
    /// The rendering thread computes.
    Function,
    /// It waits for a thread that waits for one that computes, beside a fourth that ticks, as under DXVK.
    Worker,
    /// It reads from another process, which is late.
    Io,
    Sleep,
    /// It sleeps until a sixtieth of a second after the last time.
    Limiter,
    /// The scene does these with its API, over and over.
    Compile,
    ReadBack,
    Upload,
}

#[derive(clap::Args, Clone)]
pub struct Stalls {
    #[arg(long, value_name = "KIND")]
    stall: Option<Stall>,
    #[arg(long, value_name = "MS", default_value_t = 100)]
    stall_ms: u64,
    /// It comes in the last of each so many frames.
    #[arg(long, value_name = "FRAMES", default_value_t = 1)]
    stall_every: u32,
}

#[inline(never)]
fn planted_function(time: Duration) {
    let (start, mut value) = (Instant::now(), 1.0_f64);
    while start.elapsed() < time {
        for _ in 0..1000 {
            value = black_box(value * 0.99 + 0.1);
        }
    }
}

/// Gives a function that has a thread do `work`, and waits for it.
fn on_thread(name: &str, mut work: impl FnMut() + Send + 'static) -> impl FnMut() + Send + 'static {
    let ((ask, asked), (answer, answered)) = (mpsc::channel(), mpsc::channel());
    let serve = move || {
        for () in asked {
            work();
            answer.send(()).unwrap();
        }
    };
    std::thread::Builder::new().name(name.into()).spawn(serve).unwrap();
    move || ask.send(()).map(|()| answered.recv().unwrap()).unwrap()
}

impl Stalls {
    /// Gives what to call in each frame. `with_api` is given the kinds that need the API, and a number that is always new.
    pub fn start(&self, mut with_api: impl FnMut(Stall, u32) + 'static) -> impl FnMut(u32) + 'static {
        let (Self { stall, stall_every, .. }, time) = (self.clone(), Duration::from_millis(self.stall_ms));
        let mut action: Box<dyn FnMut()> = match stall {
            None => Box::new(|| ()),
            Some(Stall::Function) => Box::new(move || planted_function(time)),
            Some(Stall::Worker) => {
                std::thread::spawn(|| (0..u64::MAX).for_each(|_| std::thread::sleep(Duration::from_millis(3))));
                Box::new(on_thread("relay", on_thread("physics", move || planted_function(time))))
            }
            Some(Stall::Io) => {
                let script = format!("while read line; do sleep {}; echo; done", time.as_secs_f64());
                let mut shell = std::process::Command::new("sh");
                #[expect(clippy::zombie_processes, reason = "it ends with the program")]
                let mut late = shell
                    .args(["-c", &script])
                    .stdin(std::process::Stdio::piped())
                    .stdout(std::process::Stdio::piped())
                    .spawn()
                    .unwrap();
                let (mut ask, mut answer) = (late.stdin.take().unwrap(), late.stdout.take().unwrap());
                Box::new(move || ask.write_all(b"\n").and_then(|()| answer.read_exact(&mut [0])).unwrap())
            }
            Some(Stall::Sleep) => Box::new(move || std::thread::sleep(time)),
            Some(Stall::Limiter) => {
                let mut due = Instant::now();
                Box::new(move || {
                    due = Instant::now().max(due + Duration::from_secs(1) / 60);
                    std::thread::sleep(due.saturating_duration_since(Instant::now()));
                })
            }
            Some(kind) => {
                // No driver may find a shader in its cache from an earlier run.
                let mut seed = std::time::UNIX_EPOCH.elapsed().unwrap().subsec_micros();
                Box::new(move || {
                    let start = Instant::now();
                    while start.elapsed() < time {
                        seed += 1;
                        with_api(kind, seed);
                    }
                })
            }
        };
        move |frame| {
            if (frame + 1).is_multiple_of(stall_every) {
                action()
            }
        }
    }
}
