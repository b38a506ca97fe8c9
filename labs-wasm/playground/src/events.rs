//! Puts a workbench in the page and turns the page's events into its actions.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use labs_page::{
    append_div, find, focus, listen, patch, plain_key, read_chosen_file, set_attribute, target_attribute,
    target_value, window,
};
use labs_views::pictures::LAST_LANE;
use labs_views::text::choose;
use labs_views::{Arrow, tr};
use wasm_bindgen::prelude::*;
use web_sys::{CustomEvent, Element, Event};

use crate::controls::{Action, Field};
use crate::glue::{Store, Tools};
use crate::subject::{Kind, Subject};
use crate::workbench::{Notice, Tab, Workbench};
use crate::{share, views};

const MOST_FILE_MIB: usize = 1;

/// Returns `Some` if the workbench needs redrawing.
type Handler = fn(&Rc<Mounted>, &mut Workbench, &Event) -> Option<()>;

/// The browser's events, then the editor's, then the simulator's.
const HANDLERS: [(&str, Handler); 9] = [
    ("click", |mounted, bench, event| {
        // The labs' pictures say `data-apply`.
        let written = target_attribute(event, "data-do").or_else(|| target_attribute(event, "data-apply"))?;
        let (action, number) = Action::parse(&written)?;
        mounted.act(bench, action, number)
    }),
    ("input", |_, bench, event| set_field(bench, field(event)?, target_value(event)?)),
    ("change", Mounted::change),
    ("keydown", |mounted, bench, event| mounted.key(bench, event)),
    ("edit", |_, bench, _| {
        bench.edit();
        Some(())
    }),
    ("run", |_, bench, _| {
        bench.start();
        Some(())
    }),
    ("pick-line", |mounted, bench, event| mounted.act(bench, Action::Line, detail(event)?.parse().ok()?)),
    ("editor-kind", |_, bench, event| detail(event).map(|kind| bench.plain_editor = kind == "plain")),
    ("reply", |_, bench, event| detail(event).map(|reply| bench.receive(&reply))),
];

struct Mounted {
    /// The listing, exercise or playground.
    owner: Element,
    root: Element,
    bench: RefCell<Workbench>,
    marked_lines: RefCell<Vec<u32>>,
    /// A selector for what should have the focus after the next redraw.
    next_focus: Cell<Option<&'static str>>,
}

thread_local! {
    static MOUNTED: RefCell<Vec<Rc<Mounted>>> = RefCell::default();
}

pub fn open(owner: &Element, store: Store, intent: &str, tools: Tools) {
    set_attribute(owner, "data-workbench", "open");
    let known = MOUNTED.with_borrow(|all| all.iter().find(|mounted| mounted.owner == *owner).cloned());
    let mounted = known.unwrap_or_else(|| mount(owner, store, tools));
    mounted.update(|bench| {
        match intent {
            "run" => {
                bench.start();
                mounted.next_focus.set(Some("[data-do=run]"));
            }
            "edit" => bench.editor.focus(),
            _ => {}
        }
        Some(())
    });
}

fn mount(owner: &Element, store: Store, tools: Tools) -> Rc<Mounted> {
    let subject = Subject::read(owner);
    let root = append_div(&find(owner, ".exercise-work").unwrap_or_else(|| owner.clone()), "workbench");
    patch(&root, &views::skeleton());
    let host = find(&root, ".workbench-editor").unwrap_throw();
    let (editor, simulator) =
        (tools.editor(&host, choose("CUDA source code", "CUDA 源代码")), tools.simulator(&root));
    if matches!(subject.kind, Kind::Playground { .. }) {
        listen(&window(), "hashchange", |_| reload_for_link());
    }
    let bench = RefCell::new(Workbench::new(subject, editor, simulator, store.clone(), tools));
    let mounted = Rc::new(Mounted {
        owner: owner.clone(),
        root,
        bench,
        marked_lines: RefCell::default(),
        next_focus: Cell::new(None),
    });
    for (name, handle) in HANDLERS {
        let listener = mounted.clone();
        listen(&mounted.root, name, move |event| listener.update(|bench| handle(&listener, bench, &event)));
    }
    let follower = mounted.clone();
    let follow = move || follower.update(|bench| bench.follow_draft().then_some(()));
    store.subscribe(&Closure::<dyn Fn()>::new(follow).into_js_value());
    MOUNTED.with_borrow_mut(|all| all.push(mounted.clone()));
    mounted
}

/// A link pasted over the playground's own address changes only the fragment, and loads nothing.
fn reload_for_link() {
    let location = window().location();
    if location.hash().is_ok_and(|fragment| share::is_link(&fragment)) {
        location.reload().unwrap_throw();
    }
}

impl Mounted {
    /// Redraws if `change` returns `Some`. An event that the workbench caused itself is ignored.
    fn update(&self, change: impl FnOnce(&mut Workbench) -> Option<()>) {
        let Ok(mut bench) = self.bench.try_borrow_mut() else { return };
        if change(&mut bench).is_none() {
            return;
        }
        patch(&self.root, &views::workbench(&bench));
        let lines = bench.marked_lines();
        if self.marked_lines.replace(lines.clone()) != lines {
            bench.editor.mark_lines(&lines);
        }
        if let Some(selector) = self.next_focus.take() {
            focus(&self.root, selector);
        }
    }

