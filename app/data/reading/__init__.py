"""From the bytes of a file to a table. Nothing is guessed: what is unclear is asked, what is skipped is told."""
