"""The code that runs notebooks, exports them as reports, and checks stored reports against a fresh run."""
