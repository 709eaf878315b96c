// Spends its time in a trait's method on a generic type.
trait Priced {
    fn total(&self);
}

struct Basket<T>(T);

impl<T> Priced for Basket<T> {
    #[inline(never)]
    fn total(&self) {
        for step in 0..200_000u64 {
            unsafe { std::ptr::read_volatile(&step) };
        }
    }
}

fn main() {
    loop {
        Basket(String::new()).total();
    }
}