    fn act(&self, bench: &mut Workbench, action: Action, number: usize) -> Option<()> {
        match action {
            Action::Run if bench.is_busy() => bench.stop(),
            Action::Run => bench.start(),
            Action::Reset => {
                bench.replace(&bench.subject.original.source.clone());
                self.next_focus.set(Some("[data-do=undo]"));
            }
            Action::Undo => {
                bench.undo();
                bench.editor.focus();
            }
            Action::Download => bench.download(),
            Action::Share => bench.share(),
            Action::Options => bench.options_open = !bench.options_open,
            Action::Close => {
                bench.stop();
                set_attribute(&self.owner, "data-workbench", "closed");
                focus(&self.owner, "[data-open=edit]");
            }
            Action::SaveOutput => labs_page::download("output.txt", &bench.run.as_ref()?.output),
            Action::Tab => bench.show_tab(*Tab::ALL.get(number)?),
            Action::Record => bench.record(),
            Action::Go => {
                bench.editor.go_to_line(number as u32);
                bench.editor.focus();
            }
            Action::Line => {
                bench.run.as_mut()?.pick_line(number as u32);
                bench.tab = Tab::Profile;
            }
            Action::Kernel => {
                bench.run.as_mut()?.pick_kernel(number);
                bench.tab = Tab::Profile;
                self.next_focus.set(Some("[data-do^=kernel][aria-pressed=true]"));
            }
            Action::Sample => bench.run.as_mut()?.pick.sample = Some(number),
            Action::Lane => bench.run.as_mut()?.pick.lane = number,
            Action::Step => bench.run.as_mut()?.stepper.step = number,
        }
        Some(())
    }

    /// For what is costly to do on each keystroke.
    fn change(self: &Rc<Self>, bench: &mut Workbench, event: &Event) -> Option<()> {
        match field(event)? {
            Field::Example => bench.choose_example(target_value(event)?.parse().ok()?),
            Field::Launch | Field::Block | Field::Warp => bench.record(),
            Field::File => {
                let mounted = self.clone();
                read_chosen_file(event, MOST_FILE_MIB << 20, move |name, bytes| {
                    mounted.update(|bench| {
                        open_file(bench, &name, bytes);
                        Some(())
                    });
                });
            }
            _ => return None,
        }
        Some(())
    }

    fn key(&self, bench: &mut Workbench, event: &Event) -> Option<()> {
        let arrow = Arrow::from_key(&plain_key(event)?)?;
        if target_attribute(event, "data-tabs").is_some() {
            bench.show_tab(Tab::ALL[arrow.along(bench.tab as u32, Tab::ALL.len() as u32 - 1) as usize]);
            self.next_focus.set(Some("[role=tab][aria-selected=true]"));
        } else {
            target_attribute(event, "data-arrows")?;
            let pick = &mut bench.run.as_mut()?.pick;
            pick.lane = arrow.along(pick.lane as u32, LAST_LANE) as usize;
        }
        event.prevent_default();
        Some(())
    }
}

fn field(event: &Event) -> Option<Field> {
    target_attribute(event, "data-field")?.parse().ok()
}

fn detail(event: &Event) -> Option<String> {
    event.dyn_ref::<CustomEvent>()?.detail().as_string()
}

fn set_field(bench: &mut Workbench, field: Field, value: String) -> Option<()> {
    match field {
        Field::Arguments => bench.program.arguments = value,
        Field::Defines => bench.program.defines = value,
        Field::Input => bench.program.input = value,
        Field::Seed => bench.program.seed = value.parse().ok()?,
        Field::Architecture => bench.program.architecture = value.parse().ok()?,
        Field::Step => bench.run.as_mut()?.stepper.step = value.parse().ok()?,
        Field::Launch => {
            let launch = value.parse().ok()?;
            bench.run.as_mut()?.stepper.warp = labs_protocol::Warp { launch, block: 0, warp: 0 };
        }
        Field::Block => bench.run.as_mut()?.stepper.warp.block = value.parse().ok()?,
        Field::Warp => bench.run.as_mut()?.stepper.warp.warp = value.parse().ok()?,
        Field::Example | Field::File => return None,
    }
    Some(())
}

fn open_file(bench: &mut Workbench, name: &str, bytes: Option<Vec<u8>>) {
    let refusal = match bytes {
        None => tr!(
            "{name} cannot be read, or is over {MOST_FILE_MIB} MiB. Your text is unchanged.",
            "无法读取 {name}，或者它超过了 {MOST_FILE_MIB} MiB。你的代码未作改动。"
        ),
        Some(bytes) if bytes.contains(&0) => tr!(
            "{name} is not UTF-8 text. Your text is unchanged.",
            "{name} 不是 UTF-8 文本。你的代码未作改动。"
        ),
        Some(bytes) => {
            bench.replace(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'));
            if str::from_utf8(&bytes).is_ok() {
                return;
            }
            tr!(
                "Some of {name} is not UTF-8, and shows as “�”. Save it as UTF-8 to keep those characters.",
                "{name} 中有些内容不是 UTF-8 编码，已显示为“�”。如需保留这些字符，请先另存为 UTF-8。"
            )
        }
    };
    bench.notice = Some(Notice::Refusal(refusal));
}
