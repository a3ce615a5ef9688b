//! Generic functions whose code is made once, in the crate that defines them.
//!
//! Rust compiles a generic function in every crate that calls it. A kernel exists in a version for
//! each instruction set, so that would cost every user minutes. A static is compiled where it is
//! defined, and with it the function that it points to.

use std::any::Any;

/// The `$function` for the float type `$T`, as a pointer to code in the present crate.
///
/// ```
/// use cladix_core::{Float, precompiled};
///
/// pub fn total<T: Float>(values: &[T]) -> T {
///     precompiled!(add_up::<T> as fn(&[T]) -> T)(values)
/// }
///
/// fn add_up<T: Float>(values: &[T]) -> T {
///     values.iter().copied().sum()
/// }
///
/// assert_eq!(total(&[1f32, 2.0]), 3.0);
/// assert_eq!(total(&[1f64, 2.0]), 3.0);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! precompiled {
    ($function:ident::<$T:ident> $(::$method:ident)? as $signature:ty) => {{
        struct Pointer<$T: $crate::Float>($signature, ::std::marker::PhantomData<$T>);
        static SINGLE: Pointer<f32> =
            Pointer($function::<f32> $(::$method)?, ::std::marker::PhantomData);
        static DOUBLE: Pointer<f64> =
            Pointer($function::<f64> $(::$method)?, ::std::marker::PhantomData);
        $crate::precompiled::either::<Pointer<$T>>(&SINGLE, &DOUBLE).0
    }};
}

/// Whichever of the two is a `Wanted`. An optimised build decides while compiling.
#[inline(always)]
pub fn either<Wanted: Any>(single: &'static dyn Any, double: &'static dyn Any) -> &'static Wanted {
    single.downcast_ref().or(double.downcast_ref()).expect("a float is f32 or f64")
}
