import signal

# A shell starts a background job with SIGINT ignored. The commands under test would inherit
# that, and not stop for Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
