//! The frame loop, and the options that control it.

use crate::{Log, Picture, log::memory_kb, picture};
use std::{path::PathBuf, thread, time::Duration, time::Instant};

#[derive(clap::Args, Clone)]
pub struct Run {
    /// How many frames to draw.
    #[arg(long, default_value_t = 8)]
    pub frames: u32,
    /// Stop early, once this file exists.
    #[arg(long, value_name = "FILE")]
    until: Option<PathBuf>,
    /// Sleep this long before each frame.
    #[arg(long, value_name = "MS", default_value_t = 0)]
    pause: u64,
    /// Write what each frame presents to FOLDER/N.png.
    #[arg(long, value_name = "FOLDER")]
    save_frames: Option<PathBuf>,
    /// Write no picture before this frame. Reading one back adds calls to its frame.
    #[arg(long, value_name = "N", default_value_t = 0)]
    save_from: u32,
    /// At the end, write frame times and memory use to this file, as JSON.
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

impl Run {
    pub fn saves_frames(&self) -> bool {
        self.save_frames.is_some()
    }

    /// Calls `draw` with each frame's number and whether its picture is wanted, and prints a line after each.
    pub fn play(&self, mut draw: impl FnMut(u32, bool) -> Option<Picture>) {
        // Filled beforehand, so that keeping the log does not look like a leak.
        let mut log =
            Log { frame_ns: vec![1; if self.log.is_some() { self.frames as usize } else { 0 }], ..Log::default() };
        log.frame_ns.clear();
        for frame in (0..self.frames).take_while(|_| !self.until.as_ref().is_some_and(|file| file.exists())) {
            thread::sleep(Duration::from_millis(self.pause));
            let folder = self.save_frames.as_ref().filter(|_| frame >= self.save_from);
            let start = Instant::now();
            let presented = draw(frame, folder.is_some());
            if self.log.is_some() {
                log.frame_ns.push(start.elapsed().as_nanos() as u64);
                if frame == self.frames / 10 {
                    log.early_kb = memory_kb("VmRSS");
                }
            }
            if let (Some(presented), Some(folder)) = (presented, folder) {
                std::fs::create_dir_all(folder).unwrap();
                picture::save(&presented, &folder.join(format!("{frame}.png")));
            }
            println!("drew frame {frame}");
        }
        if let Some(file) = &self.log {
            (log.final_kb, log.peak_kb) = (memory_kb("VmRSS"), memory_kb("VmHWM"));
            std::fs::write(file, serde_json::to_vec(&log).unwrap()).unwrap();
        }
    }
}
