//! A workbench's state, and what each of the reader's actions does to it.

use labs_page::{download, window};
use labs_protocol::{Job, Program, Reply};
use labs_views::text::choose;
use labs_views::tr;
use warpsim::Language;
use wasm_bindgen::prelude::*;
use web_sys::Url;
use web_sys::js_sys::Math;

use crate::annotations::annotations;
use crate::download::single_file;
use crate::glue::{Editor, Simulator, Store, Tools};
use crate::places::page_address;
use crate::run::{Recording, Run, State, editor_line};
use crate::share;
use crate::subject::{Kind, Subject};

pub struct Workbench {
    pub subject: Subject,
    /// As it is now, in the editor and the options.
    pub program: Program,
    pub run: Option<Run>,
    pub tab: Tab,
    pub options_open: bool,
    pub plain_editor: bool,
    /// Whether the last edit reached storage.
    pub saved: bool,
    pub notice: Option<Notice>,
    /// Texts that Reset, an example or an opened file replaced, oldest first.
    pub replaced: Vec<String>,
    pub editor: Editor,
    simulator: Simulator,
    store: Store,
    tools: Tools,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Output,
    Profile,
    Step,
    Roofline,
    Timeline,
}

impl Tab {
    pub const ALL: [Self; 5] = [Self::Output, Self::Profile, Self::Step, Self::Roofline, Self::Timeline];
}

pub enum Notice {
    Information(String),
    Refusal(String),
    Link(String),
}

impl Workbench {
    pub fn new(subject: Subject, editor: Editor, simulator: Simulator, store: Store, tools: Tools) -> Self {
        let mut program = subject.original.clone();
        program.source = store.draft(&subject.draft_name).unwrap_or(program.source);
        editor.set_text(&program.source);
        editor.go_to_line(subject.first_line);
        let notice = match &subject.kind {
            Kind::Playground { link: Some(Err(cause)), .. } => Some(Notice::Refusal(cause.clone())),
            Kind::Playground { link: Some(Ok(())), .. } => Some(Notice::Information(tr!(
                "This program came from a link. It runs only when you press Run.",
                "这个程序来自一个链接，只有按下“运行”才会执行。"
            ))),
            _ => None,
        };
        Self {
            subject,
            program,
            run: None,
            tab: Tab::Output,
            options_open: false,
            plain_editor: false,
            saved: true,
            notice,
            replaced: Vec::new(),
            editor,
            simulator,
            store,
            tools,
        }
    }

    pub fn is_edited(&self) -> bool {
        !self.program.source.lines().eq(self.subject.original.source.lines())
    }

    pub fn is_busy(&self) -> bool {
        self.run.as_ref().is_some_and(Run::is_busy)
    }

    /// Takes the editor's text and saves it.
    pub fn edit(&mut self) {
        self.program.source = self.editor.text();
        self.saved = if self.is_edited() {
            self.store.save_draft(&self.subject.draft_name, &self.program.source)
        } else {
            self.store.remove_draft(&self.subject.draft_name);
            true
        };
    }

    /// Follows another editor of the same draft, in this tab or another. Says whether the text changed.
    pub fn follow_draft(&mut self) -> bool {
        let stored = self.store.draft(&self.subject.draft_name);
        let changed = stored.as_ref().map_or(self.is_edited(), |source| *source != self.program.source);
        if changed {
            self.program.source = stored.unwrap_or_else(|| self.subject.original.source.clone());
            self.editor.set_text(&self.program.source);
        }
        changed
    }

    /// Replaces the text in a way that [`Self::undo`] takes back.
    pub fn replace(&mut self, text: &str) {
        self.replaced.push(self.program.source.clone());
        self.show_text(text);
    }

    pub fn undo(&mut self) {
        if let Some(text) = self.replaced.pop() {
            self.show_text(&text);
        }
    }

    fn show_text(&mut self, text: &str) {
        self.editor.set_text(text);
        self.editor.annotate(&annotations(None));
        self.editor.go_to_line(1);
        self.notice = None;
        self.edit();
    }

