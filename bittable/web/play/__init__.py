"""`bittable play`: virtual boards, and the pages that work them."""
