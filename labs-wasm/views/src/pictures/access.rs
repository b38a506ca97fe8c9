//! One warp's request to memory, and what its two pictures share.

use maud::{Markup, html};
use warpsim_model::{Direction, WARP_SIZE, lanes};

use super::parts::{Mode, pickable};
use crate::text::choose;
use crate::tr;

/// The highest lane of a warp.
pub const LAST_LANE: u32 = WARP_SIZE as u32 - 1;

/// A picture with more rows than this draws them shorter.
pub(super) const MOST_TALL_ROWS: u32 = 8;

/// One request by one warp. A click on a lane applies `lane=N`.
pub struct Access {
    /// In bytes.
    pub addresses: [u64; WARP_SIZE],
    pub mask: u32,
    pub width: u32,
    pub direction: Direction,
    /// The lane whose arithmetic is spelled out.
    pub picked: usize,
}

impl Access {
    fn is_active(&self, lane: usize) -> bool {
        self.mask >> lane & 1 == 1
    }

    /// The mask of the active lanes that pass `test`.
    pub(super) fn lanes_where(&self, test: impl Fn(usize) -> bool) -> u32 {
        lanes(self.mask).filter(|&lane| test(lane)).fold(0, |mask, lane| mask | 1 << lane)
    }

    /// One cell for each different address among `among`, placed by `style`.
    pub(super) fn cells(&self, among: u32, style: impl Fn(u64) -> String) -> Markup {
        html! {
            @for lane in lanes(among) {
                @let sharers = among & self.lanes_where(|other| self.addresses[other] == self.addresses[lane]);
                @if sharers.trailing_zeros() as usize == lane {
                    i.picked[sharers >> self.picked & 1 == 1] style=(style(self.addresses[lane]))
                        data-apply={ "lane=" (lane) } {
                        (lane) @if sharers.count_ones() > 1 { "+" }
                    }
                }
            }
        }
    }

    /// The warp's lanes above `memory`, and a sentence on the picked lane.
    pub(super) fn with_lanes(&self, mode: Mode, title: &str, memory: Markup, sentence: String) -> Markup {
        let picked = self.picked;
        let picture = html! {
            p.lab-heading { (choose("The warp's 32 lanes", "warp 的 32 个 lane")) }
            div.lanes {
                @for lane in 0..WARP_SIZE {
                    i.idle[!self.is_active(lane)].picked[lane == picked] data-apply={ "lane=" (lane) } { (lane) }
                }
            }
            p.lab-heading { (title) }
            (memory)
        };
        html! {
            (pickable(mode, title, choose("Pick a lane, or use the arrow keys.", "点选一个 lane，或使用方向键。"), picture))
            p.lab-sentence aria-live="polite" data-figure="lane" {
                @if self.is_active(picked) { (sentence) } @else {
                    (tr!("Lane {picked} takes no part in this request.", "lane {picked} 没有参与这次请求。"))
                }
            }
        }
    }
}
