"""Taking a learner's history out, and bringing it into another install."""
