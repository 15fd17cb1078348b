//! Messages for the user, which leave by themselves or when dismissed.

/// How long a message stays, in seconds.
const LIFETIME: f64 = 6.0;
/// More would cover the view when a thousand bodies are lost at once.
const MOST_SHOWN: usize = 3;

pub struct Notice {
    pub text: String,
    /// When it leaves. An error has no such time: it stays until it is dismissed or put right.
    pub until: Option<f64>,
}

#[derive(Default)]
pub struct Notices(pub Vec<Notice>);

impl Notices {
    pub fn inform(&mut self, text: String, now: f64) {
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { text, until: Some(now + LIFETIME) });
        if self.0.len() > MOST_SHOWN {
            let oldest = self.0.iter().position(|notice| notice.until.is_some());
            self.0.remove(oldest.unwrap_or_default());
        }
    }

    pub fn warn(&mut self, warning: &str, now: f64) {
        self.inform(format!("Warning: {warning}"), now);
    }

    pub fn error(&mut self, text: String) {
        self.clear_error();
        self.0.insert(0, Notice { text, until: None });
    }

    pub fn clear_error(&mut self) {
        self.0.retain(|notice| notice.until.is_some());
    }

    /// Drops old messages, and returns the seconds until the next is due to go.
    pub fn expire(&mut self, now: f64) -> Option<f64> {
        self.0.retain(|notice| notice.until.is_none_or(|until| until > now));
        self.0.iter().filter_map(|notice| Some(notice.until? - now)).reduce(f64::min)
    }
}
