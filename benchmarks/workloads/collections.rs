//! Generic code that keeps rustc's front end and LLVM busy for some seconds.
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, VecDeque};
use std::{fmt::Debug, hash::Hash, sync::mpsc, thread};

fn shuffle<T: Clone + Debug + Hash + Ord + Send + 'static>(make: fn(u32) -> T) {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || (0..99).for_each(|n| sender.send((make(n), n)).unwrap()));
    let numbers: HashMap<_, _> = receiver.into_iter().collect();
    let sorted: BTreeMap<_, _> = numbers.into_iter().collect();
    let keys: BTreeSet<_> = sorted.keys().cloned().collect();
    let heap: BinaryHeap<_> = keys.into_iter().collect();
    println!("{:?}", VecDeque::from(heap.into_sorted_vec()));
}

fn main() {
    shuffle(|n| n);
    shuffle(|n| n.to_string());
    shuffle(|n| (n as u8, vec![n; 3]));
}
