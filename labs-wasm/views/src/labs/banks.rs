//! One warp reads a row, a column or a stride of a tile in shared memory.

use maud::{Markup, html};
use warpsim_model::banks::{self, Tile};
use warpsim_model::{Direction, FULL_MASK, WARP_SIZE};

use crate::arrow::Arrow;
use crate::lab::{Lab, Preset, preset, unknown};
use crate::pictures::{Access, LAST_LANE, Mode, legend};
use crate::settings::{listed_number, not_one_of, number};
use crate::text::choose;
use crate::{controls, tr};

const WIDTHS: [u32; 3] = [4, 8, 16];
const MOST_STRIDE: u32 = 64;
const MOST_PADDING: u32 = 8;
const LAST_INDEX: u32 = Tile::COLUMNS - 1;

const PRESETS: &[Preset] = &[
    preset("row", "A row", "读一行", "pattern=row&padding=0&swizzle=off&width=4"),
    preset("column", "A column", "读一列", "pattern=column&padding=0&swizzle=off&width=4"),
    preset("padded", "Column, padded", "读一列，填充", "pattern=column&padding=1&swizzle=off&width=4"),
    preset("swizzled", "Column, swizzled", "读一列，swizzle", "pattern=column&padding=0&swizzle=on&width=4"),
    preset("stride-2", "Stride 2", "步长 2", "pattern=stride&stride=2&padding=0&swizzle=off&width=4"),
    preset("broadcast", "One word", "同一个字", "pattern=broadcast&padding=0&swizzle=off&width=4"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pattern {
    Row,
    Column,
    Stride,
    Broadcast,
}

impl Pattern {
    const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Stride, Self::Broadcast];

    fn name(self) -> &'static str {
        ["row", "column", "stride", "broadcast"][self as usize]
    }

    fn label(self) -> &'static str {
        choose(["Row", "Column", "Stride", "Broadcast"], ["行", "列", "步长", "广播"])[self as usize]
    }
}

pub struct Banks {
    pattern: Pattern,
    stride: u32,
    /// Which row or column is read.
    index: u32,
    tile: Tile,
    lane: u32,
}

impl Default for Banks {
    fn default() -> Self {
        let tile = Tile { padding: 0, swizzle: false, width: 4 };
        Self { pattern: Pattern::Row, stride: 2, index: 0, tile, lane: 0 }
    }
}

impl Lab for Banks {
    fn presets(&self) -> &'static [Preset] {
        PRESETS
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        match (name, value) {
            ("pattern", _) => {
                let found = Pattern::ALL.into_iter().find(|pattern| pattern.name() == value);
                self.pattern =
                    found.ok_or_else(|| not_one_of(name, value, Pattern::ALL.map(Pattern::name)))?;
            }
            ("stride", _) => self.stride = number(name, value, 0..=MOST_STRIDE)?,
            ("index", _) => self.index = number(name, value, 0..=LAST_INDEX)?,
            ("padding", _) => self.tile.padding = number(name, value, 0..=MOST_PADDING)?,
            ("swizzle", "on" | "off") => self.tile.swizzle = value == "on",
            ("swizzle", _) => return Err(not_one_of(name, value, ["on", "off"])),
            ("width", _) => self.tile.width = listed_number(name, value, &WIDTHS)?,
            ("lane", _) => self.lane = number(name, value, 0..=LAST_LANE)?,
            _ => return Err(unknown(self, name)),
        }
        Ok(())
    }

    fn settings(&self) -> Vec<(&'static str, String)> {
        vec![
            ("pattern", self.pattern.name().to_owned()),
            ("stride", self.stride.to_string()),
            ("index", self.index.to_string()),
            ("padding", self.tile.padding.to_string()),
            ("swizzle", self.swizzle().to_owned()),
            ("width", self.tile.width.to_string()),
            ("lane", self.lane.to_string()),
        ]
    }

    fn press(&mut self, arrow: Arrow) {
        self.lane = arrow.along(self.lane, LAST_LANE);
    }

    fn fields(&self) -> Markup {
        let patterns = Pattern::ALL.map(|pattern| (pattern.name(), pattern.label()));
        let switch = [("off", choose("Off", "关")), ("on", choose("On", "开"))];
        let index = |label| controls::slider("index", label, self.index, 0..=LAST_INDEX, 1);
        html! {
            (controls::choice("pattern", choose("The warp reads", "访问方式"), self.pattern.name(), &patterns))
            @match self.pattern {
                Pattern::Row => (index(choose("Which row", "第几行"))),
                Pattern::Column | Pattern::Broadcast => (index(choose("Which column", "第几列"))),
                Pattern::Stride => (controls::slider(
                    "stride", choose("Stride (elements)", "步长（元素）"), self.stride, 0..=MOST_STRIDE, 1)),
            }
            (controls::slider(
                "padding", choose("Padding (elements)", "填充（元素）"), self.tile.padding, 0..=MOST_PADDING, 1))
            (controls::choice("swizzle", "XOR swizzle", self.swizzle(), &switch))
            (controls::width(self.tile.width, &WIDTHS))
        }
    }

    fn picture(&self, mode: Mode) -> Markup {
        let addresses = std::array::from_fn(|lane| {
            let (row, column) = self.element(lane as u32);
            self.tile.address(row, column)
        });
        let picked = self.lane as usize;
        let access =
            Access { addresses, mask: FULL_MASK, width: self.tile.width, direction: Direction::Load, picked };
        html! {
            div.lab-picture {
                div.lab-beside { (self.code()) (self.tile_map(banks::bank(addresses[picked]))) }
                (access.in_banks(mode))
            }
        }
    }
}