    pub fn choose_example(&mut self, index: usize) {
        if let Kind::Playground { examples, .. } = &self.subject.kind
            && let Some(source) = examples.get(index).map(|example| example.source.clone())
        {
            self.replace(&source);
        }
    }

    pub fn start(&mut self) {
        if self.subject.as_exercise().is_some() {
            // New data each time, so that an answer cannot be fitted to one set.
            self.program.seed = (Math::random() * f64::from(u32::MAX)) as u64;
        }
        self.run = Some(Run::begin(self.program.clone(), self.run.take()));
        self.notice = None;
        self.editor.annotate(&annotations(None));
        self.send_job();
    }

    /// Repeats the last run, recording the stepper's warp.
    pub fn record(&mut self) {
        if let Some(run) = self.run.as_mut().filter(|run| run.report().is_some()) {
            run.stepper.recording = Recording::Pending;
            self.send_job();
        }
    }

    fn send_job(&self) {
        let Some(run) = &self.run else { return };
        let job = Job {
            program: run.program.clone(),
            exercise: self.subject.as_exercise().cloned(),
            language: choose(Language::English, Language::Chinese),
            follow: matches!(run.stepper.recording, Recording::Pending).then_some(run.stepper.warp),
        };
        self.simulator.start(&serde_json::to_string(&job).unwrap_throw());
    }

    pub fn stop(&mut self) {
        self.simulator.stop();
        if let Some(run) = self.run.as_mut().filter(|run| run.is_busy()) {
            run.stop();
        }
    }

    pub fn receive(&mut self, json: &str) {
        let Some(run) = &mut self.run else { return };
        let was_running = matches!(run.state, State::Running(_));
        run.receive(serde_json::from_str(json).unwrap_or_else(|error| Reply::Panicked(error.to_string())));
        if run.is_busy() {
            return;
        }
        self.simulator.stop();
        if !was_running {
            return;
        }
        if run.program.source == self.program.source {
            self.editor.annotate(&annotations(run.report()));
        }
        if let (State::Checked(verdict), Some(exercise)) = (&run.state, self.subject.as_exercise())
            && verdict.passed
        {
            self.store.set_solved(&exercise.name);
        }
        if run.report().is_none_or(|report| report.launches.is_empty()) {
            self.tab = Tab::Output;
        } else if self.tab == Tab::Step {
            self.record();
        }
    }

    pub fn show_tab(&mut self, tab: Tab) {
        self.tab = tab;
        if tab == Tab::Step
            && self.run.as_ref().is_some_and(|run| matches!(run.stepper.recording, Recording::Absent))
        {
            self.record();
        }
    }

    /// The line that the open tab is about, or else those that the lesson marked.
    pub fn marked_lines(&self) -> Vec<u32> {
        let run = self.run.as_ref().filter(|run| run.program.source == self.program.source);
        let line = run.and_then(|run| match self.tab {
            Tab::Profile => run.pick.line,
            Tab::Step => editor_line(run.stepper.trace()?.steps.get(run.stepper.step)?),
            _ => None,
        });
        match line {
            Some(line) => vec![line],
            None if self.is_edited() => Vec::new(),
            None => self.subject.marked_lines.clone(),
        }
    }

    /// What Download saves and Share sends: for an exercise, the answer with its driver.
    fn whole_program(&self) -> Program {
        match self.subject.as_exercise() {
            Some(exercise) => Program::new(exercise.standalone(&self.program.source)),
            None => self.program.clone(),
        }
    }

    pub fn download(&self) {
        download(&self.subject.file_name, &single_file(&self.whole_program()));
    }

    pub fn share(&mut self) {
        let address = page_address("playground.html") + &share::encode(&self.whole_program());
        let link =
            Url::new_with_base(&address, &window().location().href().unwrap_throw()).unwrap_throw().href();
        self.tools.copy(&link);
        self.notice = Some(Notice::Link(link));
    }
}
