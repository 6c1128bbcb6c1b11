"""What runs notebooks from outside, turns them into reports, and checks those."""
