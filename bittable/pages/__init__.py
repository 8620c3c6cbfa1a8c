"""What each page is sent, and what it may ask for. The server and the one-file app both use it."""
