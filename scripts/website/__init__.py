"""The course as a static site: `pages.export` writes it."""
