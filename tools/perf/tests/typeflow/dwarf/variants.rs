// SPDX-License-Identifier: GPL-2.0
// Rust's enums, reordered fields and modules.
#![no_std]

pub mod net {
    pub struct Packet {
        pub flag: u8,
        pub length: u64,
    }

    pub enum Shape {
        Circle { radius: u32 },
        Line { length: u64 },
    }

    #[no_mangle]
    pub fn variants(packet: &Packet, shape: &Shape) -> u64 {
        match shape {
            Shape::Circle { radius } => *radius as u64 ^ packet.flag as u64,
            Shape::Line { length } => length ^ packet.length,
        }
    }
}
