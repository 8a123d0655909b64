// SPDX-License-Identifier: GPL-2.0
// The same for Rust's containers.
use std::collections::HashMap;

pub struct Item { pub id: u64, pub quantity: u64 }
pub struct Shop { items: Vec<Item>, name: String, by_id: HashMap<u64, Item>, best: Box<Item> }

#[no_mangle] pub fn element(shop: &Shop, i: usize) -> u64 { shop.items[i].quantity }
#[no_mangle] pub fn letter(shop: &Shop, i: usize) -> u8 { shop.name.as_bytes()[i] }
#[no_mangle] pub fn in_hash(shop: &Shop) -> u64 { shop.by_id.values().map(|i| i.quantity).sum() }
#[no_mangle] pub fn boxed(shop: &Shop) -> u64 { shop.best.id }

pub struct Graph<E> { pub nodes: Vec<u32>, edges: Vec<E> }
#[no_mangle] pub fn generic(graph: &Graph<Item>, i: usize) -> u64 { graph.edges[i].id }
