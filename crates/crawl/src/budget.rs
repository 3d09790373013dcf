//! The limits on a crawl.

/// The limits on reading one site. The default suits a first look: 20 pages in 200 requests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The most pages to read.
    pub pages: usize,
    /// The most addresses to try.
    pub requests: usize,
    /// The most links between the home page and any other.
    pub depth: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { pages: 20, requests: 200, ..Self::UNLIMITED }
    }
}

impl Budget {
    /// No limit at all.
    pub const UNLIMITED: Self = Self { pages: usize::MAX, requests: usize::MAX, depth: usize::MAX };

    /// Sets the most pages to read. The home page is always read.
    #[must_use]
    pub fn pages(self, pages: usize) -> Self {
        Self { pages, ..self }
    }

    /// Sets the most addresses to try, dead links included.
    #[must_use]
    pub fn requests(self, requests: usize) -> Self {
        Self { requests, ..self }
    }

    /// Sets the most links between the home page and any other.
    #[must_use]
    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }
}
