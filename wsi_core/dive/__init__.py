"""What is learned from co-occurrence counts: DIVE topics and word vectors."""
