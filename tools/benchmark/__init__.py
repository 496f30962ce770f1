"""The benchmark: ctrf and its peers, measured in one run."""
