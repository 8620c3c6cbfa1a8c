"""bittable.html: the whole project in one page. `worker/` is what runs inside it."""
