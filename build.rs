//! Tells the code whether it is being optimised.
//!
//! Vector code must be inlined into the function that enables its instructions. Forcing that without optimisation
//! takes many minutes to compile, and a megabyte of stack a call.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
