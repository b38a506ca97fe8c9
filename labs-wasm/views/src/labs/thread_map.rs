//! The thread index lab's picture: one cell a thread, grouped into blocks.

use std::ops::Range;

use maud::{Markup, html};
use warpsim_model::WARP_SIZE;
use warpsim_model::indexing::{Dim3, Launch, volume};

use crate::pictures::{Mode, legend, pickable};
use crate::text::{choose, grouped};
use crate::tr;

/// A large grid is drawn only around the picked block.
const MOST_CELLS: u64 = 1024;
const MOST_BLOCKS: Dim3 = [16, 8, 4];
/// Beyond this many digits an index no longer fits in its cell.
const MOST_LABEL: u64 = 999;

pub struct ThreadMap {
    pub launch: Launch,
    pub size: Dim3,
    pub axes: usize,
    pub picked_block: Dim3,
    pub picked_thread: Dim3,
}

impl ThreadMap {
    pub fn view(&self, mode: Mode) -> Markup {
        let window = self.window();
        let shown = volume(window.each_ref().map(|range| range.end - range.start));
        let all = volume(self.launch.grid);
        let map = if self.axes == 1 { self.line(&window) } else { self.layers(&window) };
        let hint = match self.axes {
            3 => choose(
                "Pick a thread, or use the arrow keys; Page Up and Page Down move along z.",
                "点选一个线程，或使用方向键；Page Up 和 Page Down 沿 z 移动。",
            ),
            _ => choose("Pick a thread, or use the arrow keys.", "点选一个线程，或使用方向键。"),
        };
        html! {
            (pickable(mode, choose("The threads of the grid", "网格中的线程"), hint, map))
            @if shown < all {
                @let all = grouped(all);
                p.lab-hint { (tr!(
                    "Showing {shown} of {all} blocks, around the picked one.",
                    "共 {all} 个线程块，这里只画出所选线程块附近的 {shown} 个。"
                )) }
            }
            (legend(&[
                ("working", tr!("has an element", "有元素可处理")),
                ("idle", tr!("idle", "空闲")),
                ("same-warp", tr!("in the picked thread's warp", "与所选线程同属一个 warp")),
            ]))
        }
    }

    /// The blocks to draw on each axis. It moves a page at a time, so a pick does not shift it.
    fn window(&self) -> [Range<u32>; 3] {
        let mut room = (MOST_CELLS / volume(self.launch.block)) as u32;
        std::array::from_fn(|axis| {
            let side = self.launch.grid[axis];
            let count = side.min(MOST_BLOCKS[axis]).min(room).max(1);
            room /= count;
            let first = self.picked_block[axis] / count * count;
            first..side.min(first + count)
        })
    }

    fn line(&self, window: &[Range<u32>; 3]) -> Markup {
        let threads = self.launch.block[0];
        html! {
            div.thread-line {
                @for block in window[0].clone() {
                    div.thread-block.long[threads as usize >= WARP_SIZE] {
                        span.thread-title { "blockIdx.x = " (block) }
                        div.threads { @for thread in 0..threads { (self.cell([block, 0, 0], [thread, 0, 0])) } }
                    }
                }
            }
        }
    }

    /// One picture for each z, so that a thread sits where its element does.
    fn layers(&self, window: &[Range<u32>; 3]) -> Markup {
        let [width, _, depth] = self.launch.block;
        let style = format!("--blocks:{};--threads:{width}", window[0].len());
        html! {
            div.thread-layers style=(style) {
                @for block_z in window[2].clone() {
                    @for thread_z in 0..depth {
                        div.thread-layer {
                            @if self.axes == 3 { span.thread-title { "z = " (block_z * depth + thread_z) } }
                            @for block_y in window[1].clone() {
                                @for block_x in window[0].clone() { (self.slice([block_x, block_y, block_z], thread_z)) }
                            }
                        }
                    }
                }
            }
        }
    }

    fn slice(&self, block: Dim3, z: u32) -> Markup {
        let [width, height, _] = self.launch.block;
        html! {
            div.thread-block {
                span.thread-title { "(" (block.map(|index| index.to_string())[..self.axes].join(", ")) ")" }
                div.threads { @for y in 0..height { @for x in 0..width { (self.cell(block, [x, y, z])) } } }
            }
        }
    }

    fn cell(&self, block: Dim3, index: Dim3) -> Markup {
        let thread = self.launch.thread(block, index);
        let in_block = block == self.picked_block;
        let same_warp = in_block && thread.warp == self.launch.thread(block, self.picked_thread).warp;
        let element = thread.element(self.size);
        let label = if self.axes == 1 { Some(thread.global[0]) } else { element };
        let place = |[x, y, z]: Dim3| format!("{x}x{y}x{z}");
        html! {
            i.idle[element.is_none()].same-warp[same_warp].picked[in_block && index == self.picked_thread]
                data-apply={ "pick-block=" (place(block)) "&pick-thread=" (place(index)) } {
                @if let Some(label) = label.filter(|&label| label <= MOST_LABEL) { (label) }
            }
        }
    }
}
