//! Windows.

#![allow(unsafe_code, reason = "the standard library lacks some of these calls")]

pub mod certificates;
pub mod desktop;
pub mod disk;
pub mod input;
pub mod process;
