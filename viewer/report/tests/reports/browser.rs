//! Debian's Chromium, worked through its debugging pipe with real key, pointer and touch events.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Value,
    sent: u64,
    folder: tempfile::TempDir,
}

impl Browser {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let script = "exec chromium --headless --no-sandbox --disable-gpu --disable-background-networking --disable-smooth-scrolling \
            --host-resolver-rules='MAP * ~NOTFOUND' --remote-debugging-pipe --user-data-dir=\"$0\" 3<&0 4>&1 </dev/null >/dev/null 2>&1";
        let mut process = Command::new("sh")
            .args(["-c", script])
            .arg(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, answers, session: Value::Null, sent: 0, folder };
        let target = browser.send("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session =
            browser.send("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].take();
        browser.send("Runtime.enable", json!({}));
        browser.send("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        browser
    }

    /// An exception in the page fails the test.
    pub fn send(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut message = json!({"id": self.sent, "method": method, "params": params});
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{message}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            assert!(self.answers.read_until(0, &mut bytes).unwrap() > 0, "Chromium has ended, or is not installed");
            let mut answer: Value = serde_json::from_slice(&bytes[..bytes.len() - 1]).unwrap();
            assert!(answer["method"] != "Runtime.exceptionThrown" && answer["error"].is_null(), "{answer}");
            if answer["id"] == self.sent {
                return answer["result"].take();
            }
        }
    }

    pub fn open(&mut self, page: &[u8], [width, height]: [u32; 2]) {
        let path = self.folder.path().join(format!("{}.html", self.sent));
        std::fs::write(&path, page).unwrap();
        self.send(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}),
        );
        self.send("Page.navigate", json!({"url": format!("file://{}", path.display())}));
        self.get("new Promise(done => document.readyState === 'complete' ? done() : addEventListener('load', done))");
    }

    /// After the page has been drawn twice more. `$` is `querySelector`.
    #[track_caller]
    pub fn get(&mut self, expression: &str) -> Value {
        let expression = format!(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))).then(() => ($ => ({expression}))(it => document.querySelector(it)))"
        );
        let mut result = self
            .send("Runtime.evaluate", json!({"expression": expression, "awaitPromise": true, "returnByValue": true}));
        assert!(result["exceptionDetails"].is_null(), "{expression}: {result}");
        result["result"]["value"].take()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.get(&format!("$({selector:?}).innerText")).as_str().unwrap().to_owned()
    }

    /// Scrolls to the element, and gives the point that lies so far across and down it.
    pub fn point(&mut self, selector: &str, [across, down]: [f64; 2]) -> [f64; 2] {
        self.get(&format!("$({selector:?}).scrollIntoView({{block: 'center'}})"));
        let found = self.get(&format!(
            "(it => [it.x + {across} * it.width, it.y + {down} * it.height])($({selector:?}).getBoundingClientRect())"
        ));
        [0, 1].map(|axis| found[axis].as_f64().unwrap())
    }

    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        for (kind, [x, y]) in [("mouseMoved", from), ("mousePressed", from), ("mouseMoved", to), ("mouseReleased", to)]
        {
            self.send(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
        }
    }

    /// Each step holds the places of all fingers.
    pub fn touch(&mut self, steps: &[&[[f64; 2]]]) {
        for (at, fingers) in steps.iter().chain([&&[][..]]).enumerate() {
            let points =
                Vec::from_iter(fingers.iter().enumerate().map(|(id, [x, y])| json!({"id": id, "x": x, "y": y})));
            let kind = if at == 0 {
                "touchStart"
            } else if fingers.is_empty() {
                "touchEnd"
            } else {
                "touchMove"
            };
            self.send("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
            self.get("0");
        }
    }

    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            _ => (0, if key.len() == 1 { key } else { "" }),
        };
        for kind in ["keyDown", "keyUp"] {
            self.send(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code}),
            );
        }
    }

    /// Fails if the Tab key never reaches the element.
    #[track_caller]
    pub fn tab_to(&mut self, selector: &str) {
        let reached = (0..60).any(|_| {
            self.press("Tab");
            self.get(&format!("document.activeElement.matches({selector:?})")) == true
        });
        assert!(reached, "{selector} takes no focus");
    }
}

impl Drop for Browser {
    /// It ends when its pipe does.
    fn drop(&mut self) {
        self.process.wait().ok();
    }
}
