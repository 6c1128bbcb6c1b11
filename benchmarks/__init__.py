"""Speed, memory and bot-strength measurements. Run each as ``python -m benchmarks.NAME``."""