impl Banks {
    fn swizzle(&self) -> &'static str {
        if self.tile.swizzle { "on" } else { "off" }
    }

    /// The row and column that a lane reads.
    fn element(&self, lane: u32) -> (u32, u32) {
        match self.pattern {
            Pattern::Row => (self.index, lane),
            Pattern::Column => (lane, self.index),
            Pattern::Stride => (lane * self.stride / Tile::COLUMNS, lane * self.stride % Tile::COLUMNS),
            Pattern::Broadcast => (0, self.index),
        }
    }

    fn rows(&self) -> u32 {
        (self.element(LAST_LANE).0 + 1).next_multiple_of(Tile::COLUMNS)
    }

    fn code(&self) -> Markup {
        let (index, stride) = (self.index.to_string(), self.stride);
        let (row, column) = match self.pattern {
            Pattern::Row => (index, "lane".to_owned()),
            Pattern::Column => ("lane".to_owned(), index),
            Pattern::Stride => (format!("lane * {stride} / 32"), format!("lane * {stride} % 32")),
            Pattern::Broadcast => ("0".to_owned(), index),
        };
        let element = controls::type_name(self.tile.width);
        html! {
            p.lab-code {
                code { "__shared__ " (element) " tile[" (self.rows()) "][" b { (Tile::COLUMNS + self.tile.padding) } "];" }
                code { "int row = " b { (row) } ";" }
                code { "int col = " b { (column) } ";" }
                code { (element) " x = tile[row][col" @if self.tile.swizzle { b { " ^ (row % 32)" } } "];" }
            }
        }
    }

    /// The tile by row and column, with the elements that are read and all those of one bank.
    fn tile_map(&self, bank: usize) -> Markup {
        let (rows, columns, padding) = (self.rows(), Tile::COLUMNS, self.tile.padding);
        let all = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        let in_bank = all.filter(|&(row, column)| banks::bank(self.tile.address(row, column)) == bank);
        let squares: String = in_bank.map(|(row, column)| format!("M{column} {row}h1v1h-1z")).collect();
        let read = (0..WARP_SIZE as u32).map(|lane| self.element(lane));
        let dots: String = read.map(|(row, column)| format!("M{column}.5 {row}.5h0")).collect();
        let across = (1..rows).map(|row| format!("M0 {row}h{}", columns + padding));
        let rules: String =
            across.chain((1..columns + padding).map(|column| format!("M{column} 0v{rows}"))).collect();
        let label = tr!(
            "The tile: dots mark the elements that the warp reads, and squares those in bank {bank}",
            "tile 示意图：圆点是 warp 读取的元素，方块是位于 bank {bank} 的元素"
        );
        let mut keys = vec![
            ("dot", tr!("read by the warp", "warp 读取的元素")),
            ("same-bank", tr!("in bank {bank}", "位于 bank {bank}")),
        ];
        keys.extend((padding > 0).then(|| ("padding", tr!("padding", "填充"))));
        html! {
            div.tile-map {
                svg viewBox={ "0 0 " (columns + padding) " " (rows) } role="img" aria-label=(label) {
                    rect.padding x=(columns) width=(padding) height=(rows) {}
                    path.same-bank d=(squares) {}
                    path.rules d=(rules) {}
                    path.dots d=(dots) {}
                }
                (legend(&keys))
            }
        }
    }
}
