"""Array in, array out: the change test, optical flow and crops."""
