"""Each module times the features of one interface, in a home that `workplace` has filled."""
