//! A private X server with the sandbox open on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use topple::scene::Scene;

const PATIENCE: Duration = Duration::from_secs(180);
const SCREEN: [usize; 2] = [800, 600];

/// Asks until there is an answer.
pub fn wait_for<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// Ends with the test, however that ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // A polite signal lets Xvfb remove its socket.
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
            _ = self.0.wait();
        }
    }
}

pub struct Desktop {
    sandbox: Process,
    _server: Process,
    display: String,
    window: String,
    folder: TempDir,
}

impl Desktop {
    /// The window fills the screen, whose middle is at (400, 300).
    pub fn open(scene: &str, scale: f32) -> Self {
        Self::open_with(scene, &[("WINIT_X11_SCALE_FACTOR", &scale.to_string())])
    }

    /// The same, with these environment variables.
    pub fn open_with(scene: &str, variables: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.toml"), scene).unwrap();
        let screen = format!("{}x{}x24", SCREEN[0], SCREEN[1]);
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-screen", "0", &screen, "-fbdir"])
            .arg(folder.path());
        let mut server = Process(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb starts").unwrap();
        let display = format!(":{number}");

        let mut topple = super::topple(folder.path());
        topple.args(["scene.toml", "--save", "state.toml", "--record", "run.replay"]).env("DISPLAY", &display);
        let sandbox = Process(topple.envs(variables.iter().copied()).spawn().unwrap());
        let mut desktop = Self { sandbox, _server: server, display, window: String::new(), folder };
        // The scene's name joins the title once a frame has been drawn.
        desktop.window = wait_for("the window", || desktop.try_xdotool("search --name ^scene.-.Topple$"));
        desktop.show();
        desktop
    }

    /// Gives the window the whole screen and the keyboard, as no window manager will.
    pub fn show(&mut self) {
        self.xdotool(&format!(
            "windowmap --sync WINDOW windowmove WINDOW 0 0 windowsize WINDOW {} {}",
            SCREEN[0], SCREEN[1]
        ));
        self.xdotool("windowfocus --sync WINDOW");
    }

    /// `WINDOW` stands for the sandbox's window.
    pub fn xdotool(&mut self, words: &str) {
        self.try_xdotool(words).unwrap_or_else(|| panic!("xdotool {words} failed"));
    }

    fn try_xdotool(&mut self, words: &str) -> Option<String> {
        assert_eq!(self.sandbox.0.try_wait().unwrap(), None, "the sandbox has ended");
        let mut command = Command::new("xdotool");
        command.env("DISPLAY", &self.display).args(words.replace("WINDOW", &self.window).split(' '));
        let output = command.output().expect("xdotool is installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// Xvfb keeps its screen in a file that ends with the pixels: blue, green, red and a spare byte.
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixel = &file[file.len() - 4 * (SCREEN[0] * (SCREEN[1] - y) - x)..];
        [pixel[2], pixel[1], pixel[0]]
    }

    /// The state after all the input so far, by way of Ctrl+S.
    pub fn state(&mut self) -> Scene {
        let path = self.folder.path().join("state.toml");
        _ = std::fs::remove_file(&path);
        self.xdotool("key ctrl+s");
        wait_for("a save", || Scene::load(&path).ok())
    }

    /// The seconds of processor time that the sandbox has used, at the kernel's 100 ticks a second.
    pub fn processor_time(&self) -> f64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.sandbox.0.id())).unwrap();
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
    }

    /// Sends SIGTERM, and returns the folder that the sandbox ran in.
    pub fn terminate(mut self) -> (ExitStatus, TempDir) {
        assert!(Command::new("sh").args(["-c", &format!("kill {}", self.sandbox.0.id())]).status().unwrap().success());
        (wait_for("the end", || self.sandbox.0.try_wait().unwrap()), self.folder)
    }

    pub fn quit(mut self) -> (ExitStatus, Scene) {
        let path = self.folder.path().join("state.toml");
        _ = std::fs::remove_file(&path);
        self.xdotool("key ctrl+q");
        (wait_for("the end", || self.sandbox.0.try_wait().unwrap()), Scene::load(&path).unwrap())
    }
}
