//! Drives Chromium through its DevTools protocol, so that keys, clicks, history and downloads are the real ones.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs, thread};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a browser that hangs takes this long to answer.
const TIMEOUT: Duration = Duration::from_secs(180);
/// Chromium silently drops a page's eleventh download within a second.
const BETWEEN_DOWNLOADS: Duration = Duration::from_millis(120);
const FLAGS: [&str; 8] = [
    "--headless",
    "--remote-debugging-pipe",
    "--lang=en-US",
    "--disable-gpu",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
];
const TAB: u8 = 9;

/// The keys and values after a page's `#`.
pub type Address<'a> = &'a [(&'a str, &'a str)];

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    /// Those that came while an answer was awaited.
    events: Vec<Value>,
    session: Option<Value>,
    folder: TempDir,
}

impl Browser {
    /// Opens a page, or says that the test is skipped if there is no Chromium on the path or in `$CHROMIUM`.
    pub fn open(page: &str) -> Option<Self> {
        let program = env::var_os("CHROMIUM").unwrap_or("chromium".into());
        if Command::new(&program).arg("--version").output().is_err() {
            crate::tools::skip_without("chromium");
            return None;
        }
        let folder = tempfile::tempdir().unwrap();
        // Chromium reads commands from descriptor 3 and answers on 4.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 >/dev/null 2>&1"#]).arg(program).args(FLAGS);
        command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        // It refuses to start as root with its sandbox on.
        if folder.path().metadata().unwrap().uid() == 0 {
            command.arg("--no-sandbox");
        }
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, messages)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || {
            for message in output.split(0).map_while(Result::ok) {
                _ = sender.send(serde_json::from_slice(&message).unwrap_or_default());
            }
        });

        let mut browser = Self { process, messages, events: Vec::new(), session: None, folder };
        let downloads =
            json!({"behavior": "allowAndName", "downloadPath": browser.folder.path(), "eventsEnabled": true});
        browser.call("Browser.setDownloadBehavior", downloads);
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = Some(attached["sessionId"].take());
        browser.call("Page.enable", json!({}));
        browser.call("Runtime.enable", json!({}));
        browser.resize(1280);
        let path = browser.save(page);
        browser.load("Page.navigate", json!({"url": format!("file://{path}")}));
        Some(browser)
    }

    /// Replaces the file, as a poll does, and reloads it at the same address.
    pub fn refresh(&mut self, page: &str) {
        self.save(page);
        self.load("Page.reload", json!({"ignoreCache": true}));
    }

    pub fn go(&mut self, address: Address<'_>) {
        self.run(&format!("location.hash = new URLSearchParams({})", json!(address)));
    }

    pub fn back(&mut self) {
        self.run("new Promise(done => { onpopstate = () => setTimeout(done); history.back() })");
    }

    pub fn resize(&mut self, width: u32) {
        let metrics = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// Styles the page for `screen` or `print`, with the system in dark mode.
    pub fn use_dark(&mut self, media: &str) {
        let features = json!([{"name": "prefers-color-scheme", "value": "dark"}]);
        self.call("Emulation.setEmulatedMedia", json!({"media": media, "features": features}));
    }

    /// Clicks the first element that matches a selector and holds a text.
    pub fn click(&mut self, selector: &str, text: &str) {
        let (selector, text) = (json!(selector), json!(text));
        self.run(&format!(
            "const node = [...document.querySelectorAll({selector})].find(node => node.textContent.includes({text}));
             node.scrollIntoView({{ block: 'center' }});
             node.dispatchEvent(new MouseEvent('click', {{ bubbles: true, cancelable: true }}));
             new Promise(done => setTimeout(done))"
        ));
    }

    pub fn focus(&mut self, selector: &str) {
        self.run(&format!(
            "document.activeElement.blur(); document.querySelector({}).focus()",
            json!(selector)
        ));
    }

    /// Presses a key for each character.
    pub fn type_keys(&mut self, keys: &str) {
        for key in keys.chars() {
            let (name, code) = if key == '\t' { ("Tab".into(), TAB) } else { (key.to_string(), 0) };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({"type": kind, "key": name, "text": key, "windowsVirtualKeyCode": code});
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    /// Clicks the download button of the card with this heading, and returns the file.
    pub fn download(&mut self, heading: &str) -> String {
        thread::sleep(BETWEEN_DOWNLOADS);
        self.run(&format!(
            "[...document.querySelectorAll('.heading')].find(node => node.textContent.includes({})).querySelector('.save').click()",
            json!(heading)
        ));
        let name =
            self.wait_for(|event| event["method"] == "Browser.downloadWillBegin")["params"]["guid"].take();
        self.wait_for(|event| event["params"]["guid"] == name && event["params"]["state"] == "completed");
        fs::read_to_string(self.folder.path().join(name.as_str().unwrap())).unwrap()
    }

    /// The text of each visible element that matches a selector, with its white space collapsed.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        self.evaluate(&format!(
            "[...document.querySelectorAll({})].filter(node => node.checkVisibility())
                .map(node => (node.innerText ?? node.textContent).replace(/\\s+/g, ' ').trim())",
            json!(selector)
        ))
    }

    #[track_caller]
    pub fn assert_shows(&mut self, text: &str) {
        let shown = self.texts("main").concat();
        assert!(shown.contains(text), "{text:?} is not in {shown:?}");
    }

    pub fn evaluate<T: DeserializeOwned>(&mut self, script: &str) -> T {
        serde_json::from_value(self.run(script)).unwrap()
    }

    /// Fails if the script does, or if the page has thrown an error of its own.
    fn run(&mut self, script: &str) -> Value {
        let request =
            json!({"expression": format!("{{ {script} }}"), "awaitPromise": true, "returnByValue": true});
        let mut answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{script}\n{answer:#}");
        let thrown = self.events.iter().find(|event| event["method"] == "Runtime.exceptionThrown");
        assert!(thrown.is_none(), "{thrown:#?}");
        answer["result"]["value"].take()
    }

    fn save(&self, page: &str) -> String {
        let path = self.folder.path().join("report.html");
        fs::write(&path, page).unwrap();
        path.display().to_string()
    }

    fn load(&mut self, method: &str, params: Value) {
        self.events.clear();
        self.call(method, params);
        self.wait_for(|event| event["method"] == "Page.loadEventFired");
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_mut().unwrap(), "{request}\0").unwrap();
        let mut answer = self.wait_for(|message| message["id"] == 1);
        assert!(answer["error"].is_null(), "{method}: {answer}");
        answer["result"].take()
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.events.iter().position(&is_wanted) {
                return self.events.remove(at);
            }
            self.events.push(self.messages.recv_timeout(TIMEOUT).expect("Chromium answers"));
        }
    }
}

impl Drop for Browser {
    /// Chromium quits when its pipe closes, which waiting for it does.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}
