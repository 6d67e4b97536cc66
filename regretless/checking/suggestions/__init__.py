"""Help with a result that has failed: where its proof stops, lemmas like its goal, and repairs."""
