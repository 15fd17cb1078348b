//! The menu that chooses a graph's curves and its horizontal axis.

use egui::{Popup, PopupCloseBehavior, Response, ScrollArea, Ui};

use crate::app::Notebook;
use crate::app::editor::EditAction;
use crate::app::input::Action;
use crate::app::panels::widgets::{Tip, caption, switch};
use crate::scene::Instruments;

pub fn show(button: &Response, notebook: &Notebook, index: usize, actions: &mut Vec<Action>) {
    let mut graph = notebook.graphs[index].clone();
    let mut is_removed = false;
    let contents = |ui: &mut Ui| {
        let names = || notebook.instruments.probes.iter().map(|probe| &probe.name);
        caption(ui, "Curves");
        for name in names() {
            let mut is_on = graph.probes.contains(name);
            switch(ui, name, "Draw this curve on the graph, to compare it with the others.", &mut is_on);
            graph.probes.retain(|other| is_on || other != name);
            graph.probes.extend((is_on && !graph.probes.contains(name)).then(|| name.clone()));
        }
        ui.add_space(4.0);
        caption(ui, "Against");
        for name in [None].into_iter().chain(names().cloned().map(Some)) {
            let label = name.clone().unwrap_or("time".to_owned());
            ui.selectable_value(&mut graph.against, name, label).tip("Put this along the horizontal axis.");
        }
        ui.separator();
        is_removed = ui
            .button("Remove this graph")
            .tip("Remove the graph, and stop recording whatever only it needs.")
            .clicked();
        if is_removed {
            ui.close();
        }
    };
    Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(220.0);
        ScrollArea::vertical().max_height(420.0).show(ui, contents);
    });
    let old = &notebook.graphs[index];
    if graph == *old && !is_removed {
        return;
    }
    // A curve against itself would say nothing.
    if graph.against != old.against && graph.probes.len() > 1 {
        graph.probes.retain(|name| Some(name) != graph.against.as_ref());
    }
    graph.probes.retain(|_| !is_removed);
    let mut new = Instruments { graphs: notebook.graphs.clone(), ..(*notebook.instruments).clone() };
    new.graphs[index] = graph;
    new.tidy();
    old.probes.iter().chain(&old.against).filter(|_| is_removed).for_each(|probe| new.drop_if_unused(probe));
    actions.push(Action::Edit(EditAction::Equip(Box::new(new))));
}
