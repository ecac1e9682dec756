"""The stages that only the paper's pipeline has: skip-gram vectors and their EM refinement."""
