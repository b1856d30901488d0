//! Where a level lives: on the host, or partly or wholly on a GPU.

use crate::error::Result;
use crate::gpu::Gpu;
use crate::store::{Page, PageStore, PageWriter};

/// What the driver needs of an engine's levels. A checkpoint is resumed as a [`PageStore`].
pub(crate) trait Level: From<PageStore<Self::Page>> + Send + Sync {
    type Page: Page;

    /// The pages that the host has.
    fn on_host(&self) -> &PageStore<Self::Page>;

    /// All the pages. Those on the card are copied to the host, once.
    fn pages(&mut self) -> Result<&PageStore<Self::Page>>;

    /// All the pages, on the host. The card's memory is freed.
    fn into_pages(self) -> Result<PageStore<Self::Page>>;

    /// The bytes of all its pages, wherever they are.
    fn bytes(&self) -> u64;

    /// Moves the level to the host, unless the card has `bytes` free beside it.
    fn make_room_on_card(&mut self, bytes: u64) -> Result<()>;
}

impl<P: Page> Level for PageStore<P> {
    type Page = P;

    fn on_host(&self) -> &Self {
        self
    }

    fn pages(&mut self) -> Result<&Self> {
        Ok(self)
    }

    fn into_pages(self) -> Result<Self> {
        Ok(self)
    }

    fn bytes(&self) -> u64 {
        self.total_bytes()
    }

    fn make_room_on_card(&mut self, _bytes: u64) -> Result<()> {
        Ok(())
    }
}

/// Whole pages of a level in a GPU's memory, in the form that its kernels use.
pub(crate) trait OnCard: Send + Sync {
    type Page: Page;

    fn gpu(&self) -> &Gpu;

    fn bytes(&self) -> u64;

    /// Copies each page to the host.
    fn download(&self, into: &PageWriter<Self::Page>) -> Result<()>;
}

/// A level with as many of its pages on the card as had room there. On the CPU back end that is none.
pub(crate) struct Split<C: OnCard> {
    pub host: PageStore<C::Page>,
    pub card: Option<C>,
    /// Whether the host has the card's pages too.
    is_copied: bool,
}

impl<C: OnCard> Split<C> {
    /// A level whose two parts have no page in common.
    pub fn new(host: PageStore<C::Page>, card: Option<C>) -> Self {
        Self { host, card, is_copied: false }
    }
}

impl<C: OnCard> From<PageStore<C::Page>> for Split<C> {
    fn from(host: PageStore<C::Page>) -> Self {
        Self::new(host, None)
    }
}

impl<C: OnCard> Level for Split<C> {
    type Page = C::Page;

    fn on_host(&self) -> &PageStore<C::Page> {
        &self.host
    }

    fn pages(&mut self) -> Result<&PageStore<C::Page>> {
        if let Some(card) = self.card.as_ref().filter(|_| !self.is_copied) {
            self.host.extend(|into| card.download(into))?;
            self.is_copied = true;
        }
        Ok(&self.host)
    }

    fn into_pages(mut self) -> Result<PageStore<C::Page>> {
        self.pages()?;
        Ok(self.host)
    }

    fn bytes(&self) -> u64 {
        self.host.total_bytes() + self.card.as_ref().filter(|_| !self.is_copied).map_or(0, C::bytes)
    }

    fn make_room_on_card(&mut self, bytes: u64) -> Result<()> {
        if self.card.as_ref().is_some_and(|card| (card.gpu().stream().room() as u64) < bytes / 4) {
            self.pages()?;
            self.card = None;
        }
        Ok(())
    }
}
