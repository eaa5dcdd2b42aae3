"""Page content as terminal cells, SVG and HTML, for the app and the exports alike."""
