"""The default for English: the bundled encoder reads each sentence, and word classes part first."""
