"""One module for each report. Functions take a Lab and rules, and return tidy tables of estimates."""
