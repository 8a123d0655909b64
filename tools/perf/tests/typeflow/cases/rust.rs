// SPDX-License-Identifier: GPL-2.0
// Rust: reordered members, fat pointers, enums and the standard library's owners.
#![allow(dead_code)]

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::Arc;

pub struct Item { flag: u8, id: u64, quantity: u64, kind: u16, price: f64 }
pub enum Shape { Circle { radius: u32 }, Rect { width: u64, height: u64 }, Empty }
pub struct Node { value: u64, next: Option<Box<Node>> }
pub struct Book { count: u64, items: Vec<Item>, recent: &'static [Item], best: Option<Item> }
pub struct Counters { rx: AtomicU64, tx: AtomicU64 }
pub struct Packet<T: ?Sized> { length: u64, body: T }
pub static TOTALS: Counters = Counters { rx: AtomicU64::new(0), tx: AtomicU64::new(0) };

// => Item.quantity
#[no_mangle] pub fn by_reference(item: &Item) -> u64 { item.quantity }
// => Item.flag, Item.kind
#[no_mangle] pub fn reordered(item: &Item) -> u16 { item.flag as u16 + item.kind }
// => *.radius, *.height, ?Shape.discriminant, ?Shape.Rect
#[no_mangle] pub fn variants(shape: &Shape) -> u64 {
    match shape {
        Shape::Circle { radius } => *radius as u64 * 3,
        Shape::Rect { width, height } => width * height,
        Shape::Empty => 0,
    }
}
// => Item.quantity, !Item.id
#[no_mangle] pub fn slice_sum(items: &[Item]) -> u64 { items.iter().map(|i| i.quantity).sum() }
// => Item.quantity, !Item.id
#[no_mangle] pub fn slice_loop(items: &mut [Item]) { for item in items { item.quantity += 1 } }
// => Item.quantity
#[no_mangle] pub fn slice_index(items: &[Item], i: usize) -> u64 { items[i].quantity }
// => Book.recent, Item.quantity
#[no_mangle] pub fn slice_member(book: &Book, i: usize) -> u64 { book.recent[i].quantity }
// => Packet.length
#[no_mangle] pub fn unsized_tail(packet: &Packet<[u8]>) -> u64 { packet.length + 9 }
// => Book.items, Item.quantity
#[no_mangle] pub fn vec_index(book: &Book, i: usize) -> u64 { book.items[i].quantity }
// => Item.flag, !/^u8/, ?Book.items, ?Book.count, ?Item.id, ?Item.price, ?Item.kind, ?Item.quantity
#[no_mangle] pub fn vec_push(book: &mut Book) {
    book.items.push(Item { flag: 1, id: 2, quantity: book.count, kind: 3, price: 1.0 })
}
// => Book.best, *.quantity
#[no_mangle] pub fn in_option(book: &Book) -> u64 { book.best.as_ref().map_or(0, |i| i.quantity) }
// => Node.value, Node.next
#[no_mangle] pub fn box_list(mut node: &Node) -> u64 {
    let mut sum = 0;
    loop {
        sum += node.value;
        match &node.next { Some(next) => node = next, None => return sum }
    }
}
// => ArcInner.data.tx, ?Arc
#[no_mangle] pub fn in_arc(counters: &Arc<Counters>) { counters.tx.fetch_add(1, Relaxed); }
// => /ArcInner<\[u64\]> .*\(data|^u64/, !*.strong, !*.weak, ?Arc
#[no_mangle] pub fn in_arc_slice(slice: &Arc<[u64]>) -> u64 { slice.get(2048).map_or(0, |n| n + 3) }
// The table's control bytes lie just past its last bucket.
// => *.quantity, !/Item.*__0/, ?HashMap, ?/m128|Tag|u8|Group/
#[no_mangle] pub fn map_values(map: &HashMap<u64, Item>) -> u64 { map.values().map(|i| i.quantity).sum() }
#[no_mangle] #[inline(never)] pub fn find(items: &mut [Item]) -> Option<&mut Item> { items.iter_mut().find(|i| i.id == 7) }
// => Item.quantity
#[no_mangle] pub fn found(items: &mut [Item], n: &u64) { find(items).unwrap().quantity += 5; std::hint::black_box(n); }
// => Counters.tx, $TOTALS
#[no_mangle] pub fn in_static() { TOTALS.tx.fetch_add(1, Relaxed); }

pub mod net {
    pub struct Stats { pub rx: u64, pub tx: u64 }
    // => net::Stats.tx
    #[no_mangle] pub fn in_module(stats: &Stats) -> u64 { stats.tx + 1 }
}

pub mod disk {
    pub struct Stats { pub reads: u64, pub writes: u64 }
    // => disk::Stats.writes
    #[no_mangle] pub fn same_name(stats: &Stats) -> u64 { stats.writes + 2 }
}
pub struct Erased<T> { bytes: *const u8, marker: std::marker::PhantomData<T> }
// => Erased.bytes, Item.quantity
#[no_mangle] pub unsafe fn erased(owner: &Erased<Item>) -> u64 { (*(owner.bytes as *const Item)).quantity }
