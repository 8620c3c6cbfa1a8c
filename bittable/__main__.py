"""Lets `python -m bittable` stand for the command."""

from bittable.cli.app import main

main()
