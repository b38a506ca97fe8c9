//! One warp reads `data[offset + lane * stride]` from global memory.

use maud::{Markup, html};
use warpsim_model::{Direction, FULL_MASK, sectors};

use crate::arrow::Arrow;
use crate::controls;
use crate::lab::{Lab, Preset, preset, unknown};
use crate::pictures::{Access, LAST_LANE, Mode};
use crate::settings::{listed_number, number};
use crate::text::choose;

const WIDTHS: [u32; 5] = [1, 2, 4, 8, 16];
const MOST_STRIDE: u32 = 64;
const MOST_OFFSET: u32 = 32;

const PRESETS: &[Preset] = &[
    preset("sequential", "Sequential", "连续访问", "stride=1&offset=0&width=4"),
    preset("misaligned", "Misaligned", "未对齐", "stride=1&offset=1&width=4"),
    preset("stride-2", "Stride 2", "步长 2", "stride=2&offset=0&width=4"),
    preset("stride-8", "Stride 8", "步长 8", "stride=8&offset=0&width=4"),
    preset("struct-field", "x of {x, y, z}", "{x, y, z} 中的 x", "stride=3&offset=0&width=4"),
    preset("float4", "Wide load", "宽读取", "stride=1&offset=0&width=16"),
    preset("broadcast", "One address", "同一地址", "stride=0&offset=0&width=4"),
];

#[derive(Default)]
pub struct Coalescing {
    stride: u32,
    offset: u32,
    width: u32,
    lane: u32,
}

impl Lab for Coalescing {
    fn presets(&self) -> &'static [Preset] {
        PRESETS
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        match name {
            "stride" => self.stride = number(name, value, 0..=MOST_STRIDE)?,
            "offset" => self.offset = number(name, value, 0..=MOST_OFFSET)?,
            "width" => self.width = listed_number(name, value, &WIDTHS)?,
            "lane" => self.lane = number(name, value, 0..=LAST_LANE)?,
            _ => return Err(unknown(self, name)),
        }
        Ok(())
    }

    fn settings(&self) -> Vec<(&'static str, String)> {
        [("stride", self.stride), ("offset", self.offset), ("width", self.width), ("lane", self.lane)]
            .map(|(name, value)| (name, value.to_string()))
            .into()
    }

    fn press(&mut self, arrow: Arrow) {
        self.lane = arrow.along(self.lane, LAST_LANE);
    }

    fn fields(&self) -> Markup {
        html! {
            (controls::slider("stride", choose("Stride (elements)", "步长（元素）"), self.stride, 0..=MOST_STRIDE, 1))
            (controls::slider("offset", choose("Offset (elements)", "偏移（元素）"), self.offset, 0..=MOST_OFFSET, 1))
            (controls::width(self.width, &WIDTHS))
        }
    }

    fn picture(&self, mode: Mode) -> Markup {
        let access = Access {
            addresses: sectors::strided(self.stride, self.offset, self.width),
            mask: FULL_MASK,
            width: self.width,
            direction: Direction::Load,
            picked: self.lane as usize,
        };
        html! {
            div.lab-picture {
                p.lab-code { code {
                    (controls::type_name(self.width)) " x = data["
                    @if self.offset > 0 { b { (self.offset) } " + " }
                    "lane * " b { (self.stride) } "];"
                } }
                (access.in_sectors(mode))
            }
        }
    }
}
