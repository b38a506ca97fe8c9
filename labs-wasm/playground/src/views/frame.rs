//! Around the editor: the toolbar, the options and the notices.

use labs_protocol::Program;
use labs_views::text::choose;
use maud::{Markup, html};
use warpsim_model::ARCHITECTURES;

use super::results;
use crate::controls::{Action, Field};
use crate::subject::Kind;
use crate::workbench::{Notice, Workbench};

/// The frame with only the editor's place, so that the editor exists before the first drawing.
pub fn skeleton() -> Markup {
    layout(html! {}, html! {}, html! {})
}

pub fn workbench(bench: &Workbench) -> Markup {
    let above = html! {
        (toolbar(bench))
        div.workbench-notice role="status" { @if let Some(shown) = &bench.notice { (notice(shown)) } }
        @if bench.options_open { (options(&bench.program)) }
    };
    layout(above, footer(bench), results::view(bench))
}

fn layout(above: Markup, below: Markup, results: Markup) -> Markup {
    html! {
        div.workbench-top { (above) }
        div.workbench-panes {
            div.workbench-source { div.workbench-editor data-keep {} (below) }
            div.workbench-results { (results) }
        }
    }
}

fn button(action: Action, label: &str, hidden: bool) -> Markup {
    html! { button.button.quiet type="button" data-do=(action) hidden[hidden] { (label) } }
}

fn toolbar(bench: &Workbench) -> Markup {
    let is_exercise = bench.subject.as_exercise().is_some();
    let main = match (bench.is_busy(), is_exercise) {
        (true, _) => choose("Stop", "停止"),
        (false, true) => choose("Check", "检查"),
        (false, false) => choose("Run", "运行"),
    };
    html! {
        div.workbench-bar {
            button.button.primary.stop[bench.is_busy()] type="button" data-do=(Action::Run) { (main) }
            (button(Action::Reset, choose("Reset", "重置"), !bench.is_edited()))
            (button(Action::Undo, choose("Undo", "撤销"), bench.replaced.is_empty()))
            span.workbench-gap {}
            @if let Kind::Playground { examples, .. } = &bench.subject.kind {
                @let shown = examples.iter().position(|example| example.source == bench.program.source);
                select data-field=(Field::Example) aria-label=(choose("Examples", "示例")) {
                    option value="" selected[shown.is_none()] { (choose("Examples…", "示例…")) }
                    @for (index, example) in examples.iter().enumerate() {
                        option value=(index) selected[shown == Some(index)] { (example.title) }
                    }
                }
                label.button.quiet {
                    (choose("Open", "打开"))
                    input.visually-hidden type="file" data-field=(Field::File) accept=".cu,.cuh,.cpp,.cc,.c,.h,.txt";
                }
            }
            @if !is_exercise {
                button.button.quiet type="button" data-do=(Action::Options) aria-expanded=(bench.options_open) { (choose("Options", "选项")) }
            }
            (button(Action::Download, choose("Download", "下载"), false))
            (button(Action::Share, choose("Share", "分享"), false))
            (button(Action::Close, choose("Close", "收起"), matches!(bench.subject.kind, Kind::Playground { .. })))
        }
    }
}

fn notice(notice: &Notice) -> Markup {
    html! {
        @match notice {
            Notice::Information(text) => p { (text) },
            Notice::Refusal(text) => p.refused { (text) },
            Notice::Link(link) => label {
                (choose(
                    "This link holds the program as it is now. It has been copied, if your browser allows that.",
                    "这个链接包含程序当前的内容。如果浏览器允许，它已被复制到剪贴板。",
                ))
                input type="text" readonly data-share-link value=(link);
            },
        }
    }
}

fn options(program: &Program) -> Markup {
    let text = |field: Field, label: &str, value: &str, example: &str| {
        html! {
            label.lab-field {
                span.lab-label { (label) }
                input type="text" data-field=(field) value=(value) placeholder=(example) spellcheck="false" autocapitalize="off";
            }
        }
    };
    html! {
        div.workbench-options.lab-fields {
            (text(Field::Arguments, choose("Arguments", "命令行参数"), &program.arguments, "1024 8"))
            (text(Field::Defines, choose("Macros", "宏定义"), &program.defines, "TILE=16 DEBUG"))
            label.lab-field {
                span.lab-label { (choose("Architecture", "架构")) }
                select data-field=(Field::Architecture) {
                    @for architecture in &ARCHITECTURES {
                        option value=(architecture.sm) selected[architecture.sm == program.architecture] {
                            "sm_" (architecture.sm) " · " (architecture.name)
                        }
                    }
                }
            }
            label.lab-field {
                span.lab-label { (choose("Seed for the order of blocks and warps", "线程块与 warp 执行顺序的种子")) }
                input type="number" min="0" data-field=(Field::Seed) value=(program.seed);
            }
            label.lab-field.lab-wide {
                span.lab-label { (choose("Standard input", "标准输入")) }
                textarea rows="2" data-field=(Field::Input) spellcheck="false" { (program.input) }
            }
        }
    }
}

fn footer(bench: &Workbench) -> Markup {
    let keys = if bench.plain_editor {
        choose(
            "Ctrl+Enter runs. Plain text area: the full editor is not available.",
            "Ctrl+Enter 运行。完整编辑器不可用，当前是纯文本框。",
        )
    } else {
        choose(
            "Ctrl+Enter runs. Esc, then Tab, leaves the editor.",
            "Ctrl+Enter 运行；先按 Esc 再按 Tab 可离开编辑器。",
        )
    };
    html! {
        p.workbench-foot {
            span { (keys) }
            span.workbench-draft.refused[!bench.saved] {
                @if !bench.saved {
                    (choose("Not saved: download it to keep it", "未能保存，如需保留请下载"))
                } @else if bench.is_edited() {
                    (choose("Your draft, saved", "你的草稿，已保存"))
                }
            }
        }
    }
}
