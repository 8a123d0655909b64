// SPDX-License-Identifier: GPL-2.0
// A future keeps the variables that live across an await in one of its numbered states.
use std::future::{pending, Future};
use std::hint::black_box;

pub async fn count(start: u64) -> u64 {
    let total = black_box(start);
    pending::<()>().await;
    black_box(&total);
    total
}

#[no_mangle]
pub fn boxed(start: u64) -> Box<dyn Future<Output = u64>> {
    Box::new(count(start))
}
