//! What the window asks before work could be lost.

use std::path::Path;

use egui::{Align, Button, Context, Key, Layout, TextEdit, Ui, vec2};

use super::theme;
use super::widgets::{self, Tip};
use crate::app::document::{Answer, Prompt, Purpose, Question};
use crate::app::input::Action;
use crate::platform::files::{self, OPENED_BY, SAVED_BY};

const CANCEL: (&str, &str, Answer) =
    ("Cancel", "Go back to the scene, and do nothing.\nShortcut:  Esc", Answer::Cancel);

pub fn show(context: &Context, question: &Question, title: &str, actions: &mut Vec<Action>) {
    let mut answer = None;
    let stays_open = widgets::modal(context, "question", |ui| {
        ui.set_width(420f32.min(context.content_rect().width() - 64.0).max(120.0));
        answer = match question {
            Question::Unsaved(_) => {
                ask(ui, "Save your changes?", &format!("“{title}” has changes that are not in a file."));
                let save = ("Save", "Save the scene as designed, and carry on.\nShortcut:  Enter", Answer::Save);
                choose(ui, &[save, ("Don't save", "Throw the changes away, and carry on.", Answer::Discard), CANCEL])
            }
            Question::Changed(_) => {
                let text = format!("Another program has changed the file of “{title}”");
                ask(ui, "The file has changed", &format!("{text}, and there are unsaved changes here too."));
                let tip = "Keep the scene that is in the window. A save will replace the file.\nShortcut:  Enter";
                let keep = ("Keep mine", tip, Answer::Save);
                choose(
                    ui,
                    &[
                        keep,
                        (
                            "Reload",
                            "Open the file as it now is, and lose the changes made in the window.",
                            Answer::Discard,
                        ),
                    ],
                )
            }
            Question::Path(prompt) => path(ui, prompt, actions),
        };
    });
    actions.extend(answer.or((!stays_open).then_some(Answer::Cancel)).map(Action::Answer));
}

fn path(ui: &mut Ui, prompt: &Prompt, actions: &mut Vec<Action>) -> Option<Answer> {
    let text = match prompt.purpose {
        Purpose::DesignInConflict => "Another program has changed it. Type another path to keep both versions:",
        Purpose::Open if prompt.dialog.is_some() => {
            &format!("Choose the file in the system's dialog, or type {OPENED_BY} here:")
        }
        Purpose::Open => &format!("Type {OPENED_BY}:"),
        _ if prompt.dialog.is_some() => "Choose the file in the system's dialog, or type its path here:",
        _ => &format!("The {SAVED_BY} of the file:"),
    };
    ask(ui, prompt.purpose.title(), text);
    let mut typed = prompt.typed.clone();
    let field = ui.add(TextEdit::singleline(&mut typed).desired_width(f32::INFINITY).margin(vec2(8.0, 4.0)));
    let field = field.tip("Type it here in full, and press Enter.");
    actions.extend(field.changed().then(|| Action::TypePath(typed.clone())));
    if ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() {
        field.request_focus();
    }
    let first = match prompt.purpose {
        Purpose::Open => ("Open", "Open what is typed above.\nShortcut:  Enter", Answer::Save),
        _ if files::ARE_LASTING && files::is_file(&prompt.completed(Path::new(typed.trim()))) => {
            let tip = "There is such a file already, and what it holds would be replaced.";
            ui.colored_label(theme::of(ui).danger, tip);
            ("Replace", "Save over the file, and lose what it holds.\nShortcut:  Enter", Answer::Save)
        }
        _ => ("Save", "Save to the file named above.\nShortcut:  Enter", Answer::Save),
    };
    choose(ui, &[first, CANCEL]).filter(|answer| *answer != Answer::Save || !typed.trim().is_empty())
}

fn ask(ui: &mut Ui, heading: &str, text: &str) {
    ui.heading(heading);
    ui.label(widgets::clipped(ui, text, 13.5, theme::of(ui).muted, ui.available_width(), 4));
}

/// The first is the one that Enter gives.
fn choose(ui: &mut Ui, answers: &[(&str, &str, Answer)]) -> Option<Answer> {
    ui.add_space(8.0);
    let buttons = |ui: &mut Ui| {
        let mut chosen = None;
        for (index, &(label, tip, answer)) in answers.iter().enumerate() {
            let button = ui.add_sized(vec2(96.0, 26.0), Button::new(label).selected(index == 0)).tip(tip);
            chosen = chosen.or(button.clicked().then_some(answer));
        }
        chosen.or(ui.input(|input| input.key_pressed(Key::Enter)).then_some(answers[0].2))
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 26.0), Layout::right_to_left(Align::Center), buttons).inner
}
