"""Dictionary files that users bring: SKK, and the exports of other input methods."""
