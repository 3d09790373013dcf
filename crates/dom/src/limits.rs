//! How large a page may be.

/// Where a page is refused. The defaults are far above real pages.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// Bytes of decoded source, and of attributes that are copied to other elements: 64 MiB, and never more than 512 MiB.
    pub max_bytes: usize,
    /// Nesting of elements: 2,048.
    pub max_depth: usize,
    /// Attributes of one tag: 1,024.
    pub max_attributes: usize,
    /// Nodes: 1,000,000.
    pub max_nodes: usize,
    /// Steps of tree construction, where each tag costs about its depth: 300,000,000.
    pub max_steps: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_bytes: 64 << 20,
            max_depth: 2048,
            max_attributes: 1024,
            max_nodes: 1_000_000,
            max_steps: 300_000_000,
        }
    }
}
