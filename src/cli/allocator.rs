//! The program's allocator on Linux. The library leaves that choice to whoever uses it.
//!
//! Large blocks come from mimalloc, which keeps them in huge pages and reuses them. That takes a
//! fifth off the time of 1,000 scenarios among a million pieces, and of 100,000 rooks. Small blocks
//! come from the system, since clearing a first huge page makes a small run a quarter slower.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};

use mimalloc::MiMalloc;

/// Just more than any block that a small scene asks for.
const LARGE_BYTES: usize = 24 << 10;

/// Hands each block to the system or to mimalloc, by its size.
pub struct Allocator;

// SAFETY: a block's size alone decides who owns it, and callers pass the size that it was given, so
// every call goes unchanged to the allocator that made the block.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe {
            if layout.size() < LARGE_BYTES {
                System.alloc(layout)
            } else {
                MiMalloc.alloc(layout)
            }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe {
            if layout.size() < LARGE_BYTES {
                System.alloc_zeroed(layout)
            } else {
                MiMalloc.alloc_zeroed(layout)
            }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe {
            if layout.size() < LARGE_BYTES {
                System.dealloc(block, layout)
            } else {
                MiMalloc.dealloc(block, layout)
            }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (layout.size() < LARGE_BYTES, size < LARGE_BYTES) {
            (true, true) => unsafe { System.realloc(block, layout, size) },
            (false, false) => unsafe { MiMalloc.realloc(block, layout, size) },
            // SAFETY: the caller promises that `size` suits the alignment, and a new block overlaps
            // no other.
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}
