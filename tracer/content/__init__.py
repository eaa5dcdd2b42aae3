"""What a page is made of: blocks of text and maths, and figures."""
