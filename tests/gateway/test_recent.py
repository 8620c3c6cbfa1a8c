from gateway.recent import Recent


def test_the_item_that_was_kept_longest_ago_goes_first():
    recent = Recent(2)
    for key, value in (("a", 1), ("b", 2), ("a", 3), ("c", 4)):
        assert recent.keep(key, value) == value
    assert list(recent.items()) == [("a", 3), ("c", 4)]
